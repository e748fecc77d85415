package admission

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/scalewarden/scalewarden/config"
	"github.com/scalewarden/scalewarden/internal/ident"
	"github.com/scalewarden/scalewarden/internal/ledger"
	"github.com/scalewarden/scalewarden/internal/pool"
	"github.com/scalewarden/scalewarden/internal/prow"
)

// lookBack is how long after a job's end a restarted bot still settles its notice.
const lookBack = 24 * time.Hour

// A notice is what a pull request should be told about one ProwJob.
type notice struct {
	ledger.Entry
	// template names the text. A closed entry has none.
	template string
	data     noticeData
	// board is set if the text shows the pool.
	board *board
}

type noticeData struct {
	Job      *prow.Job
	Pool     config.Pool
	PoolURL  string
	Wait     pool.Wait
	NotGreen []string
	View     pool.View
}

// Others returns the pool's holders, less the job itself.
func (d noticeData) Others() []pool.Entry {
	return slices.DeleteFunc(slices.Clone(d.View.Holders), func(e pool.Entry) bool { return e.ID == d.Job.Name })
}

// enqueueNotices finds the pull requests for which a new decision is news.
func (c *Controller) enqueueNotices(b *board) {
	for _, w := range b.plan.Waiting {
		if w.Job.PR != 0 && c.toldOf(w.Job.ID) != c.waitDigest(b, w) {
			enqueue(c.notices, w.Job.Thread())
		}
	}
	for _, j := range b.contended() {
		if j.PR != 0 && c.toldOf(j.ID) == "" {
			enqueue(c.notices, j.Thread())
		}
	}
}

func (c *Controller) toldOf(job string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.told[job]
}

// mayHaveTold reports whether a pull request may show a notice about a job that
// is no longer held. It is false for one that found its pool free, so that such
// a job costs no call.
func (c *Controller) mayHaveTold(j *prow.Job) bool {
	_, neverReleased := c.holdQueueOf(j)
	switch {
	case c.toldOf(j.Name) != "":
		return true
	case j.Complete() && c.opts.Now().Sub(j.Ended()) > lookBack:
		return false
	case j.Marks.Release != nil:
		return j.Marks.Release.Waited
	default:
		return neverReleased
	}
}

// waitDigest sums up what a wait's comment is edited for. Far down the line that
// is only the band, so a queue that moves up edits few comments.
func (c *Controller) waitDigest(b *board, w pool.Wait) string {
	h := sha256.New()
	fmt.Fprintln(h, band(w.Place))
	if w.Place <= exactPlaces {
		fmt.Fprintln(h, w.Reason, c.checkOf(w.Job.ID).notGreen, w.Start.Latest.Truncate(time.Hour).Unix())
	}
	if w.Place > 0 && w.Place <= exactPlaces {
		for _, j := range b.plan.Holders {
			fmt.Fprintln(h, j.ID, j.Phase == pool.TearingDown)
		}
		if pause := b.snapshot.Pause; pause != nil {
			fmt.Fprintln(h, pause.Reason)
		}
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:6])
}

// tell brings a pull request's comment up to date with all of its guarded jobs.
func (c *Controller) tell(ctx context.Context, pr ident.Thread) error {
	if _, served := c.opts.Config().Served(pr.Repo); !served {
		return nil
	}
	runs := map[string][]*prow.Job{}
	for _, j := range c.opts.Cluster.JobsOf(pr) {
		if j.Spec.Report {
			runs[j.Spec.Job] = append(runs[j.Spec.Job], j)
		}
	}
	var entries []ledger.Entry
	for _, name := range slices.Sorted(maps.Keys(runs)) {
		for _, n := range c.noticesOf(runs[name]) {
			if n.Digest == c.toldOf(n.Run) {
				continue
			}
			if err := c.write(ctx, &n); err != nil {
				return err
			}
			entries = append(entries, n.Entry)
		}
	}
	deleted := c.deletedOf(pr)
	for _, j := range deleted {
		entries = append(entries, c.newNotice(j, config.Pool{}, "").Entry)
	}
	if len(entries) == 0 {
		return nil
	}
	// An update that fails may have been made, and must be followed up all the same.
	c.setTold(entries, func(ledger.Entry) string { return "unsure" })
	if err := c.opts.Ledger.Update(ctx, pr, entries...); err != nil {
		return fmt.Errorf("tell %s about its held jobs: %w", pr, err)
	}
	c.setTold(entries, func(e ledger.Entry) string { return e.Digest })
	c.withdrawn(deleted)
	if slices.ContainsFunc(entries, func(e ledger.Entry) bool { return !e.Closed }) {
		// What changed during the update was compared with what was told before it.
		enqueue(c.notices, pr)
	}
	return nil
}

