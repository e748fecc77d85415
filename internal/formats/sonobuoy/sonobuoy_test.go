package sonobuoy

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/scalewarden/scalewarden/internal/formats/logline"
)

// pack returns a tar archive of files, given as name and content in turn.
func pack(t testing.TB, files ...string) []byte {
	t.Helper()
	var buf bytes.Buffer
	w := tar.NewWriter(&buf)
	for i := 0; i < len(files); i += 2 {
		err := w.WriteHeader(&tar.Header{Name: files[i], Size: int64(len(files[i+1]))})
		_, writeErr := io.WriteString(w, files[i+1])
		if err = errors.Join(err, writeErr, w.Flush()); err != nil {
			t.Fatal(err)
		}
	}
	return buf.Bytes()
}

func zipped(t testing.TB, data []byte) io.Reader {
	t.Helper()
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	if _, err := w.Write(data); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return &buf
}

func ignore(Log, io.Reader) error { return nil }

const report = `<testsuite><testcase name="a"><failure/></testcase></testsuite>`

func describe(a Archive) []string {
	var got []string
	for _, p := range a.Plugins {
		s := p.Name + ":" + p.Status
		if p.MissingResults() {
			s += " missing"
		}
		for _, r := range p.Reports {
			s += fmt.Sprintf(" %s=%d", r.File, len(r.Failed()))
		}
		for _, f := range p.Failures {
			s += fmt.Sprintf(" %s=%s@%d", f.Name, f.Message, f.Line)
		}
		for _, e := range p.Errors {
			s += fmt.Sprintf(" %s=%s", e.Node, e.Message.Text)
		}
		got = append(got, s)
	}
	for _, err := range a.Damage {
		got = append(got, err.Error())
	}
	return got
}

func TestLayouts(t *testing.T) {
	for name, tc := range map[string]struct{ files, want []string }{
		"current": {
			[]string{"plugins/e2e/results/global/junit_01.xml", report, "plugins/e2e/sonobuoy_results.yaml", "status: failed\nitems:\n- {name: a, status: failed}"},
			[]string{"e2e:failed plugins/e2e/results/global/junit_01.xml=1"},
		},
		"old, packed again on a Mac": {
			[]string{"./meta/config.json", `{"Plugins":[{"name":"systemd-logs"}]}`, "./plugins/e2e/results/._junit_01.xml", "\x00", "./plugins/e2e/results/junit_01.xml", report, "./plugins/systemd_logs/results/node-1", ""},
			[]string{"e2e: plugins/e2e/results/junit_01.xml=1", "systemd_logs:"},
		},
		"a log but no JUnit":    {[]string{"plugins/e2e/results/e2e.log", "SUCCESS!"}, []string{"e2e: missing"}},
		"a plugin left nothing": {[]string{"meta/config.json", `{"Plugins":[{"name":"bench"}]}`}, []string{"bench: missing"}},
		"errors by node": {
			[]string{"plugins/bench/errors/node-1/error.json", `{"error":"timeout"}`, "plugins/bench/errors/error.json", `{"error":"lost"}`},
			[]string{"bench: missing node-1=timeout =lost"},
		},
		"results that are not JUnit": {
			[]string{"plugins/bench/results/global/out", "", "plugins/bench/sonobuoy_results.yaml", "status: failed\nitems:\n- name: out\n  status: failed\n  items:\n  - {name: a, status: passed}\n  - {name: b, status: failed, details: {failure: slow}}"},
			[]string{"bench:failed b=slow@7"},
		},
		"a summary that holds itself": {
			[]string{"plugins/bench/results/out", "", "plugins/bench/sonobuoy_results.yaml", "items: &all\n- {name: a, items: *all}\n- &one {name: b, items: [*one, *one]}"},
			[]string{"bench:"},
		},
		"a summary too large to read whole": {
			[]string{"plugins/bench/results/out", "", "plugins/bench/sonobuoy_results.yaml", "status: passed\nitems:\n" + strings.Repeat("- name: 'a'\n", maxSummary/10)},
			[]string{"bench:passed"},
		},
		"JUnit that is cut off": {
			[]string{"plugins/e2e/results/a.xml", report[:len(report)-5]},
			[]string{"e2e: plugins/e2e/results/a.xml=1", "plugins/e2e/results/a.xml: JUnit is cut off at line 1, inside <testsuite>"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Read(zipped(t, pack(t, tc.files...)), ignore)
			if diff := cmp.Diff(tc.want, describe(got)); diff != "" || err != nil {
				t.Error(diff, err)
			}
		})
	}
}

