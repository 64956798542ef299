package main

import (
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestTheFolderHoldsAllThatThePageNames(t *testing.T) {
	if testing.Short() {
		t.Skip("building the wasm is slow")
	}
	dir := filepath.Join(t.TempDir(), "new", "site")
	if status := run(t.Context(), []string{"-o", dir}, t.Output(), t.Output()); status != 0 {
		t.Fatalf("the status is %d", status)
	}
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	index, wasm, scripts := read("index.html"), read(wasmName), ""
	for _, match := range regexp.MustCompile(`src="(.*?)"`).FindAllStringSubmatch(index, -1) {
		scripts += read(match[1])
	}
	if !strings.Contains(scripts, "globalThis.Go =") || !strings.Contains(scripts, wasmName) || !strings.HasPrefix(wasm, "\x00asm") {
		t.Error("the page lacks Go's script, its own, or the wasm")
	}
	if !strings.Contains(index, `max="`+strconv.Itoa(len(wasm))+`"`) {
		t.Errorf("the progress bar does not end at the wasm's %d bytes", len(wasm))
	}
}

func TestTheWasmLinksNothingThatOnlyToolsNeed(t *testing.T) {
	linked, err := goForWasm(t.Context(), "list", "-deps", wasmPackage)
	if err != nil || !strings.Contains(linked, "/assets/pack\n") {
		t.Fatalf("the listing lacks what is known to be linked: %v", err)
	}
	if found := regexp.MustCompile(`(?m)^.*(sqlite|tiff|gltf|toml|kong|progressbar|chromedp|^flag$).*`).FindAllString(linked, -1); found != nil {
		t.Errorf("the wasm links %v", found)
	}
}

func TestMistakesAreExplained(t *testing.T) {
	server := httptest.NewServer(nil)
	defer server.Close()
	taken := strconv.Itoa(server.Listener.Addr().(*net.TCPAddr).Port)
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		call, want string
		status     int
	}{
		{"-o site --pack pack", "can't be used together", exitWrongCall},
		{"--port 70000", "--port", exitWrongCall},
		{"--pack nowhere", "not a pack", exitFailure},
		{"--port " + taken, "choose another --port", exitFailure},
		{"-o site", "a checkout of Overland", exitFailure},
	} {
		var stdout, stderr strings.Builder
		if status := run(t.Context(), strings.Fields(c.call), &stdout, &stderr); status != c.status || !strings.Contains(stderr.String(), c.want) || stdout.Len() > 0 {
			t.Errorf("%s: status %d, output %q and messages %q", c.call, status, &stdout, &stderr)
		}
	}
}
