version: "2"

run:
  build-tags: [e2e, soak, browser]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        # Decisions are made over plain values, so that they can be replayed.
        pure:
          files: ["**/internal/pool/*.go", "**/internal/diagnose/*.go", "**/internal/verdict/*.go"]
          deny:
            - {pkg: net/http, desc: pure packages import no client}
            - {pkg: k8s.io, desc: pure packages import no client}
            - {pkg: sigs.k8s.io, desc: pure packages import no client}
            - {pkg: github.com/google/go-github, desc: pure packages import no client}
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/scalewarden/scalewarden]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
