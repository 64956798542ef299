package main

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/json/v2"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// runOverland carries out a plan in a new process, with no tile in any cache.
func runOverland(ctx context.Context, p plan, trusted *x509.Certificate) (result outcome, err error) {
	home, err := os.MkdirTemp("", "overland-streaming")
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(home)
	layer := func(path string) string {
		return fmt.Sprintf("source = %q\nmax_zoom = %d\nbounds = [%g, %g, %g, %g]", p.Server+path, deepestZoom, bounds[0], bounds[1], bounds[2], bounds[3])
	}
	for name, content := range map[string][]byte{
		"server.pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: trusted.Raw}),
		manifestName: fmt.Appendf(nil, "[terrain]\n%s\nencoding = \"terrain-rgb\"\n[imagery]\n%s\n[start]\nlonlat = [%g, %g]\n",
			layer("/heights/{z}/{x}/{y}.png"), layer("/hillshade/{z}/{x}/{y}.jpg"), start.Lon, start.Lat),
	} {
		if err := os.WriteFile(filepath.Join(home, name), content, 0o666); err != nil {
			return result, err
		}
	}
	self, err := os.Executable()
	if err != nil {
		return result, err
	}
	input, err := json.Marshal(p)
	if err != nil {
		return result, err
	}
	child := exec.CommandContext(ctx, self, "--play", home)
	child.Env = append(os.Environ(), "XDG_CACHE_HOME="+home, "MESA_SHADER_CACHE_DIR="+p.Shaders, "SSL_CERT_DIR="+home, "SSL_CERT_FILE="+filepath.Join(home, "server.pem"))
	child.Stdin, child.Stderr = bytes.NewReader(input), os.Stderr
	output, err := child.Output()
	if err != nil {
		return result, fmt.Errorf("the game failed: %w", err)
	}
	return result, json.Unmarshal(output, &result)
}
