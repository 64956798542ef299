// Package web reads a world's files over HTTP, on the desktop and in a browser.
//
//   - One file: [Client.Get], or [Client.GetLatest] for one that may have changed.
//   - Parts of a file that must not change meanwhile: [Client.OpenRanges].
//   - A folder on a static host, such as a pack: [Client.Folder].
//
// Errors are a source's answers: [assets.ErrAbsent], an [assets.TryAgainError] or broken. They never
// hold the address, since any part of it may be a key; [Label] gives a name that is safe to show.
package web
