package verdict

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/scalewarden/scalewarden/internal/diagnose"
)

// Changes are the files of a pull request.
type Changes struct {
	// Files are relative to the repository's root. A renamed file is here under both names.
	Files []string
	// Incomplete is set when the pull request may change more files than these.
	Incomplete bool
}

// reach is how near a change comes to a failure. Larger is nearer.
type reach int

const (
	untouched reach = iota
	// sameName is a file that may be the failing one: the log gives too little of its path to tell.
	sameName
	samePackage
	sameFile
)

// touch is the changed file that comes nearest to a failure.
type touch struct {
	reach reach
	file  string
}

func (c *Changes) touch(d *diagnose.Diagnosis) touch {
	var nearest touch
	if c == nil {
		return nearest
	}
	for _, source := range sources(d) {
		for _, file := range c.Files {
			if r := reachOf(file, source, d.Run.Repo.Name); r > nearest.reach {
				nearest = touch{r, file}
			}
		}
	}
	return nearest
}

// sources returns the files that a failure points at. go test prints a bare
// file name, which its package completes.
func sources(d *diagnose.Diagnosis) []string {
	files := slices.Clone(d.SourceFiles)
	for _, test := range d.FailedTests {
		file := test.Location
		if i := strings.LastIndexByte(file, ':'); i >= 0 {
			file = file[:i]
		}
		if strings.Contains(test.Package, "/") && !strings.Contains(file, "/") {
			files = slices.DeleteFunc(files, func(f string) bool { return f == file })
			file = test.Package + "/" + file
		}
		if file != "" {
			files = append(files, file)
		}
	}
	for i, file := range files {
		files[i] = strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./")
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// majorVersion ends the path of a Go module from v2 on, and need not be a folder.
var majorVersion = regexp.MustCompile(`/v\d+/$`)

// reachOf compares a path in the repository with one from a log. The log's may
// be longer, with a checkout or a module in front, or shorter, as for a staged
// or vendored module.
func reachOf(file, source, repo string) reach {
	dir, name := path.Split(file)
	sourceDir, sourceName := path.Split(source)
	sameDir := dir == sourceDir
	if dir == "" {
		sameDir = sameDir || path.Base(majorVersion.ReplaceAllString(sourceDir, "")) == repo
	} else if sourceDir != "" {
		sameDir = strings.HasSuffix("/"+sourceDir, "/"+dir) || strings.HasSuffix("/"+dir, "/"+sourceDir)
	}
	switch {
	case sameDir && name == sourceName:
		return sameFile
	case sameDir && sourceDir != "" && !isDoc(file):
		return samePackage
	case name == sourceName && (dir == "" || sourceDir == ""):
		return sameName
	}
	return untouched
}

func (t touch) ground() diagnose.Ground {
	switch t.reach {
	case sameFile:
		return ground("The PR changes %s, where it fails.", code(t.file))
	case samePackage:
		return ground("The PR changes %s, in the package where it fails.", code(t.file))
	case sameName:
		return ground("The PR changes %s, and it fails in a file of that name.", code(t.file))
	}
	return diagnose.Ground{}
}

// kind is what a pull request's files have in common.
type kind int

const (
	anyCode kind = iota
	docsOnly
	unitTestsOnly
	unitTestsAndDocs
)

func (c *Changes) kind() kind {
	if c == nil || c.Incomplete {
		return anyCode
	}
	var docs, tests bool
	for _, file := range c.Files {
		switch {
		case isUnitTest(file):
			tests = true
		case isDoc(file):
			docs = true
		default:
			return anyCode
		}
	}
	switch {
	case docs && tests:
		return unitTestsAndDocs
	case docs:
		return docsOnly
	case tests:
		return unitTestsOnly
	}
	return anyCode
}

func (c *Changes) ground() diagnose.Ground {
	switch c.kind() {
	case docsOnly:
		return ground("The PR changes only docs.")
	case unitTestsOnly:
		return ground("The PR changes only unit tests.")
	case unitTestsAndDocs:
		return ground("The PR changes only unit tests and docs.")
	}
	return diagnose.Ground{}
}

func isDoc(file string) bool {
	switch path.Base(file) {
	case "OWNERS", "OWNERS_ALIASES", "CODEOWNERS", "LICENSE", "NOTICE", "SECURITY_CONTACTS":
		return true
	}
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".rst", ".adoc":
		return !inFolder(file, "testdata")
	case ".png", ".jpg", ".gif", ".svg":
		return inFolder(file, "docs", "doc")
	}
	return false
}

// isUnitTest errs on the side of no: many projects write their end-to-end
// tests in _test.go files too.
func isUnitTest(file string) bool {
	lower := strings.ToLower(file)
	for _, word := range []string{"e2e", "integration", "conformance"} {
		if strings.Contains(lower, word) {
			return false
		}
	}
	return strings.HasSuffix(file, "_test.go") && !inFolder(file, "test", "tests")
}

func inFolder(file string, names ...string) bool {
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return slices.Contains(names, dir) })
}

// manifest returns a changed file of the sort that says what to download, or "".
func (c *Changes) manifest() string {
	if c == nil {
		return ""
	}
	patterns := []string{
		"go.mod", "go.sum", "go.work", "*dockerfile*", "containerfile", "makefile", "*.mk", "*.sh", "*.bzl", "*.bazel",
		"package*.json", "*.lock", "requirements*.txt", "*.toml", "pom.xml", "*.gradle*", "*.yaml", "*.yml", "*manifest*", "*version*",
	}
	for _, file := range c.Files {
		for _, pattern := range patterns {
			if ok, _ := path.Match(pattern, strings.ToLower(path.Base(file))); ok {
				return file
			}
		}
	}
	return ""
}
