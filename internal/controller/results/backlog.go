package results

import (
	"maps"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// rememberedRuns bounds the runs that are known to be dealt with. Forgetting
// one costs two calls if its event comes again, and no second comment.
const rememberedRuns = 20_000

// backlog holds the latest outcome of each job on each pull request, until it
// is dealt with. An earlier run has nothing to add to a later one.
type backlog struct {
	mu      sync.Mutex
	waiting map[ident.Thread]map[string]outcome // by job
	settled *lru.Cache[jobOnPR, ident.BuildID]
}

type jobOnPR struct {
	pr  ident.Thread
	job string
}

func newBacklog() *backlog {
	settled, _ := lru.New[jobOnPR, ident.BuildID](rememberedRuns) // It fails only for a size below 1.
	return &backlog{waiting: map[ident.Thread]map[string]outcome{}, settled: settled}
}

// add keeps o if it is news and wake accepts its pull request, so that the
// backlog is as bounded as the queue behind wake.
func (b *backlog) add(o outcome, wake func(ident.Thread) error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if build, ok := b.settled.Get(jobOnPR{o.pr, o.job}); ok && o.build.Compare(build) <= 0 {
		return nil
	}
	if err := wake(o.pr); err != nil {
		return err
	}
	old, found := b.waiting[o.pr][o.job]
	if order := o.build.Compare(old.build); found && (order < 0 || (order == 0 && (old.fromJob || !o.fromJob))) {
		return nil
	}
	if b.waiting[o.pr] == nil {
		b.waiting[o.pr] = map[string]outcome{}
	}
	b.waiting[o.pr][o.job] = o
	return nil
}

// of returns what waits on a pull request, by the name of the job.
func (b *backlog) of(pr ident.Thread) []outcome {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(maps.Values(b.waiting[pr]), func(x, y outcome) int { return strings.Compare(x.job, y.job) })
}

// settle marks outcomes as dealt with.
func (b *backlog) settle(outcomes ...outcome) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, o := range outcomes {
		// A ProwJob that has replaced a status meanwhile still gets its turn.
		if now := b.waiting[o.pr][o.job]; now.build == o.build && now.fromJob == o.fromJob {
			b.settled.Add(jobOnPR{o.pr, o.job}, o.build)
			delete(b.waiting[o.pr], o.job)
		}
		if len(b.waiting[o.pr]) == 0 {
			delete(b.waiting, o.pr)
		}
	}
}
