# Any Go since 1.21 downloads this toolchain by itself. Prow's packages need it.
export GOTOOLCHAIN := go1.27.3
export CGO_ENABLED := 0
# Without paths in the objects, every checkout and archive shares one build cache.
export GOFLAGS += -trimpath

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
LDFLAGS := -X main.version=$(VERSION)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# The packages that start goroutines or are shared between them.
CONCURRENT := ./plugin/... ./handlers/... $(addprefix ./internal/,$(addsuffix /...,\
	artifacts controller github history inspect ledger prow reload repoconfig scan server work))

GO := $(or $(shell command -v go),$(CURDIR)/.tools/go/bin/go)
export PATH := $(dir $(GO)):$(PATH)

.PHONY: build run test test-unit test-race test-browser lint bench fuzz dist bin/scalewarden

build: bin/scalewarden

bin/scalewarden: | $(GO)
	$(GO) build -ldflags '$(LDFLAGS)' -o $@ ./cmd/scalewarden

run: | $(GO)
	$(GO) run ./test/demo

test: test-unit test-e2e

test-unit: | $(GO)
	$(GO) test ./...

test-race: | $(GO)
	CGO_ENABLED=1 $(GO) test -race $(CONCURRENT)

test-browser: | $(GO)
	$(GO) test -tags browser ./test/browser

lint: | $(GO)
	$(GO) build -C test/lint -o $(CURDIR)/.tools/ tool
	$(GO) vet -tags e2e,soak,browser ./...
	.tools/golangci-lint run

# One package at a time, because the figures are ratios of wall times.
bench: bin/scalewarden
	$(GO) test -p 1 -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x -timeout 1h ./...

FUZZTIME ?= 2m
fuzz: | $(GO)
	git grep -oE '^func Fuzz[[:alnum:]_]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		$(GO) test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x "./$${file%/*}" || exit; \
	done

dist: | $(GO)
	rm -rf dist
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=scalewarden_$(VERSION)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch $(GO) build -ldflags '-s -w $(LDFLAGS)' -o dist/$$name/scalewarden ./cmd/scalewarden && \
		cp LICENSE README.md dist/$$name && tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) *.tar.gz > SHA256SUMS

# A machine with no Go gets one here, from conda-forge or else from Go's own site.
$(CURDIR)/.tools/go/bin/go:
	mkdir -p .tools
ifneq ($(shell command -v micromamba),)
	micromamba create -q -y -p $(CURDIR)/.tools/go --override-channels -c conda-forge go-nocgo
else
	curl -fsSL https://go.dev/dl/$(GOTOOLCHAIN).$$(uname -s | tr A-Z a-z)-$$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/').tar.gz | tar -C .tools -xz
endif

include e2e.mk
