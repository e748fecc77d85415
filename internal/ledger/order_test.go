package ledger

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/scalewarden/scalewarden/test/fakegithub"
)

// orders yields every permutation of entries.
func orders(entries []Entry) iter.Seq[[]Entry] {
	return func(yield func([]Entry) bool) {
		if len(entries) == 0 {
			yield(nil)
		}
		for i, first := range entries {
			for rest := range orders(slices.Concat(entries[:i], entries[i+1:])) {
				if !yield(append([]Entry{first}, rest...)) {
					return
				}
			}
		}
	}
}

func TestEveryOrderOfArrivalGivesTheSameComment(t *testing.T) {
	failure, pass := failed("scale", 10, "sha-a"), passed("scale", 20)
	lateInTheSecond := notice(Contention, "scale", 10)
	lateInTheSecond.Requested = lateInTheSecond.Requested.Add(999 * time.Millisecond).In(time.FixedZone("east", 3600))
	twin := notice(Queue, "scale", 10)
	twin.Run, twin.Body = "a-twin", "The twin waits."

	for name, tc := range map[string]struct{ entries, want []Entry }{
		"a result and its notices of the same second": {
			[]Entry{notice(Queue, "scale", 10), lateInTheSecond, notice(Doomed, "scale", 10), failure},
			[]Entry{failure},
		},
		"a result and older notices": {
			[]Entry{notice(Queue, "scale", 9), notice(Contention, "scale", 1), failure},
			[]Entry{failure},
		},
		"a pass and its notices": {
			[]Entry{notice(Queue, "scale", 20), notice(Contention, "scale", 20), pass},
			nil,
		},
		"a result and the next run's notice": {
			[]Entry{notice(Queue, "scale", 10), failure, notice(Queue, "scale", 11)},
			[]Entry{failure, notice(Queue, "scale", 11)},
		},
		"a result and another job's notice": {
			[]Entry{notice(Queue, "other", 10), failure},
			[]Entry{failure, notice(Queue, "other", 10)},
		},
		"failures whose builds differ in length": {
			[]Entry{failed("scale", 9, "sha-a"), failure, failed("scale", 100, "sha-b")},
			[]Entry{failed("scale", 100, "sha-b")},
		},
		"a pass after failures": {
			[]Entry{failed("scale", 9, "sha-a"), failure, passed("scale", 15), pass},
			[]Entry{pass, failure},
		},
		"a failure after a pass": {
			[]Entry{failure, pass, failed("scale", 30, "sha-a"), notice(Queue, "scale", 20)},
			[]Entry{failed("scale", 30, "sha-a")},
		},
		"a withdrawal and an older run's notice": {
			[]Entry{notice(Queue, "scale", 9), withdrawn(notice(Queue, "scale", 10))},
			nil,
		},
		"two runs of one second, of which one is withdrawn": {
			[]Entry{twin, withdrawn(notice(Queue, "scale", 10))},
			[]Entry{twin},
		},
		"two runs of one second that both wait": {
			[]Entry{twin, notice(Queue, "scale", 10)},
			[]Entry{notice(Queue, "scale", 10)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			bodies := map[string]bool{}
			for order := range orders(tc.entries) {
				w.pr = w.fake.OpenPR(project, fakegithub.PullRequest{})
				w.put(order...)
				w.shows(tc.want...)
				bodies[w.comment().Body] = true
			}
			if len(bodies) != 1 {
				t.Errorf("the orders gave %d different comments: %v", len(bodies), bodies)
			}
		})
	}
}

func TestALateNoticeIsDroppedAfterARestartToo(t *testing.T) {
	w := newWorld(t)
	w.put(failed("scale", 10, "sha-a"), failed("e2e", 1, "sha-a"), passed("e2e", 10))
	w.restart()
	w.expect(w.put(notice(Contention, "scale", 10), notice(Queue, "e2e", 10), failed("e2e", 1, "sha-a")))
}

func TestRandomHistoriesGiveOneCommentInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var entries []Entry
		for run := range 6 {
			job, second := []string{"scale", "e2e"}[random.IntN(2)], run/2 // Pairs of runs tie.
			for _, topic := range []Topic{Result, Doomed, Queue, Contention} {
				e := notice(topic, job, second)
				e.Run, e.Closed = string(rune('1'+run)), random.IntN(3) == 0
				if random.IntN(2) == 0 {
					entries = append(entries, e)
				}
			}
		}
		want := render(book{}.apply(entries).sections())
		for range 10 {
			doubled := slices.Concat(entries, entries[:random.IntN(len(entries)+1)])
			random.Shuffle(len(doubled), func(i, j int) { doubled[i], doubled[j] = doubled[j], doubled[i] })
			if got := render(book{}.apply(doubled).sections()); got != want {
				t.Fatalf("the order %v gives\n%s\nwant\n%s", doubled, got, want)
			}
		}
	}
}
