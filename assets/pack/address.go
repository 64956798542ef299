package pack

import "strings"

// FolderAddress returns the URL of a pack's folder, given that or the URL of its header.
func FolderAddress(address string) string {
	end := strings.IndexAny(address+"?", "?#")
	return strings.TrimSuffix(address[:end], "/"+HeaderName) + address[end:]
}
