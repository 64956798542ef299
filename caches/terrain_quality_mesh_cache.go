package caches

// Mesh is what a [TerrainQualityMeshCache] keeps. Its zero value means no mesh.
type Mesh interface {
	comparable
	// Bytes is read once, when the mesh is stored.
	Bytes() int64
	Valid() bool
}

// TerrainQualityMeshCache keeps full-quality meshes after their chunk is unloaded, so that coming
// back shows full quality at once. The least recently stored or restored is the first out.
//
// Its storage follows what it holds, not its limits. Store allocates only when there are more
// entries than ever before.
type TerrainQualityMeshCache[M Mesh] struct {
	index           keyIndex
	order           recencyList
	entries         []meshEntry[M]
	count, capacity int
	bytes, maxBytes int64
}

type meshEntry[M Mesh] struct {
	mesh   M
	source string
	bytes  int64
}

// TerrainMeshSnapshot is a detached description of a [TerrainQualityMeshCache].
type TerrainMeshSnapshot struct {
	// Keys are oldest first.
	Keys  []TileKey
	Bytes int64
}

// NewTerrainQualityMeshCache returns a cache of at most capacity meshes and maxBytes bytes. A limit
// of zero or less keeps nothing.
func NewTerrainQualityMeshCache[M Mesh](capacity int, maxBytes int64) *TerrainQualityMeshCache[M] {
	c := &TerrainQualityMeshCache[M]{order: newRecencyList(0), capacity: capacity, maxBytes: maxBytes}
	c.index.bucketsPerKey = 16
	c.grow(8)
	return c
}

func (c *TerrainQualityMeshCache[M]) grow(slots int) {
	c.index.grow(slots)
	c.entries = append(c.entries, make([]meshEntry[M], len(c.index.entries)-len(c.entries))...)
}

// isStandIn reports a source of reduced quality, which a revisit must never bring back.
func isStandIn(source string) bool {
	return source == "splat" || source == "splat_cache" || source == "control_splat_cache"
}

// Store makes the mesh the key's entry and the newest, then drops the oldest until both limits
// hold. A mesh larger than maxBytes is not kept, and pushes out only its own key's old entry.
//
// It returns false, changing nothing, for the empty key, no mesh, or a stand-in: one whose source
// is "control_splat_cache", "splat_cache" or "splat".
func (c *TerrainQualityMeshCache[M]) Store(key TileKey, mesh M, source string) bool {
	var none M
	if key == 0 || mesh == none || isStandIn(source) {
		return false
	}
	bytes := max(mesh.Bytes(), 0)
	c.Remove(key)
	if c.keepsNothing() || bytes > c.maxBytes {
		return true
	}
	c.trim(c.capacity-1, c.maxBytes-bytes)
	if c.count == c.index.capacity() {
		c.grow(2 * c.count)
	}
	s := c.order.take(residentRing)
	c.index.add(key, s)
	c.entries[s] = meshEntry[M]{mesh, source, bytes}
	c.count++
	c.bytes += bytes
	return true
}

// Restore returns the key's mesh, keeps it and makes it the newest. An entry whose mesh is no
// longer valid is removed and is a miss.
func (c *TerrainQualityMeshCache[M]) Restore(key TileKey) (mesh M, source string, ok bool) {
	s := c.index.find(key)
	if s == noSlot {
		return mesh, "", false
	}
	entry := &c.entries[s]
	if !entry.mesh.Valid() {
		c.drop(s)
		return mesh, "", false
	}
	c.order.moveBefore(s, residentRing)
	return entry.mesh, entry.source, true
}

// Peek returns the key's mesh and changes nothing. A mesh that is no longer valid is a miss.
func (c *TerrainQualityMeshCache[M]) Peek(key TileKey) (mesh M, ok bool) {
	s := c.index.find(key)
	if s == noSlot || !c.entries[s].mesh.Valid() {
		return mesh, false
	}
	return c.entries[s].mesh, true
}

// Remove drops the key's entry, and reports whether there was one.
func (c *TerrainQualityMeshCache[M]) Remove(key TileKey) bool {
	s := c.index.find(key)
	if s == noSlot {
		return false
	}
	c.drop(s)
	return true
}

// RemoveFunc drops every entry whose key matches. matches must not call the cache.
func (c *TerrainQualityMeshCache[M]) RemoveFunc(matches func(TileKey) bool) {
	for s := range c.order.all(residentRing) {
		if matches(c.index.keyAt(s)) {
			c.drop(s)
		}
	}
}

// SetLimits changes both limits and trims at once.
func (c *TerrainQualityMeshCache[M]) SetLimits(capacity int, maxBytes int64) {
	c.capacity, c.maxBytes = capacity, maxBytes
	if c.keepsNothing() {
		c.Clear()
		return
	}
	c.trim(capacity, maxBytes)
}

// Clear drops every reference to a mesh.
func (c *TerrainQualityMeshCache[M]) Clear() { c.trim(0, 0) }

// Len returns the number of entries.
func (c *TerrainQualityMeshCache[M]) Len() int { return c.count }

// Bytes returns the sum of the entries' sizes, as they were when stored.
func (c *TerrainQualityMeshCache[M]) Bytes() int64 { return c.bytes }

// DiagnosticSnapshot describes the cache without lending any mesh.
func (c *TerrainQualityMeshCache[M]) DiagnosticSnapshot() TerrainMeshSnapshot {
	keys := make([]TileKey, 0, c.count)
	for s := range c.order.all(residentRing) {
		keys = append(keys, c.index.keyAt(s))
	}
	return TerrainMeshSnapshot{Keys: keys, Bytes: c.bytes}
}

func (c *TerrainQualityMeshCache[M]) keepsNothing() bool { return c.capacity <= 0 || c.maxBytes <= 0 }

func (c *TerrainQualityMeshCache[M]) trim(count int, bytes int64) {
	for c.count > count || c.bytes > bytes {
		c.drop(c.order.next(residentRing))
	}
}

func (c *TerrainQualityMeshCache[M]) drop(s slot) {
	c.count--
	c.bytes -= c.entries[s].bytes
	c.entries[s] = meshEntry[M]{}
	c.index.remove(s)
	c.order.release(s)
}
