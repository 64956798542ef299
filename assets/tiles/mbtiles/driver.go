//go:build !wasm

package mbtiles

import _ "modernc.org/sqlite" // It registers itself with database/sql.

func checkPlatform() error { return nil }