// withdraw has the notice removed of a job that was deleted before it ended.
func (c *Controller) withdraw(j *prow.Job) {
	if _, served := c.opts.Config().Served(j.Repo()); !served || !j.Spec.Report || j.Thread().IsZero() {
		return
	}
	c.mu.Lock()
	c.deleted[j.Name] = j
	c.mu.Unlock()
	enqueue(c.notices, j.Thread())
}

func (c *Controller) deletedOf(pr ident.Thread) []*prow.Job {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(c.deleted)), func(j *prow.Job) bool { return j.Thread() != pr })
}

func (c *Controller) withdrawn(jobs []*prow.Job) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, j := range jobs {
		delete(c.deleted, j.Name)
		delete(c.told, j.Name)
	}
}

func (c *Controller) setTold(entries []ledger.Entry, digest func(ledger.Entry) string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, e := range entries {
		c.told[e.Run] = digest(e)
	}
}

func (c *Controller) write(ctx context.Context, n *notice) (err error) {
	if n.board != nil {
		if n.data.View, err = c.viewFor(ctx, n.board, n.data.Job.Repo()); err != nil {
			return err
		}
	}
	if n.template != "" {
		n.Body, err = render(n.template, n.data)
	}
	return err
}

// noticesOf returns what to say about the runs of one job: all about the newest,
// and a withdrawal for each of the others.
func (c *Controller) noticesOf(runs []*prow.Job) []notice {
	slices.SortFunc(runs, func(a, b *prow.Job) int {
		if a.Active() != b.Active() {
			if a.Active() {
				return -1
			}
			return 1
		}
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(b.Name, a.Name))
	})
	var notices []notice
	if p, held := c.heldIn(runs[0]); held {
		n, decided := c.waitNotice(runs[0], p)
		if !decided {
			return nil // Withdrawing the others now would delete the comment.
		}
		notices = append(notices, n)
	} else if n, ok := c.noticeOf(runs[0]); ok {
		notices = append(notices, n)
	}
	for _, j := range runs[1:] {
		if c.mayHaveTold(j) {
			notices = append(notices, c.newNotice(j, config.Pool{}, ""))
		}
	}
	return notices
}

// newNotice returns a notice that only replaces an earlier one. Without a
// template, it withdraws that.
func (c *Controller) newNotice(j *prow.Job, p config.Pool, template string) notice {
	return notice{
		Entry: ledger.Entry{
			Topic: ledger.Queue, Job: j.Spec.Job, Run: j.Name, Requested: j.CreationTimestamp.Time, SHA: j.Pull().SHA,
			Closed: template == "", Digest: cmp.Or(template, "closed"), FollowUp: true,
		},
		template: template,
		data:     noticeData{Job: j, Pool: p, PoolURL: c.opts.Config().PoolURL(p.Name)},
	}
}

func (c *Controller) waitNotice(j *prow.Job, p config.Pool) (notice, bool) {
	b := c.boardOf(p.Name)
	w, ok := b.wait(j.Name)
	if !ok || b.snapshot.Fault == pool.ClusterDown || !c.gatesKnown(p, w) {
		return notice{}, false
	}
	n := c.newNotice(j, p, "waiting")
	n.Digest, n.FollowUp, n.board = c.waitDigest(b, w), false, b
	n.data.Wait, n.data.NotGreen = w, c.checkOf(j.Name).notGreen
	return n, true
}

// noticeOf returns what to say about a job that is not held, if anything.
func (c *Controller) noticeOf(j *prow.Job) (notice, bool) {
	p, ok := j.Member().Pool(c.opts.Config())
	if !ok {
		return notice{}, false
	}
	b := c.boardOf(p.Name)
	contended := b != nil && slices.ContainsFunc(b.contended(), func(other pool.Job) bool { return other.ID == j.Name })
	if j.Active() && contended {
		n := c.newNotice(j, p, "contended")
		n.FollowUp, n.board = false, b
		return n, true
	}
	if !c.mayHaveTold(j) {
		return notice{}, false
	}

	var cause prow.Cause
	if j.Marks.Abort != nil {
		cause = j.Marks.Abort.Cause
	}
	neverRan := j.Status.State == prowapi.AbortedState && j.Started().IsZero()
	switch {
	case released(j) && c.toldOf(j.Name) != "contended":
		return c.newNotice(j, p, "released"), true
	case j.Active() && c.toldOf(j.Name) == "contended":
		return notice{}, false // The warning stays for as long as the job runs.
	case neverRan && cause == prow.Expired:
		n := c.newNotice(j, p, "expired")
		n.FollowUp, n.Alert = false, true
		return n, true
	case neverRan && (cause == prow.Pushed || j.Status.Description == prow.AbortedByTrigger):
		return c.newNotice(j, p, "lost"), true
	default:
		return c.newNotice(j, p, ""), true
	}
}
