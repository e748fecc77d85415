package ledger

import (
	"cmp"
	"slices"
	"time"

	"github.com/scalewarden/scalewarden/internal/ident"
)

// Topic is what a section is about.
type Topic string

// The topics. Doomed, Queue and Contention are notices: they speak of a run
// that has not ended, so its Result takes their place.
const (
	Result     Topic = "result"
	Doomed     Topic = "doomed"
	Queue      Topic = "queue"
	Contention Topic = "contention"
	Config     Topic = "config"
)

// topicOrder is the order of sections in the comment, most important first.
var topicOrder = []Topic{Result, Doomed, Queue, Contention, Config}

// An Entry is one statement about one run of a job. It replaces an earlier
// entry with the same Topic, Job and Run. Among different runs the newest
// counts, whichever arrived first. Its JSON is the stored form of a marker.
type Entry struct {
	Topic Topic  `json:"topic"`
	Job   string `json:"job,omitempty"`
	// Run tells the runs of Job apart. For a Result it is the build ID, which
	// also orders them. For a notice it is any name, such as the ProwJob's.
	Run string `json:"run,omitempty"`
	// Requested is when the run was asked for: the creation of its ProwJob, or
	// of the comment that started it. It orders notices, and a Result removes
	// those that were requested up to the same second.
	Requested time.Time `json:"requested,omitzero"`
	// SHA is the commit under test. It stands for the push.
	SHA string `json:"sha,omitempty"`
	// Closed withdraws a notice. A closed Result is a pass: its Body, one
	// line, appears only to mark an earlier failure as resolved.
	Closed bool `json:"closed,omitempty"`
	// Alert asks that the PR's readers be notified. That happens once for each
	// push and topic, by posting the comment anew.
	Alert bool `json:"alert,omitempty"`
	// Digest, if set, sums up what matters in Body. While it is unchanged the
	// section keeps its text, so a clock in the text causes no edits.
	Digest string `json:"digest,omitempty"`
	// FollowUp drops the entry unless the comment shows its topic and job.
	FollowUp bool `json:"-"`
	// Body is Markdown in which all foreign text is already inert. When room is
	// short, everything from its first line that starts with <details is cut.
	Body string `json:"-"`
}

// A record is an entry as the comment holds it.
type record struct {
	Entry
	Cut cut `json:"cut,omitempty"`
}

func newRecord(e Entry) record {
	e.Requested = e.Requested.Truncate(time.Second).UTC()
	e.Body = clean(e.Body)
	e.FollowUp = false
	return record{Entry: e}
}

func (r record) sameSection(other record) bool { return r.Topic == other.Topic && r.Job == other.Job }

func (r record) sameRun(other record) bool { return r.sameSection(other) && r.Run == other.Run }

func (r record) sameState(other record) bool {
	return r.sameRun(other) && r.Closed == other.Closed && r.Digest == other.Digest
}

func (r record) isNotice() bool { return r.Topic != Result && r.Topic != Config }

// compareAge orders the runs of one section, oldest first. Notices can tie.
func (r record) compareAge(other record) int {
	if r.Topic == Result {
		return ident.BuildID(r.Run).Compare(ident.BuildID(other.Run))
	}
	return r.Requested.Compare(other.Requested)
}

// supersedes reports whether r makes other obsolete for good.
func (r record) supersedes(other record) bool {
	switch {
	case r.Job != other.Job:
		return false
	case r.Topic == Result && other.isNotice():
		return !other.Requested.After(r.Requested)
	case r.Topic == Result && r.Closed && !other.Closed:
		return false // A pass keeps the last failure, to show what it resolved.
	}
	return r.Topic == other.Topic && r.compareAge(other) > 0
}

// A book is all that is known about one thread. It is a set from which only
// superseded records are removed, and that is why the order of arrival does
// not matter. Books are values: methods return a new one.
type book []record

// with adds records. Each replaces what the book has on the same run.
func (b book) with(records ...record) book {
	all := slices.Clone(b)
	for _, r := range records {
		switch i := slices.IndexFunc(all, r.sameRun); {
		case i < 0:
			all = append(all, r)
		case r.Cut <= all[i].Cut || !r.sameState(all[i]):
			// A shortened copy never replaces the full text.
			all[i] = r
		}
	}
	var kept book
	for _, r := range all {
		if !slices.ContainsFunc(all, func(newer record) bool { return newer.supersedes(r) }) {
			kept = append(kept, r)
		}
	}
	slices.SortFunc(kept, func(x, y record) int {
		return cmp.Or(
			cmp.Compare(slices.Index(topicOrder, x.Topic), slices.Index(topicOrder, y.Topic)),
			cmp.Compare(x.Job, y.Job), x.compareAge(y), cmp.Compare(x.Run, y.Run))
	})
	return kept
}

// without drops the records that other holds in the same state. Only an edit by
// hand can have made their texts differ, and what that has removed must stay out.
func (b book) without(other book) book {
	return slices.DeleteFunc(slices.Clone(b), func(r record) bool {
		return slices.ContainsFunc(other, func(o record) bool { return o.sameState(r) && o.Cut == r.Cut })
	})
}

// apply adds a caller's entries.
func (b book) apply(entries []Entry) book {
	var records []record
	for _, e := range entries {
		r := newRecord(e)
		shown := slices.ContainsFunc(b, func(old record) bool { return old.sameSection(r) && !old.Closed })
		unchanged := e.Digest != "" && slices.ContainsFunc(b, r.sameState)
		if !unchanged && (shown || !e.FollowUp) {
			records = append(records, r)
		}
	}
	return b.with(records...)
}

// A section is what the comment shows on one topic and job.
type section struct {
	record
	// resolvedBy is the pass that came after a failure.
	resolvedBy *record
}

// sections returns what there is to show, most important first.
func (b book) sections() []section {
	var open, resolved []section
	for i, r := range b {
		later := b[i+1:]
		if r.Closed || slices.ContainsFunc(later, func(tie record) bool { return tie.sameSection(r) && !tie.Closed }) {
			continue
		}
		if pass := slices.IndexFunc(later, r.sameSection); r.Topic == Result && pass >= 0 {
			resolved = append(resolved, section{record: r, resolvedBy: new(later[pass])})
		} else {
			open = append(open, section{record: r})
		}
	}
	return append(open, resolved...)
}

// alerts reports whether sections hold an alert for a push and topic of which
// the published book has not told anyone.
func alerts(sections []section, published book) bool {
	return slices.ContainsFunc(sections, func(s section) bool {
		return s.Alert && s.resolvedBy == nil && !slices.ContainsFunc(published, func(old record) bool {
			return old.Alert && old.Topic == s.Topic && old.SHA == s.SHA
		})
	})
}
