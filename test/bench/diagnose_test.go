package bench

import (
	"bufio"
	"encoding/json"
	"flag"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/internal/artifacts"
	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/diagnose/builtin"
	"github.com/scalewarden/scalewarden/internal/inspect"
	"github.com/scalewarden/scalewarden/internal/signature"
)

const (
	megabyte = 1_000_000
	// rounds is how often rivals take turns. The best time of each counts.
	rounds = 5
)

var (
	megabytes = flag.Int("log-megabytes", 1000, "the size of the generated logs")
	ownLog    = flag.String("log-file", "", "a log to measure in place of the varied one")
)

func BenchmarkLog(b *testing.B) {
	binary := filepath.Join(b.TempDir(), "scalewarden")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/scalewarden").CombinedOutput(); err != nil {
		b.Fatalf("build the binary: %v\n%s", err, output)
	}
	size := *megabytes * megabyte
	varied, cause := *ownLog, diagnose.Category("")
	if varied == "" {
		varied, cause = writeLog(b, healthy, size, quotaError), diagnose.CloudCapacity
	}

	// The target is under 150 MB, and the same for a tenth of the log.
	b.Run("memory", func(b *testing.B) {
		tenth := writeLog(b, healthy, size/10, quotaError)
		for b.Loop() {
			small, large := peakMegabytes(runDiagnose(b, binary, tenth, diagnose.CloudCapacity)), peakMegabytes(runDiagnose(b, binary, varied, cause))
			report(b, map[string]float64{"peak-MB": large, "x-tenth-of-log": large / small})
		}
	})
	// The targets are at most 1.5 times grep's time, and 50 times Spyglass's speed.
	b.Run("varied", func(b *testing.B) {
		for b.Loop() {
			seconds := againstGrep(b, binary, varied, cause)
			b.ReportMetric(spyglassSeconds(b, varied)/seconds, "x-spyglass-speed")
		}
	})
	// The target is at most 5 times grep's time.
	b.Run("flood", func(b *testing.B) {
		flood := writeLog(b, doomed, size, "")
		for b.Loop() {
			againstGrep(b, binary, flood, diagnose.EnvironmentLost)
		}
	})
	// The target is under 1.2 times.
	b.Run("doubled-signatures", func(b *testing.B) {
		twins := twinSignatures(b)
		for b.Loop() {
			times := race(func() { runInspect(b, varied, nil) }, func() { runInspect(b, varied, twins) })
			report(b, map[string]float64{"signatures": float64(2 * len(twins)), "x-built-in": times[1] / times[0]})
		}
	})
}

// report replaces the time per operation, which would be that of all rivals together.
func report(b *testing.B, metrics map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range metrics {
		b.ReportMetric(value, unit)
	}
}

// race runs the rivals in turn, and returns the best time of each in seconds.
func race(rivals ...func()) []float64 {
	best := slices.Repeat([]float64{math.Inf(1)}, len(rivals))
	for range rounds {
		for i, run := range rivals {
			start := time.Now()
			run()
			best[i] = min(best[i], time.Since(start).Seconds())
		}
	}
	return best
}

// againstGrep reports how the whole process compares with grep, and returns its seconds.
func againstGrep(b *testing.B, binary, log string, want diagnose.Category) float64 {
	var process *os.ProcessState
	times := race(func() { process = runDiagnose(b, binary, log, want) }, func() {
		grep := exec.Command("grep", "-cE", "timed out|ERROR:|FAIL|panic", log)
		grep.Env = append(os.Environ(), "LC_ALL=C")
		// With its output going to /dev/null, GNU grep would stop at the first match.
		if _, err := grep.Output(); err != nil {
			b.Fatalf("grep: %v", err)
		}
	})
	report(b, map[string]float64{
		"x-grep": times[0] / times[1], "MB/s": fileSize(b, log) / megabyte / times[0],
		"cpu-s": (process.UserTime() + process.SystemTime()).Seconds(), "peak-MB": peakMegabytes(process),
	})
	return times[0]
}

// runDiagnose runs the binary, and checks its answer unless want is empty.
func runDiagnose(b *testing.B, binary, log string, want diagnose.Category) *os.ProcessState {
	cmd := exec.Command(binary, "diagnose", "--output", "json", log)
	output, err := cmd.Output()
	var answer struct{ Category diagnose.Category }
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	if err != nil || want != "" && answer.Category != want {
		b.Fatalf("diagnose gave category %q and error %v, want %q", answer.Category, err, want)
	}
	return cmd.ProcessState
}

func peakMegabytes(process *os.ProcessState) float64 {
	peak := float64(process.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return peak / megabyte
}

// spyglassPattern is defaultErrRE of Prow's buildlog lens.
var spyglassPattern = regexp.MustCompile(`timed out|ERROR:|(FAIL|Failure \[)\b|panic\b|^E\d{4} \d\d:\d\d:\d\d\.\d\d\d]`)

// spyglassSeconds returns how long matching the log line by line takes. The whole
// of it would take minutes, so the time is scaled up from its start.
func spyglassSeconds(b *testing.B, log string) float64 {
	const sample = 50 * megabyte
	file, err := os.Open(log)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	start := time.Now()
	lines := bufio.NewScanner(io.LimitReader(file, sample))
	lines.Buffer(nil, sample+1)
	for lines.Scan() {
		spyglassPattern.Match(lines.Bytes())
	}
	if err := lines.Err(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start).Seconds() * max(1, fileSize(b, log)/sample)
}

func fileSize(b *testing.B, path string) float64 {
	info, err := os.Stat(path)
	if err != nil {
		b.Fatal(err)
	}
	return float64(info.Size())
}

// twinSignatures returns the built-in signatures under other ids. That is the
// dearest way to double them, since every line that one looks at is looked at twice.
func twinSignatures(b *testing.B) []signature.Signature {
	list, err := builtin.Signatures()
	if err != nil {
		b.Fatal(err)
	}
	twins := slices.Clone(list)
	for i := range twins {
		twins[i].ID += "-twin"
	}
	return twins
}

func runInspect(b *testing.B, log string, extra []signature.Signature) {
	run, err := artifacts.New(artifacts.Options{Allow: artifacts.AllowEverything()}).Open(b.Context(), log)
	if err == nil {
		_, err = inspect.Run(b.Context(), run, inspect.Options{Signatures: extra})
	}
	if err != nil {
		b.Fatal(err)
	}
}
