// Package mbtiles reads MBTiles 1.0 to 1.3. It links SQLite, except in a browser, where [Open] fails.
package mbtiles
