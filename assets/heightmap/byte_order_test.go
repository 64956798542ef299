package heightmap_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/overland-engine/overland/internal/testing/testinput"
)

func TestByteOrderIsDetectedAndReported(t *testing.T) {
	getNoise := func(column, row int) float64 {
		return float64(rand.New(rand.NewPCG(uint64(column), uint64(row))).IntN(2000))
	}
	for name, getHeight := range map[string]heightFunc{
		"hills.raw":  getHillHeight,
		"noisy.r16":  func(column, row int) float64 { return getHillHeight(column, row) + getNoise(column, row) },
		"gentle.r16": func(column, row int) float64 { return math.Round(getHillHeight(column, row) / 50) },
		"plane.r16":  func(column, row int) float64 { return float64(20000 + 30*column + 18*row) },
		"island.r16": func(column, row int) float64 { return max(getHillHeight(column, row)-32000, 0) },
		"metres.r32": getHillHeight,
		"unit.r32":   rolling,
	} {
		for orderName, order := range map[string]binary.ByteOrder{"little": binary.LittleEndian, "big": binary.BigEndian} {
			t.Run(orderName+" "+name, func(t *testing.T) {
				encode := samples[uint16]
				if filepath.Ext(name) == ".r32" {
					encode = samples[float32]
				}
				loaded := mustLoad(t, newKeys(testinput.Write(t, filepath.Join(t.TempDir(), name), encode(order, 129, 129, getHeight))))
				loaded.checkSamples(t, 129, 129, getHeight)
				loaded.checkMessage(t, `detected byte_order = "`+orderName+`"`)
			})
		}
	}
}

func TestAmbiguousSamplesStayLittleEndian(t *testing.T) {
	for name, getHeight := range map[string]heightFunc{
		"constant":        func(int, int) float64 { return 0x1234 },
		"8 bits shifted":  func(column, row int) float64 { return 256 * math.Floor(255*rolling(column, row)) },
		"8 bits repeated": func(column, row int) float64 { return 257 * math.Floor(255*rolling(column, row)) },
		"two terraces":    func(column, _ int) float64 { return float64(0x0110 + column/32*0x4001) },
		"full-range ramp": func(column, _ int) float64 { return math.Round(float64(column) * 65535 / 64) },
		"uniformly random ": func(column, row int) float64 {
			return float64(rand.New(rand.NewPCG(uint64(column), uint64(row))).IntN(65536))
		},
	} {
		t.Run(name, func(t *testing.T) {
			loaded := mustLoad(t, newKeys(writeHeightmap(t, filepath.Join(t.TempDir(), "a.r16"), 65, 65, getHeight)))
			loaded.checkSamples(t, 65, 65, getHeight)
			loaded.checkMessage(t, `byte_order = "little"`)
		})
	}
}

func TestByteOrderKeyOverridesDetection(t *testing.T) {
	keys := newKeys(testinput.Write(t, filepath.Join(t.TempDir(), "a.r16"), samples[uint16](binary.BigEndian, 65, 65, getHillHeight)))
	keys.ByteOrder = "little"
	loaded := mustLoad(t, keys)
	loaded.checkSamples(t, 65, 65, func(column, row int) float64 {
		stored := int(getHillHeight(column, row))
		return float64(stored%256*256 + stored/256)
	})
	if loaded.messages != "" {
		t.Errorf("messages = %q, expected none", loaded.messages)
	}
}
