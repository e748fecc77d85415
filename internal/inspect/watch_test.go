package inspect

import (
	"strings"
	"testing"
	"time"
)

func TestWatch(t *testing.T) {
	const (
		up      = "2026/01/05 10:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh\n"
		tests   = "2026/01/05 10:10:00 process.go:153: Running: ./hack/ginkgo-e2e.sh\n"
		refused = "W0105 14:00:00.000000 1 reflector.go:561] Get \"https://192.0.2.7/api/v1/nodes\": dial tcp 192.0.2.7:443: i/o timeout\n"
		outage  = "<20>" + refused
		passed  = "• [8.000 seconds]\n"
	)
	started := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		log  string
		lost bool
	}{
		"an outage":                            {tests + outage, true},
		"an outage after a recovery":           {tests + outage + passed + outage, true},
		"an outage after a disruptive test":    {tests + "Restart [Disruptive] should work\n" + passed + outage, true},
		"a blip":                               {tests + refused, false},
		"a cluster that is coming up":          {up + outage, false},
		"a test passes again":                  {tests + outage + passed, false},
		"the errors stop":                      {tests + outage + "<300>STEP: creating a pod\n", false},
		"a disruptive test":                    {tests + "Restart [Disruptive] should work\n" + outage, false},
		"a suite of disruptive tests":          {tests + "ginkgo --focus=Disruptive\n" + passed + outage, false},
		"the run has moved on to its teardown": {tests + outage + "2026/01/05 15:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			w, err := NewWatch(started, Options{})
			if err != nil {
				t.Fatal(err)
			}
			// The parts end in the middle of lines, and judging one must not disturb the next.
			var health Health
			for rest := expand(c.log); rest != ""; {
				n := min(len(rest), 700)
				if err := w.Feed(t.Context(), strings.NewReader(rest[:n])); err != nil {
					t.Fatal(err)
				}
				health, rest = w.Health(), rest[n:]
			}
			if health.Lost != c.lost || c.lost && (!health.Since.Equal(started.Add(4*time.Hour)) || health.Errors != 20) {
				t.Errorf("Health() = %+v", health)
			}
		})
	}
}
