// Package adt reads the files of a map: its table of tiles ([ReadMap], WDT), its distant terrain
// ([ReadDistant], WDL) and the tiles themselves ([ReadTile], ADT).
//
// A map is 64×64 tiles, a tile 16×16 chunks and a chunk 8×8 cells. In every grid x runs east and y
// south. Positions are in the format's placement space, which is Overland's world space.
package adt
