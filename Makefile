# make dist   archives of the command, and the web page, in dist/. TARGETS chooses the platforms.
# make bench  every benchmark of the bench module, in turn. ONLY=name chooses some.

TARGETS ?= linux/amd64 windows/amd64 darwin/arm64
ONLY ?= $(notdir $(shell go list -C bench -e -f '{{if eq .Name "main"}}{{.ImportPath}}{{end}}' $(addprefix ./,$(dir $(patsubst bench/%,%,$(wildcard bench/*/*.go))))))

.PHONY: dist bench

dist:
	rm -rf dist
	set -e; for target in $(TARGETS); do \
	  os=$${target%/*} arch=$${target#*/}; name=overland-$$os-$$arch; \
	  mkdir -p dist/$$name; \
	  CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags='-s -w' -o dist/$$name/ ./cmd/overland; \
	  cp -R README.md CHANGELOG.md docs dist/$$name; \
	  if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
	  rm -r dist/$$name; \
	done
	CGO_ENABLED=0 go run -trimpath ./cmd/overland-web -o dist/web

bench:
	@test -n "$(strip $(ONLY))" || { echo "bench has no main package" >&2; exit 1; }
	@set -e; for name in $(ONLY); do echo "== $$name"; go run -C bench ./$$name; done
