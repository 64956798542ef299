package main

import (
	"context"
	"embed"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/overland-engine/overland/systems"
)

//go:embed dialogue
var files embed.FS

type villager struct {
	position     mgl64.Vec3
	dialoguePath string
}

// dialogueKind is a systems.AssetKind whose keys are paths and whose data is text.
type dialogueKind struct{ villagers []villager }

// RequireAssets requires the dialogue of each villager within 50 m of a viewer, the nearest first.
func (k dialogueKind) RequireAssets(set *systems.AssetSet[string, string], viewers []*systems.ViewerState) {
	for _, viewer := range viewers {
		for _, v := range k.villagers {
			if distance := v.position.Sub(viewer.Position).Len(); distance < 50 {
				set.RequireFor(viewer, v.dialoguePath, float32(10-distance/10))
			}
		}
	}
}

// PrepareLoad returns the read of one file, which runs off the main thread.
func (dialogueKind) PrepareLoad(path string) systems.AssetLoad[string] {
	return systems.AssetLoad[string]{Read: func(context.Context) (string, error) {
		text, err := files.ReadFile(path)
		return string(text), err
	}}
}

// MeasureBytes returns what the memory budget is charged for text.
func (dialogueKind) MeasureBytes(text string) int64 { return int64(len(text)) }
