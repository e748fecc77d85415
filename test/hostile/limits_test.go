package hostile

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/artifacts/storetest"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/inert/inerttest"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/report"
	"github.com/scalewarden/scalewarden/internal/signature"
)

const (
	smallSize = 4 << 20
	fullSize  = 1 << 30

	failedTest = "--- FAIL: TestWidget (0.00s)\n    widget_test.go:12: got 3 widgets, want 4\nFAIL\n"
)

// bucket is a run's folder that a scenario fills.
type bucket struct {
	testing.TB
	dir string
}

// put writes a file of head, then unit as often as fits into size, then tail.
func (b bucket) put(name, head, unit string, size int, tail string) {
	b.Helper()
	path := filepath.Join(b.dir, name)
	b.must(os.MkdirAll(filepath.Dir(path), 0o755))
	file, err := os.Create(path)
	b.must(err)
	write := func(s string) {
		_, err := file.WriteString(s)
		b.must(err)
	}
	write(head)
	if unit != "" {
		chunk := strings.Repeat(unit, max(min(size, 1<<20)/len(unit), 1))
		for written := 0; written < size; written += len(chunk) {
			write(chunk)
		}
	}
	write(tail)
	b.must(file.Close())
}

func (b bucket) putText(name, text string) { b.put(name, text, "", 0, "") }

func (b bucket) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func gzipped(s string) string { return string(storetest.Gzip([]byte(s))) }

// bomb returns two layers of gzip around head and then about size bytes of unit.
func bomb(head, unit string, size int) string {
	member := gzipped(strings.Repeat(unit, 1<<20/len(unit)))
	return gzipped(gzipped(head) + strings.Repeat(member, size>>20))
}

// tarHeader returns the header of a member of the given size.
func tarHeader(b bucket, name string, size int) string {
	var out bytes.Buffer
	b.must(tar.NewWriter(&out).WriteHeader(&tar.Header{Name: name, Size: int64(size), Mode: 0o644}))
	return out.String()
}

func tarMember(b bucket, name, content string) string {
	return tarHeader(b, name, len(content)) + content + strings.Repeat("\x00", -len(content)&511)
}

// aliasBomb returns a YAML list whose last item expands to 9 to the power of 12 leaves.
func aliasBomb(indent, leaf, node string) string {
	doc := indent + "- &a0 " + leaf + "\n"
	for i := 1; i <= 12; i++ {
		doc += fmt.Sprintf("%s- &a%d "+node+"\n", indent, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return doc
}

const tarball = "artifacts/202601010000_sonobuoy_1.tar.gz"

// scenarios each spoil a run whose build log names a failed test.
var scenarios = map[string]struct {
	fill func(b bucket, size int)
	// noted is the file that a note must name even at the small size.
	noted string
}{
	"gzip bomb": {noted: "build-log.txt", fill: func(b bucket, size int) {
		b.putText("build-log.txt", bomb(failedTest, "\x00", 64*size))
	}},
	"gzip bomb of errors": {fill: func(b bucket, size int) {
		b.putText("build-log.txt", bomb(failedTest, "error: x\n", size))
	}},
	"gzip bomb as a record": {noted: "podinfo.json", fill: func(b bucket, size int) {
		b.putText("podinfo.json", bomb(`{"pod": "`, "x", 64*size))
	}},
	"gzip bomb in a tarball": {noted: tarball, fill: func(b bucket, size int) {
		b.putText(tarball, bomb(tarHeader(b, "podlogs/sonobuoy/sonobuoy-e2e-job-1/logs/e2e.txt", 64*size), "x", 64*size))
	}},
	"many gzip bombs": {fill: func(b bucket, size int) {
		content := bomb("<testsuite>", " ", size)
		for i := range size >> 20 {
			b.putText(fmt.Sprintf("artifacts/junit_%d.xml", i), content)
		}
	}},
	"one line": {fill: func(b bucket, size int) {
		b.put("build-log.txt", "", "error: FAIL panic timed out ", size, "\n"+failedTest)
	}},
	"empty lines": {fill: func(b bucket, size int) { b.put("build-log.txt", "", "\n", size, failedTest) }},
	"endless failure message": {fill: func(b bucket, size int) {
		b.put("artifacts/junit.xml", `<testsuite><testcase name="TestWidget"><failure>`, "x", size, "</failure></testcase></testsuite>")
	}},
	"endless XML attribute": {fill: func(b bucket, size int) {
		b.put("artifacts/junit.xml", `<testsuite><testcase name="`, "x", size, `"/></testsuite>`)
	}},
	"deep XML": {noted: "artifacts/junit.xml", fill: func(b bucket, size int) { b.put("artifacts/junit.xml", "", "<testsuite>", size, "") }},
	"XML entity bomb": {fill: func(b bucket, _ int) {
		doc := `<!DOCTYPE x [<!ENTITY e0 "boom">`
		for i := 1; i <= 12; i++ {
			doc += fmt.Sprintf(`<!ENTITY e%d "%s">`, i, strings.Repeat(fmt.Sprintf("&e%d;", i-1), 9))
		}
		b.putText("artifacts/junit.xml", doc+`]><testsuite><testcase name="TestWidget"><failure>&e12;</failure></testcase></testsuite>`)
	}},
	"deep JSON": {noted: "prowjob.json", fill: func(b bucket, size int) { b.put("prowjob.json", `{"x":`, "[", size, "") }},
	"YAML alias bomb": {fill: func(b bucket, _ int) {
		results := "name: e2e\nitems:\n" + aliasBomb("", "{name: t, status: failed}", "{name: s, items: [%s]}")
		b.putText(tarball, gzipped(tarMember(b, "plugins/e2e/sonobuoy_results.yaml", results)+strings.Repeat("\x00", 1024)))
	}},
	"many failed tests": {fill: func(b bucket, size int) {
		var cases strings.Builder
		for i := range size >> 10 {
			fmt.Fprintf(&cases, `<testcase name="TestWidget/%d"><failure>got %[1]d widgets</failure></testcase>`, i)
		}
		b.putText("artifacts/junit.xml", "<testsuite>"+cases.String()+"</testsuite>")
	}},
	"many artifacts": {fill: func(b bucket, size int) {
		for i := range size >> 13 {
			b.putText(fmt.Sprintf("artifacts/node-%d/junit_%d.xml", i/50, i), "<testsuite/>")
		}
	}},
}

func prepare(tb testing.TB, fill func(bucket, int), size int) fs.FS {
	b := bucket{tb, tb.TempDir()}
	b.putText("finished.json", failedRecord)
	b.putText("build-log.txt", failedTest)
	fill(b, size)
	return os.DirFS(b.dir)
}

// survive requires the right answer in a comment that fits, whatever else the run holds.
func survive(tb testing.TB, fsys fs.FS) *diagnose.Diagnosis {
	tb.Helper()
	d := inspectFS(tb, fsys, inspect.Options{})
	comment, plain := render(tb, d, nil)
	inerttest.Check(tb, comment)
	if d.Category != diagnose.TestFailure || !strings.Contains(comment, "TestWidget") {
		tb.Errorf("the failed test was lost:\n%s", comment)
	}
	if len(comment) > report.DefaultMaxBytes || len(plain) > 1<<20 {
		tb.Errorf("the comment has %d bytes, and the other outputs %d", len(comment), len(plain))
	}
	return d
}

func TestLimits(t *testing.T) {
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			d := survive(t, prepare(t, scenario.fill, smallSize))
			noted := slices.ContainsFunc(d.Notes, func(n diagnose.Note) bool { return n.File == scenario.noted })
			if scenario.noted != "" && (!noted || !d.Partial) {
				t.Errorf("partial is %t and the notes are %+v; want a partial diagnosis that names %s", d.Partial, d.Notes, scenario.noted)
			}
		})
	}
}

