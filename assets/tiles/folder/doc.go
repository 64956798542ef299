// Package folder reads tiles from files named zoom/column/row, such as 11/385/803.png.
//
// It takes what it can from gdal2tiles' tilemapresource.xml, which also means that rows count from
// the south, and from a metadata.json with the fields of MBTiles or TileJSON.
package folder
