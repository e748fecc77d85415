package prow

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/resourceversion"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// cache holds the jobs. It is no informer, because it also takes the answers to
// the bot's own writes: the next decision must not wait for their watch events.
type cache struct {
	synced   chan struct{}
	syncOnce sync.Once
	current  atomic.Bool

	// writing is held while a change is applied and announced, so that
	// subscribers hear of changes in order and may read the cache.
	writing     sync.Mutex
	subscribers []func(before, after *Job)
	// ahead names the jobs whose cached version the watch has yet to deliver.
	ahead map[string]bool

	mu       sync.RWMutex
	jobs     map[string]*Job
	byThread index[ident.Thread]
	byMember index[string]
}

type index[K comparable] map[K]map[string]*Job

func (x index[K]) add(key K, j *Job) {
	if x[key] == nil {
		x[key] = map[string]*Job{}
	}
	x[key][j.Name] = j
}

func (x index[K]) remove(key K, j *Job) {
	if delete(x[key], j.Name); len(x[key]) == 0 {
		delete(x, key)
	}
}

// folded is a thread's key: GitHub ignores the case of a repository's name.
func folded(t ident.Thread) ident.Thread {
	t.Repo = ident.Repo{Org: strings.ToLower(t.Repo.Org), Name: strings.ToLower(t.Repo.Name)}
	return t
}

func newCache() *cache {
	return &cache{
		synced: make(chan struct{}), ahead: map[string]bool{},
		jobs: map[string]*Job{}, byThread: index[ident.Thread]{}, byMember: index[string]{},
	}
}

// Subscribe calls changed for every job in the cache, and from then on for each
// change. before is nil for a new job, and after for a deleted one. changed may
// read the cache, but must neither block nor write.
func (c *cache) Subscribe(changed func(before, after *Job)) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.subscribers = append(c.subscribers, changed)
	for _, j := range c.Jobs() {
		changed(nil, j)
	}
}

// Synced reports whether the first list has arrived. Until then, the cache's
// answers mean nothing.
func (c *cache) Synced() bool {
	select {
	case <-c.synced:
		return true
	default:
		return false
	}
}

// Current reports whether the cache is following the API server. While it is
// not, it still answers, but may lack any change.
func (c *cache) Current() bool { return c.current.Load() }

// WaitForSync returns once the first list has arrived, or with ctx's error.
func (c *cache) WaitForSync(ctx context.Context) error {
	select {
	case <-c.synced:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Job returns the ProwJob of a name, or nil.
func (c *cache) Job(name string) *Job {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.jobs[name]
}

// Jobs returns every job, in no order.
func (c *cache) Jobs() []*Job {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Collect(maps.Values(c.jobs))
}

// JobsOf returns the presubmits of a pull request, by name.
func (c *cache) JobsOf(pr ident.Thread) []*Job {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.SortedFunc(maps.Values(c.byThread[folded(pr)]), func(a, b *Job) int { return strings.Compare(a.Name, b.Name) })
}

// Users returns the jobs that use a pool, in no order. It costs one match for
// each kind of job, however many runs there are.
func (c *cache) Users(p config.Pool) []*Job {
	c.mu.RLock()
	defer c.mu.RUnlock()
	var users []*Job
	for _, alike := range c.byMember {
		for _, sample := range alike {
			if sample.Member().Uses(p) {
				users = slices.AppendSeq(slices.Grow(users, len(alike)), maps.Values(alike))
			}
			break
		}
	}
	return users
}

// advance stores a version that the API server returned, unless the watch has
// been faster. It returns that version.
func (c *cache) advance(pj *prowapi.ProwJob) *Job {
	j := NewJob(pj)
	c.writing.Lock()
	defer c.writing.Unlock()
	if cached := c.Job(j.Name); cached != nil && newer(j, cached) {
		c.ahead[j.Name] = true
		c.announce(c.swap(j.Name, j), j)
	}
	return j
}

func (c *cache) remove(name string) {
	c.writing.Lock()
	defer c.writing.Unlock()
	delete(c.ahead, name)
	c.announce(c.swap(name, nil), nil)
}

// latest returns the version to keep when the watch delivers j.
func (c *cache) latest(j *Job) *Job {
	cached := c.Job(j.Name)
	if c.ahead[j.Name] && newer(cached, j) {
		return cached
	}
	delete(c.ahead, j.Name)
	if cached != nil && cached.ResourceVersion == j.ResourceVersion {
		return cached
	}
	return j
}

func newer(a, b *Job) bool {
	order, err := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion)
	return err == nil && order > 0
}

// swap replaces or, with nil, deletes a job. It returns the previous version.
func (c *cache) swap(name string, j *Job) *Job {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.swapLocked(name, j)
}

func (c *cache) swapLocked(name string, j *Job) *Job {
	before := c.jobs[name]
	if before != nil {
		delete(c.jobs, name)
		c.byThread.remove(folded(before.Thread()), before)
		c.byMember.remove(before.Member().key(), before)
	}
	if j != nil {
		c.jobs[name] = j
		c.byMember.add(j.Member().key(), j)
		if thread := j.Thread(); !thread.IsZero() {
			c.byThread.add(folded(thread), j)
		}
	}
	return before
}

func (c *cache) announce(before, after *Job) {
	if before == after {
		return
	}
	for _, changed := range c.subscribers {
		changed(before, after)
	}
}

// sink is the cache as the watch sees it.
type sink cache

func (s *sink) Lost() { s.current.Store(false) }

func (s *sink) Put(j *Job) {
	c := (*cache)(s)
	c.writing.Lock()
	defer c.writing.Unlock()
	j = c.latest(j)
	c.announce(c.swap(j.Name, j), j)
}

func (s *sink) Delete(name string) { (*cache)(s).remove(name) }

// Replace swaps every job at once, so that no reader sees half a list.
func (s *sink) Replace(all []*Job) {
	c := (*cache)(s)
	c.writing.Lock()
	defer c.writing.Unlock()
	after := make(map[string]*Job, len(all))
	for _, j := range c.Jobs() {
		after[j.Name] = nil
	}
	for _, j := range all {
		after[j.Name] = c.latest(j)
	}
	maps.DeleteFunc(c.ahead, func(name string, _ bool) bool { return after[name] == nil })

	before := make(map[string]*Job, len(after))
	c.mu.Lock()
	for name, j := range after {
		before[name] = c.swapLocked(name, j)
	}
	c.mu.Unlock()
	c.current.Store(true)
	c.syncOnce.Do(func() { close(c.synced) })
	for _, name := range slices.Sorted(maps.Keys(after)) {
		c.announce(before[name], after[name])
	}
}
