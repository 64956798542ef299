// Package systems streams a world into an ECS schedule. It needs no display.
//
// [Install] adds [RequestPollSystem], [StreamingSystem], [EvictionSystem] and [PlacementSystem], and returns
// the [Engine] for queries and commands:
//
//   - Check whether a view has loaded: [Engine.Progress].
//   - Query terrain and collision: [Engine.Ground], [Engine.Cast], [Engine.AppendObstacles],
//     [Engine.Listed], [Engine.IsCollisionPending].
//   - Follow changes: the [components.ResidencyChanged] events of the schedule.
//   - Edit placements: [Engine.Place], [Engine.MovePlacement], [Engine.RemovePlacement].
//   - Read one: [Engine.Placement], [Engine.Property].
//   - Keep or release an entity: [components.Pinned], [Engine.DespawnAndCache], [Engine.GetSubject].
//   - Reload: [Engine.Invalidate], [Engine.InvalidateModel], [Engine.Reset], [Engine.ReloadWorld],
//     [Engine.SetWorld].
//   - Stream custom data: [AddKind] by cell, or [Engine.AddAssetKind] by any key.
//   - Control memory: [Engine.SetBudget], [Engine.Stats].
//   - Draw: [Engine.View], [Engine.Model].
//
// To read the source, start with install.go and the *_system.go files. All assets share one life cycle
// (asset_entry.go) and one eviction order (reclaim.go). Each *_kind.go has only what is particular to tiles,
// chunks, cells, models or textures.
//
// An engine belongs to the goroutine that ticks its schedule.
package systems
