package config

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

func mustOperator(t *testing.T, text string) *Operator {
	t.Helper()
	o, err := ParseOperator("warden.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestAPoolStartsSafe(t *testing.T) {
	o := mustOperator(t, "publicURL: https://warden.example.com/\npools:\n  aws: {queue: q, maxHold: 1d12h}\n")
	pool := o.Pools["aws"]
	if pool.Name != "aws" || pool.Mode != Observe || pool.Doomed.Abort || pool.MaxHold.Std() != 36*time.Hour {
		t.Errorf("got %+v", pool)
	}
	if got, want := o.PoolURL("aws"), "https://warden.example.com/pools/aws"; got != want {
		t.Errorf("PoolURL = %q, want %q", got, want)
	}
}

func TestWrongOperatorFiles(t *testing.T) {
	for text, want := range map[string]string{
		"pools:\n  a:\n    queue: q\n    mode: enfroce": `warden.yaml:4: pools.a.mode: unknown value "enfroce": did you mean "enforce"?`,
		"pools:\n  a:\n    queue: q\n    mode: enforce": "warden.yaml:2: pools.a.holdQueue: is required in enforce mode",
		"# pools:\n":     "warden.yaml: the file is empty",
		"pools:\n  a:\n": "warden.yaml:2: pools.a.queue: is required",
		"pools:\n  a: {queue: q}\n  b: {queue: r, holdQueue: q}":    `warden.yaml:3: pools.b.holdQueue: the queue "q" is taken by pools.a.queue`,
		"pools:\n  A/b: {queue: q}":                                 "a pool's name is",
		"pools:\n  a: {queue: q, maxHold: 30}":                      `"30" is not a positive duration`,
		"pools:\n  a: {queue: q, requireTeam: scale}":               "write it as org/team",
		"pools:\n  a: {queue: q, boskosFallback: true}":             "no effect without boskosType",
		"pools:\n  a: {queue: q, admins: {users: ['@admin']}}":      "leave out the @",
		"buckets:\n- gs://a\n- /var/logs":                           "warden.yaml:3: buckets[1]:",
		"buckets:\n- gs://CI-logs":                                  `warden.yaml:2: buckets[0]: "gs://CI-logs" is not`,
		"buckets: [https://storage.googleapis.com]":                 "it names no bucket",
		"deck: {url: 'https://user:hunter2@prow.example.com'}":      "must hold no credentials",
		"repos: {a/b/c: {}}":                                        "write it as org or org/name",
		"repos: {a/b: {}, A/b: {}}":                                 "GitHub ignores case",
		"repos:\n  a/b.c:\n    expectArtifacts:\n    - '/etc/[abc'": "warden.yaml:4: repos.a/b.c.expectArtifacts[0]:",
		"periodics: [{jobs: scale}]":                                "periodics[0].issueRepo: is required",
	} {
		_, err := ParseOperator("warden.yaml", []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestWrongRepoFiles(t *testing.T) {
	for text, want := range map[string]string{
		"diagnose: {jobs: ['*scale']}":              `write ".*" for any text`,
		"diagnose: {jobs: ['(scale-tests){1000}']}": "repeats make it 12001 long",
		"diagnose: {comment: no}":                   "use one of auto, on-request, never",
		"advice:\n  timeuot: Wait.":                 `f.yaml:2: advice.timeuot: unknown value "timeuot": did you mean "timeout"?`,
		"buckets: [gs://mine]":                      `a repository cannot set "buckets"`,
		"mode: enforce":                             `a repository cannot set "mode"`,
		"createJobs: true":                          `a repository cannot set "createJobs"`,
		"expectedArtifacts: []":                     `did you mean "expectArtifacts"?`,
		"signatures:\n- id: mine":                   "f.yaml:2: signatures[0]",
	} {
		if _, err := ParseRepo("f.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestSettingsAreInheritedKeyByKey(t *testing.T) {
	o := mustOperator(t, `
defaults: {expectArtifacts: [default], advice: {timeout: default, build: default}}
repos:
  example: {diagnose: {jobs: [scale], skipJobs: [canary]}, createJobs: true}
  example/project: {advice: {build: operator}}
`)
	if _, served := o.Served(ident.Repo{Org: "other", Name: "project"}); served {
		t.Error("a repository that is not listed is served")
	}
	base, served := o.Served(ident.Repo{Org: "Example", Name: "Project"})
	if !served || base.CreateJobs {
		t.Errorf("served: %v, creates jobs: %v; want the repository's own entry", served, base.CreateJobs)
	}
	own, err := ParseRepo("f.yaml", []byte("expectArtifacts: []\nadvice: {checkout: own}"))
	if err != nil {
		t.Fatal(err)
	}
	got := own.Over(base.Repo)
	advice := map[diagnose.Category]string{"timeout": "default", "build": "operator", "checkout": "own"}
	if diff := cmp.Diff(advice, got.Advice); diff != "" {
		t.Error(diff)
	}
	if len(got.ExpectArtifacts) != 0 || got.Diagnose.Comment != Auto {
		t.Errorf("got %+v, want no expected artifacts and the built-in comment setting", got)
	}
	for job, want := range map[string]bool{"pull-scale": true, "pull-scale-canary": false, "pull-unit": false} {
		if got.Diagnose.Selects(job) != want {
			t.Errorf("Selects(%q) = %v", job, !want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("pools: {a: {queue: q, maxHold: 1d2h, requireTeam: a/b}}\nrepos: {a: {diagnose: {jobs: [x]}}}")
	f.Add("signatures: [{id: a}]\nadvice: {build: x}\nexpectArtifacts: ['a/**']")
	f.Fuzz(func(t *testing.T, text string) {
		_, operatorErr := ParseOperator("f.yaml", []byte(text))
		_, repoErr := ParseRepo("f.yaml", []byte(text))
		for _, err := range []error{operatorErr, repoErr} {
			if err != nil && !strings.HasPrefix(err.Error(), "f.yaml") {
				t.Errorf("the error does not name the file: %v", err)
			}
		}
	})
}
