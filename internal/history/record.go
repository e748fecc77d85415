package history

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// The most that is kept of one run, so that no run can fill the disk.
const (
	maxTests     = 50
	maxLeaked    = 50
	maxArtifacts = 500
)

// ErrAnonymous is the error for a run that cannot be told from others.
var ErrAnonymous = errors.New("nothing names its job and build ID: give a run's link or its whole folder, with prowjob.json")

// details is the stored form of the details table's body. Keys may be added, but never renamed.
type details struct {
	Artifacts    []string               `json:"artifacts,omitempty"`
	Errors       []string               `json:"errors,omitempty"`
	Measurements []diagnose.Measurement `json:"measurements,omitempty"`
}

// columns are the columns of runs that make up a Record, in the order of fields.
const columns = `job, build_id, type, repo, pr, author, head_sha, base_branch, base_sha, started, finished, result,
	hidden, url, queue, project, boskos_type, category, fingerprint, failed_tests, tests_known, teardown, leaked`

// fields returns pointers into r that serve both to write a row and to read one.
func fields(r *diagnose.Record) []any {
	return []any{
		&r.Job, &r.BuildID, &r.Type, (*repoColumn)(&r.Repo), &r.PR, &r.Author, &r.HeadSHA, &r.BaseBranch, &r.BaseSHA,
		(*timeColumn)(&r.Started), (*timeColumn)(&r.Finished), &r.Result,
		&r.Hidden, &r.URL, &r.Queue, &r.Project, &r.BoskosType, &r.Category, &r.Fingerprint,
		(*listColumn)(&r.FailedTests), &r.TestsKnown, &r.Teardown, (*listColumn)(&r.Leaked),
	}
}

// Record remembers runs, all of them or none, in place of what was known of
// them. A run that has not finished is kept only as a user of its project.
func (x *Index) Record(ctx context.Context, runs ...*diagnose.Diagnosis) error {
	for _, d := range runs {
		if d.Run.Job == "" || d.Run.BuildID == "" {
			return fmt.Errorf("record a run: %w", ErrAnonymous)
		}
	}
	return x.use(ctx, "record a run", func(db *sql.DB) error {
		return transact(ctx, db, func(tx *sql.Tx) error {
			for _, d := range runs {
				if err := x.insert(ctx, tx, d); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (x *Index) insert(ctx context.Context, tx *sql.Tx, d *diagnose.Diagnosis) error {
	r := recordOf(d)
	// Only some callers can know that a run is hidden, so no other may undo that.
	err := tx.QueryRowContext(ctx, `SELECT ? OR EXISTS (SELECT * FROM runs WHERE job = ? AND build_id = ? AND hidden)`,
		r.Hidden, r.Job, r.BuildID).Scan(&r.Hidden)
	if err != nil {
		return err
	}
	// A slow reading of a run in progress must not undo the record of its end.
	_, err = tx.ExecContext(ctx, `DELETE FROM runs WHERE job = ? AND build_id = ? AND (category = '' OR ? != '')`,
		r.Job, r.BuildID, r.Category)
	if err != nil {
		return err
	}
	values := append(fields(&r), x.now().Unix())
	var id int64
	err = tx.QueryRowContext(ctx, `INSERT INTO runs (`+columns+`, recorded) VALUES (?`+strings.Repeat(", ?", len(values)-1)+`)
		ON CONFLICT DO NOTHING RETURNING id`, values...).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	body, err := json.Marshal(details{Artifacts: shallowest(d.Artifacts), Errors: d.Errors, Measurements: d.Measurements})
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO details VALUES (?, ?)`, id, string(body)); err != nil || len(r.FailedTests) == 0 {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO failed_tests SELECT ?, value, ? FROM json_each(?)`,
		id, timeColumn(r.Started), listColumn(r.FailedTests))
	return err
}

func recordOf(d *diagnose.Diagnosis) diagnose.Record {
	r := diagnose.Record{Run: d.Run}
	if d.Run.InProgress() {
		return r
	}
	r.Category, r.Fingerprint = d.Category, d.Fingerprint
	r.Teardown, r.Leaked = d.Teardown.Result, d.Teardown.Leaked[:min(len(d.Teardown.Leaked), maxLeaked)]
	for _, test := range d.FailedTests[:min(len(d.FailedTests), maxTests)] {
		r.FailedTests = append(r.FailedTests, test.Name)
	}
	switch d.Category {
	case diagnose.Passed, diagnose.TeardownFailed, diagnose.TestFailure, diagnose.SLOViolation:
		// In any other run, tests fail or go unrun for reasons that are not theirs.
		r.TestsKnown = len(d.FailedTests) <= maxTests && d.OmittedTests == 0
	}
	return r
}

// shallowest cuts a list of files to size. What goes first is the depth of
// per-node folders, where one file is like the next.
func shallowest(files []string) []string {
	if len(files) <= maxArtifacts {
		return files
	}
	byDepth := func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) }
	files = slices.SortedStableFunc(slices.Values(files), byDepth)[:maxArtifacts]
	slices.Sort(files)
	return files
}

// Prune forgets the runs that were recorded longer ago than retention, and
// returns their number. It goes by the time of recording, so that an old run
// that someone has just indexed stays.
func (x *Index) Prune(ctx context.Context, retention time.Duration) (int64, error) {
	// Small steps let other calls in between, and need little room on a full disk.
	const step = 500
	cutoff := x.now().Add(-retention).Unix()
	for total := int64(0); ; {
		var n int64
		err := x.use(ctx, "drop old runs", func(db *sql.DB) error {
			result, err := db.ExecContext(ctx, `DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE recorded < ? LIMIT ?)`, cutoff, step)
			if err == nil {
				n, err = result.RowsAffected()
			}
			return err
		})
		if total += n; err != nil || n < step {
			return total, err
		}
	}
}

type timeColumn time.Time

func (c timeColumn) Value() (driver.Value, error) {
	if time.Time(c).IsZero() {
		return int64(0), nil
	}
	return time.Time(c).Unix(), nil
}

func (c *timeColumn) Scan(src any) error {
	seconds, ok := src.(int64)
	if !ok {
		return fmt.Errorf("%v is not a time", src)
	}
	if seconds != 0 {
		*c = timeColumn(time.Unix(seconds, 0).UTC())
	}
	return nil
}

type repoColumn ident.Repo

func (c repoColumn) Value() (driver.Value, error) { return ident.Repo(c).String(), nil }

func (c *repoColumn) Scan(src any) error {
	text, _ := src.(string)
	// A Gerrit project's organization has slashes in it, so this is no ident.ParseRepo.
	if i := strings.LastIndexByte(text, '/'); i >= 0 {
		c.Org, c.Name = text[:i], text[i+1:]
	}
	return nil
}

type listColumn []string

func (c listColumn) Value() (driver.Value, error) {
	if len(c) == 0 {
		return "", nil
	}
	data, err := json.Marshal([]string(c))
	return string(data), err
}

func (c *listColumn) Scan(src any) error {
	text, _ := src.(string)
	if text == "" {
		return nil
	}
	return json.Unmarshal([]byte(text), (*[]string)(c))
}
