//go:build soak

// Package soak runs the built binary on real Prow while one fault after another strikes it, and checks that it
// overbooked no pool, stranded no job, and diagnosed each failure once.
//
// `make test-e2e` injects each quick kind of fault once, and `make soak` injects 200 of all kinds. The seed fixes the
// faults, their order and each job's fate. Where a fault lands among the processes' steps is up to the machine.
package soak

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/scalewarden/scalewarden/test/rig"
)

var (
	faultCount = flag.Int("faults", 0, "how many faults to inject; 0 injects each quick kind once")
	seed       = flag.Uint64("seed", 1, "picks the faults and their order")

	cluster rig.Cluster
)

const capacity = 2

func TestMain(m *testing.M) { os.Exit(cluster.Run(m)) }

// A soak is the state of one run. Only the test's goroutine uses it.
type soak struct {
	*workload
	site *rig.Site
	rand *rand.Rand
	bot  *rig.Bot
	pod  int // The number in the name of the bot's current pod.
}

func TestSoak(t *testing.T) {
	site := cluster.NewSite(t, rig.Options{Capacity: capacity, Boskos: true})
	s := &soak{workload: newWorkload(site, *seed), site: site, rand: rand.New(rand.NewPCG(*seed, 0))}
	s.startBot()

	struck := map[string]int{}
	for i, f := range s.plan(*faultCount) {
		t.Logf("fault %d: %s", i+1, f.name)
		f.inflict(s)
		struck[f.name]++
	}

	s.drain()
	for _, pull := range s.failed {
		site.Await(fmt.Sprintf("#%d has one comment, with its diagnosis", pull), func() bool {
			comments := site.BotComments(pull)
			return len(comments) == 1 && strings.Contains(comments[0], evidence(pull))
		})
	}
	s.bot.Stop()

	if peak := site.Peak(); peak > capacity {
		t.Errorf("%d pods ran at once in a pool of %d: %v", peak, capacity, site.Starts())
	}
	for pull := 1; pull <= s.opened; pull++ {
		s.checkComments(t, pull)
	}
	for _, name := range slices.Sorted(maps.Keys(struck)) {
		t.Logf("%3d × %s", struck[name], name)
	}
	t.Logf("seed %d: %d jobs, of which %d failed and %d were closed; at most %d pods at once in a pool of %d",
		*seed, s.opened, len(s.failed), len(s.closed), site.Peak(), capacity)
}

// plan deals n faults from shuffled decks, so that no kind is left out.
func (s *soak) plan(n int) []fault {
	deck := slices.Concat(quickFaults, platformFaults)
	if n == 0 {
		n = len(deck)
	} else {
		deck = append(deck, slowFaults...)
	}
	var plan []fault
	for len(plan) < n {
		s.rand.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		plan = append(plan, deck...)
	}
	return plan[:n]
}

// startBot starts the current pod's container, with the bot's periodic work sped up.
func (s *soak) startBot() {
	s.bot = s.site.StartBotPod(fmt.Sprintf("scalewarden-%d", s.pod), "--resync-period=500ms")
}

// checkComments looks at every comment that the bot ever posted on a pull request, and not only at what is left.
func (s *soak) checkComments(t *testing.T, pull int) {
	t.Helper()
	if comments := s.site.BotComments(pull); len(comments) > 1 {
		t.Errorf("#%d has %d comments of the bot's:\n%s", pull, len(comments), strings.Join(comments, "\n---\n"))
	}
	diagnoses := 0
	for _, body := range s.site.Posted(pull) {
		if strings.Contains(body, evidence(pull)) {
			diagnoses++
		}
	}
	want := 0
	if slices.Contains(s.failed, pull) {
		want = 1
	}
	// Each comment that was deleted by hand may cost one more.
	if diagnoses < want || diagnoses > want+s.site.DeletedByHand(pull) {
		t.Errorf("#%d was notified of a diagnosis %d times, want %d", pull, diagnoses, want)
	}
}
