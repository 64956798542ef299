package main

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	wasmPackage = "github.com/overland-engine/overland/cmd/overland-web/wasm"
	wasmName    = "overland.wasm"
)

var (
	//go:embed page/index.html
	indexTemplate string
	//go:embed page/page.js
	pageScript []byte
)

// build writes the page in dir, and returns the size of its wasm.
func build(ctx context.Context, dir string) (wasmBytes int64, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return 0, err
	}
	wasm := filepath.Join(dir, wasmName)
	if _, err := goForWasm(ctx, "build", "-ldflags=-s -w", "-trimpath", "-o", wasm, wasmPackage); err != nil {
		return 0, fmt.Errorf("cannot build the game, which needs Go and a checkout of Overland as the current folder: %w", err)
	}
	built, err := os.Stat(wasm)
	if err != nil {
		return 0, err
	}
	support, err := readSupportScript(ctx)
	if err != nil {
		return 0, err
	}
	var index bytes.Buffer
	if err := template.Must(template.New("").Parse(indexTemplate)).Execute(&index, struct{ WasmBytes int64 }{built.Size()}); err != nil {
		return 0, err
	}
	write := func(name string, data []byte) error { return os.WriteFile(filepath.Join(dir, name), data, 0o666) }
	return built.Size(), errors.Join(write("wasm_exec.js", support), write("page.js", pageScript), write("index.html", index.Bytes()))
}

// readSupportScript returns wasm_exec.js, which must come from the Go that built the wasm.
func readSupportScript(ctx context.Context) ([]byte, error) {
	root, err := goForWasm(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
}

// goForWasm runs the go command and returns what it prints.
func goForWasm(ctx context.Context, arguments ...string) (string, error) {
	command := exec.CommandContext(ctx, "go", arguments...)
	command.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w\n%s", err, bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSpace(string(output)), err
}