var neverReported = []string{
	"plugins/e2e/errors/global/error.json", `{"error":"Container e2e is terminated","pod":{"status":{"containerStatuses":[
		{"name":"e2e","state":{"terminated":{"exitCode":1,"finishedAt":"2025-03-01T12:00:00Z"}}},{"name":"sonobuoy-worker","state":{"running":{}}}]}}}`,
	"podlogs/sonobuoy/sonobuoy-e2e-job-ab12/logs/e2e.txt", "FAIL!",
	"podlogs/sonobuoy/sonobuoy-e2e-job-ab12/logs/sonobuoy-worker.txt", "waiting",
	"podlogs/sonobuoy/sonobuoy-systemd-logs-daemon-set-ab12-x/logs/sonobuoy-worker.txt", "ignored",
	"podlogs/kube-system/dns/logs/dns.txt", "ignored",
	"meta/run.log", `{"msg":"Running plugin","time":"2025-03-01T11:00:00Z"}` + "\n" + `{"msg":"Last update to annotations on exit","time":"2025-03-01T12:05:00Z"}`,
}

func TestPluginThatNeverReported(t *testing.T) {
	var logs []string
	got, err := Read(bytes.NewReader(pack(t, neverReported...)), func(l Log, r io.Reader) error {
		text, err := io.ReadAll(r)
		logs = append(logs, fmt.Sprintf("%s %t %s", l.Plugin, l.FromPod, text))
		return err
	})
	want := []Plugin{{Name: "e2e", Errors: []Error{{
		File: neverReported[0], Message: logline.Line{Number: 1, Text: "Container e2e is terminated"},
		Container: "e2e", ExitCode: 1, Exited: time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC), Waited: 5 * time.Minute,
	}}}}
	if diff := cmp.Diff(want, got.Plugins) + cmp.Diff([]string{"e2e true FAIL!", " true waiting"}, logs); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestDamage(t *testing.T) {
	whole := pack(t, "plugins/e2e/results/a.xml", report, "plugins/e2e/results/e2e.log", strings.Repeat("\x00", 2<<20))
	refuse := func(Log, io.Reader) error { return errors.New("out of time") }
	for name, tc := range map[string]struct {
		data    []byte
		scan    func(Log, io.Reader) error
		limit   int64
		plugins int
		wantErr string
	}{
		"cut off":          {whole[:5000], ignore, 4 << 20, 1, "cut off"},
		"unpacks too much": {whole, ignore, 1 << 20, 1, "limit of 1 MiB"},
		"the scan fails":   {whole, refuse, 4 << 20, 1, "plugins/e2e/results/e2e.log: out of time"},
		"another tarball":  {pack(t, "README", ""), ignore, 4 << 20, 0, "not a Sonobuoy archive"},
		"no tarball":       {bytes.Repeat([]byte("text"), 200), ignore, 4 << 20, 0, "invalid tar header"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(zipped(t, tc.data), tc.scan, tc.limit)
			if len(got.Plugins) != tc.plugins || err == nil || !strings.Contains(err.Error(), tc.wantErr) {
				t.Errorf("got %v and error %v, want %q", describe(got), err, tc.wantErr)
			}
		})
	}
}

func TestRecordsShareOneBudget(t *testing.T) {
	var files []string
	padded := "status: passed\nitems:" + strings.Repeat(" ", maxSummary)
	for i := range maxRecords/maxSummary + 1 {
		files = append(files, fmt.Sprintf("plugins/p%02d/sonobuoy_results.yaml", i), padded)
	}
	got, err := Read(bytes.NewReader(pack(t, files...)), ignore)
	if err != nil || got.Plugins[0].Status != "passed" || !strings.Contains(fmt.Sprint(got.Damage), "records are larger than the limit") {
		t.Errorf("got %v and error %v", describe(got), err)
	}
}

func TestIsArchive(t *testing.T) {
	for file, want := range map[string]bool{"artifacts/202503011200_sonobuoy_ab.tar.gz": true, "sonobuoy/results.tgz": true, "logs.tar.gz": false, "sonobuoy.log": false} {
		if got := IsArchive(file); got != want {
			t.Errorf("IsArchive(%q) = %t", file, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(pack(f, neverReported...))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, _ := read(bytes.NewReader(data), ignore, 1<<20); len(got.Plugins) > maxPlugins {
			t.Errorf("got %d plugins", len(got.Plugins))
		}
	})
}

// FuzzFile reaches the readers of single files, which tar's checksums shield from FuzzRead.
func FuzzFile(f *testing.F) {
	f.Add(neverReported[1])
	f.Add("status: failed\nitems:\n- &a {name: a, status: failed, items: [*a], details: {error: b}}")
	f.Fuzz(func(t *testing.T, text string) {
		data := pack(t, "meta/run.log", text, "meta/config.json", text, "plugins/a/errors/error.json", text, "plugins/a/sonobuoy_results.yaml", text)
		if _, err := Read(bytes.NewReader(data), ignore); err != nil {
			t.Errorf("one file's damage stopped the whole archive: %v", err)
		}
	})
}