func TestTooManyFilesGiveAPartialDiagnosis(t *testing.T) {
	b := bucket{t, t.TempDir()}
	b.putText("build-log.txt", failedTest)
	scenarios["many artifacts"].fill(b, smallSize)
	run, err := artifacts.New(artifacts.Options{Allow: artifacts.AllowEverything(), Limits: artifacts.Limits{Files: 10}}).Open(t.Context(), b.dir)
	b.must(err)
	d, err := inspect.Run(t.Context(), run, inspect.Options{})
	b.must(err)
	if d.Category != diagnose.TestFailure || !d.Partial || len(d.Notes) == 0 {
		t.Errorf("got %s, partial %t, notes %+v", d.Category, d.Partial, d.Notes)
	}
}

func TestAliasBombsInConfigurationAreRefused(t *testing.T) {
	list := aliasBomb("  ", "[x]", "[%s]")
	_, repoErr := config.ParseRepo("scalewarden.yaml", []byte("expectArtifacts:\n"+list))
	_, operatorErr := config.ParseOperator("warden.yaml", []byte("buckets:\n"+list))
	_, signaturesErr := signature.Parse("signatures.yaml", []byte("- match:\n"+list))
	for _, err := range []error{repoErr, operatorErr, signaturesErr} {
		if err == nil || len(err.Error()) > 10_000 {
			t.Errorf("got %.200v, want a short refusal", err)
		}
	}
}

// BenchmarkFullSize needs 1 GB of disk. Run it with -benchtime 1x.
func BenchmarkFullSize(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(scenarios)) {
		b.Run(name, func(b *testing.B) {
			fsys := prepare(b, scenarios[name].fill, fullSize)
			peak := watchMemory()
			for b.Loop() {
				survive(b, fsys)
			}
			b.ReportMetric(float64(peak())/1e6, "peak-MB")
		})
	}
}

// watchMemory samples the memory that the runtime holds, until peak is called.
func watchMemory() (peak func() uint64) {
	debug.FreeOSMemory()
	stop, result := make(chan struct{}), make(chan uint64)
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		var most uint64
		for tick := time.Tick(5 * time.Millisecond); ; {
			metrics.Read(samples)
			most = max(most, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-stop:
				result <- most
				return
			case <-tick:
			}
		}
	}()
	return func() uint64 {
		close(stop)
		return <-result
	}
}
