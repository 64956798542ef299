package template_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/overland-engine/overland/assets"
	"github.com/overland-engine/overland/assets/tiles"
	"github.com/overland-engine/overland/assets/tiles/template"
	"github.com/overland-engine/overland/assets/web"
	"github.com/overland-engine/overland/caches"
	"github.com/overland-engine/overland/internal/testing/tiletest"
)

func TestTheTileGoesWhereTheTemplateSays(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.RequestURI)) }))
	defer echo.Close()
	for _, test := range []struct {
		path   string
		scheme tiles.Scheme
		want   string
	}{
		{"/{z}/{x}/{y}.png", "", "/3/5/1.png"}, {"/{z}/{x}/{y}.png", tiles.TMS, "/3/5/6.png"}, {"/{z}/{x}/{-y}", "", "/3/5/6"},
		{"/map?row={y}&col={x}&level={z}", "", "/map?row=1&col=5&level=3"}, {"/%7Bz%7D/%7By%7D/%7Bx%7D", "", "/3/1/5"},
	} {
		store, err := template.Open(web.NewClient(web.Options{}), echo.URL+test.path, test.scheme)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := store.Tile(t.Context(), caches.PackTileKey(3, 5, 1)); string(got) != test.want {
			t.Errorf("%+v gave %s and %v", test, got, err)
		}
	}
}

func TestForbiddenTilesShareProbesThatBypassTheCache(t *testing.T) {
	const zoom = 3
	server := tiletest.Paint(256, tiletest.Labels(0), caches.RootKey).Serve(t, tiles.XYZ, func(w http.ResponseWriter, key caches.TileKey, _ int) bool {
		if key != caches.RootKey {
			w.WriteHeader(http.StatusForbidden)
		}
		return key != caches.RootKey
	})
	client := web.NewClient(web.Options{CacheDir: t.TempDir()})
	defer client.Close()
	store, err := template.Open(client, server.Template, "")
	if err != nil {
		t.Fatal(err)
	}
	keys := tiletest.Under(caches.RootKey, zoom, zoom)
	if _, err := store.Tile(t.Context(), keys[0]); !errors.Is(err, web.ErrForbidden) {
		t.Errorf("error before any tile was served = %v; expected ErrForbidden", err)
	}
	if _, err := store.Tile(t.Context(), caches.RootKey); err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for _, key := range keys {
		group.Go(func() {
			if _, err := store.Tile(t.Context(), key); !errors.Is(err, assets.ErrAbsent) {
				t.Errorf("%v: error = %v; expected ErrAbsent", key, err)
			}
		})
	}
	group.Wait()
	if probeCount := server.Asked()[caches.RootKey] - 1; probeCount < 1 || probeCount > len(keys)/2 {
		t.Errorf("probe count = %d for %d tiles; expected at least 1, and at most half as many", probeCount, len(keys))
	}
}

func TestABadTemplateIsRefusedWithoutItsKey(t *testing.T) {
	for path, says := range map[string]string{"/secret/{z}/{x}": "no {y}", "/{z}/{x}/{y}?key={secret}": "braces"} {
		_, err := template.Open(web.NewClient(web.Options{}), "http://user:secret@127.0.0.1"+path, "")
		if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", path, err)
		}
	}
}
