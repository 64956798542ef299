// Package reduce gives a model its reduced levels, with [AddLevels].
//
// It collapses edges under a tolerance that grows step by step, and keeps a level each time the
// triangles have halved. Quadrics (Garland and Heckbert, "Surface Simplification Using Quadric Error
// Metrics", 1997) say which edge is next and where its ends should meet. They know only planes, so
// they would let a pole or a roof of planks vanish for nothing. Hence every collapse is also checked
// against probes, points spread over the full model: each must stay within the tolerance of some
// triangle of about its colour. When few triangles remain, separate shells are joined, so that a
// building shrinks to one solid and not to a heap of plates.
package reduce
