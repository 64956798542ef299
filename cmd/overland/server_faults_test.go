package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/gdaltest"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func TestABakeDoesNotTakeABriefFaultForAnAbsentTile(t *testing.T) {
	root := caches.PackTileKey(10, 544, 358)
	files := tiletest.Paint(256, tiletest.Terrarium(tiletest.Hills(10)), tiletest.Under(root, 10, 11)...)
	faultyKey := root.Children()[0]
	bakeTerrain := func(t *testing.T, fault tiletest.Fault) map[string]string {
		f := newFolder(t)
		f.write("world.toml", fmt.Sprintf("terrain = {source = %q, bounds = [11.251, 47.28, 11.6, 47.517], max_zoom = 11}", files.Serve(t, tiles.XYZ, fault).Template))
		f.succeed("bake", "world.toml", "-o", "pack")
		return f.readFiles("pack/terrain")
	}
	expected := bakeTerrain(t, nil)
	for status, faultCount := range map[int]int{http.StatusForbidden: 2, http.StatusNotFound: 1} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			actual := bakeTerrain(t, func(w http.ResponseWriter, key caches.TileKey, requestCount int) bool {
				_, exists := files[key]
				isFault := key == faultyKey && requestCount <= faultCount || !exists
				if isFault {
					w.WriteHeader(status)
				}
				return isFault
			})
			if !maps.Equal(actual, expected) {
				t.Error("the terrain differs from that of a healthy server")
			}
		})
	}
}

func TestTraverseFailsOnlyIfAServedFileStaysUnavailable(t *testing.T) {
	f := newFolder(t)
	f.writeWorld()
	f.succeed("bake", "world.toml", "-o", "pack")
	for _, test := range []struct {
		status, faultCount, expectedCode int
	}{{http.StatusNotFound, 1000, 1}, {http.StatusInternalServerError, 1000, 1}, {http.StatusForbidden, 2, 0}} {
		t.Run(fmt.Sprint(test.status), func(t *testing.T) {
			t.Parallel()
			var requestCount atomic.Int64
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasPrefix(r.URL.Path, "/cells/") && requestCount.Add(1) <= int64(test.faultCount) {
					w.WriteHeader(test.status)
					return
				}
				http.FileServer(http.Dir(f.path("pack"))).ServeHTTP(w, r)
			}))
			defer server.Close()
			var result outcome
			// On a slow machine a short run may end before it requests the file.
			for tickCount := 30; tickCount < 10000 && requestCount.Load() == 0; tickCount *= 4 {
				result = newFolder(t).run("traverse", server.URL, "--headless", "--route", "spin", "--ticks", fmt.Sprint(tickCount))
			}
			if result.code != test.expectedCode || test.expectedCode == 1 && !strings.Contains(fmt.Sprint(result.messages), "cells/") {
				t.Errorf("exit code = %d, expected %d; messages = %q", result.code, test.expectedCode, result.messages)
			}
		})
	}
}

func TestABakeDoesNotTrustTheLastModifiedDateOfAGeoTIFF(t *testing.T) {
	f := newFolder(t)
	server := httptest.NewServer(http.FileServer(http.Dir(f.dir)))
	defer server.Close()
	for _, height := range []float32{110, 910} {
		source := gdaltest.Source(t, 40, 40, 1, func(_, _, _ int) float32 { return height })
		gdaltest.TranslateTo(t, source, f.path("dem.tif"), strings.Fields("-a_srs EPSG:32632 -a_ullr 600000 5200400 600400 5200000")...)
		f.must(os.Chtimes(f.path("dem.tif"), time.Time{}, time.Unix(1e9, 0)))
		f.succeed("bake", server.URL+"/dem.tif", "-o", "pack")
		if actual := f.json("info", "pack", "--at", "100,100")["height"]; actual != float64(height) {
			t.Errorf("height = %v, expected %v", actual, height)
		}
	}
}
