package bench

import (
	"bufio"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A form is a kind of line, and its share of a log. In its text @ stands for the
// time, # for a number, % for a hash and ~ for a word.
type form struct {
	share int
	text  string
}

// healthy is what a long Kubernetes job prints while all is well. It has much of
// what slows a scanner down: colour codes, long lines, the lines that readers of
// formats ask for, and errors that mean nothing.
var healthy = []form{
	{200, `I0312 @   # ~.go:#] Pods: # out of # created, # running, # pending scheduled, 0 not scheduled, 0 inactive, 0 terminating`},
	{150, `Mar 12 @: INFO: Pod "~-~-%": Phase="Pending", Reason="", readiness=false. Elapsed: #.#ms`},
	{100, `Mar 12 @: INFO: Waiting up to 5m0s for pod "~-%" in namespace "~-#" to be "Succeeded or Failed"`},
	{90, "\x1b[1mSTEP:\x1b[0m Creating a ~ to test ~ ~ \x1b[38;5;243m03/12/24 @\x1b[0m"},
	{90, `I0312 @   # round_trippers.go:#] GET https://192.0.2.7/apis/apps/v1/namespaces/~-#/~/~-%?timeout=#s 200 OK in # milliseconds`},
	{70, `{"level":"info","ts":"2024-03-12T@Z","caller":"~/~.go:#","msg":"~ ~ ~","revision":#,"took":"#.#ms","error":null,"hash":"%%"}`},
	{60, `~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~ ~`},
	{50, `  example.com/~/pkg/~/~/~_~.go:#`},
	{40, `+ gcloud compute instances describe ~-minion-group-% --project=example-~ --zone=us-east1-b --format='value(~)'`},
	{40, ``},
	{30, `W0312 @   # ~.go:#] ~ ~ is not ready yet, will retry after #ms: failed to get ~ "~-%": not found`},
	{20, `E0312 @   # ~.go:#] error syncing ~ "~-#/~-%": Operation cannot be fulfilled: the object has been modified`},
	{20, "\x1b[38;5;10m• [#.# seconds]\x1b[0m"},
	{10, `Mar 12 @: INFO: At 2024-03-12 @ +0000 UTC - event for ~-%: {kubelet ~-%} Started: Started container ~`},
	{5, `Mar 12 @: INFO: Node Info: &Node{Name:~-%,` + strings.Repeat(`Condition{Type:~,Status:False,Reason:~~,Message:kubelet has no ~ pressure,},Image{Names:[example.com/~:%%],SizeBytes:#,},`, 20) + `}`},
	{2, `I0312 @   # ~.go:#] ~ ~: attempt # timed out, trying again`},
}

// doomed is what a job prints once it has lost its control plane.
var doomed = []form{
	{40, `E0312 @   # ~.go:#] Get "https://192.0.2.7/api/v1/namespaces/~-#/pods?limit=#": dial tcp 192.0.2.7:443: connect: connection refused`},
	{30, `W0312 @   # reflector.go:#] failed to list *v1.~: Get "https://192.0.2.7/api/v1/~?resourceVersion=#": dial tcp 192.0.2.7:443: i/o timeout`},
	{28, `E0312 @   # ~.go:#] error dialing 192.0.2.7:22: 'dial tcp 192.0.2.7:22: connect: connection timed out', retrying`},
	{2, `I0312 @   # ~.go:#] Pods: # out of # created, # running`},
}

var words = strings.Fields(`account admission affinity agent allocate annotation apiserver apply attach audit
	backend balancer batch binding bucket budget cache capacity certificate claim client cluster condition config
	connection container controller create cron daemon deadline default delete deployment discovery disk dns download
	driver endpoint error etcd event eviction exceeded exec expected failed failure finalizer firewall gateway group
	handler health image index informer ingress instance job kubelet label latency leader lease limit list load lock
	master measurement memory metric mount namespace network node object operation owner patch permission plugin pod
	policy port priority probe project proxy pull queue quota ready reconcile registry replica request resource
	restart retry role route runtime scale scheduler secret selector server service snapshot stateful status storage
	subnet sync taint target test timeout token unable update validate version volume wait watch webhook worker zone`)

const (
	prologue = "2024/03/12 00:00:00 process.go:153: Running: ./hack/ginkgo-e2e.sh\n"
	// quotaError follows the healthy lines, so that a scanner must read them all to find it.
	quotaError = "ERROR: (gcloud.compute.instances.create) Could not fetch resource: Quota 'CPUS' exceeded.  Limit: 5200.0 in region us-east1.\n"
	epilogue   = "2024/03/12 23:59:59 main.go:328: Something went wrong: encountered 1 errors: [exit status 1]\n"
)

// writeLog writes a log of about size bytes, always the same, and returns its path.
func writeLog(b *testing.B, forms []form, size int, ending string) string {
	b.Helper()
	var deck []string
	for _, f := range forms {
		for range f.share {
			deck = append(deck, f.text)
		}
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "build-log.txt"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	w := bufio.NewWriterSize(file, 1<<20)
	random := rand.New(rand.NewPCG(1, 2))
	line := []byte(prologue)
	for written := 0; written < size; written += len(line) {
		_, _ = w.Write(line) // Flush returns the first error.
		now := time.Time{}.Add(time.Duration(float64(written) / float64(size) * float64(20*time.Hour)))
		line = appendLine(line[:0], deck[random.IntN(len(deck))], now, random)
	}
	_, _ = w.WriteString(ending + epilogue)
	// Without Sync, the kernel would be writing the log out during the measurements.
	if err := errors.Join(w.Flush(), file.Sync()); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}

func appendLine(line []byte, text string, now time.Time, random *rand.Rand) []byte {
	for i := range len(text) {
		switch text[i] {
		case '@':
			line = now.AppendFormat(line, "15:04:05.000000")
		case '#':
			line = strconv.AppendInt(line, random.Int64N(5000), 10)
		case '%':
			line = strconv.AppendUint(line, uint64(random.Uint32()), 16)
		case '~':
			line = append(line, words[random.IntN(len(words))]...)
		default:
			line = append(line, text[i])
		}
	}
	return append(line, '\n')
}
