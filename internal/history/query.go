package history

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/scalewarden/scalewarden/internal/diagnose"
	"github.com/scalewarden/scalewarden/internal/ident"
)

// How far Around looks. Each query walks one index and stops at its limit, so
// its cost does not grow with the number of runs.
const (
	// alike bounds each of the other groups: later runs, those with the same
	// fingerprint and those with the same test.
	alike = 20
	// neighbours bounds the runs in the same project or pool.
	neighbours = 100
	// leakReach is how long before a run another may have left something in its way.
	leakReach = 14 * 24 * time.Hour
)

// sameLine selects the runs of one job on one branch of one repository.
const sameLine = `job = :job AND repo = :repo AND base_branch = :branch`

// Around returns the runs that may bear on d: those of its job and branch near
// it in time, others with its fingerprint or its first failed test and, after a
// failure of the infrastructure, the users of its project or pool. It returns
// each run once and never d's own. The caller decides what each one proves,
// and who may see it.
func (x *Index) Around(ctx context.Context, d *diagnose.Diagnosis) ([]diagnose.Record, error) {
	end := d.Run.Finished
	if end.IsZero() {
		end = x.now()
	}
	var test string
	if len(d.FailedTests) > 0 {
		test = d.FailedTests[0].Name
	}
	args := append(lineArgs(d.Run),
		sql.Named("end", timeColumn(end)), sql.Named("reach", timeColumn(end.Add(-leakReach))),
		sql.Named("fingerprint", d.Fingerprint), sql.Named("test", test),
		sql.Named("project", d.Run.Project), sql.Named("type", d.Run.BoskosType))

	ids := func(where, order string, limit int) string {
		return fmt.Sprintf(`SELECT * FROM (SELECT id FROM runs WHERE %s ORDER BY started %s LIMIT %d)`, where, order, limit)
	}
	const sameFailure = `fingerprint = :fingerprint AND fingerprint != ''`
	parts := []string{
		ids(sameLine+` AND started <= :end AND build_id != :build`, "DESC", diagnose.RecentRuns),
		ids(sameLine+` AND started > :end`, "ASC", alike),
		ids(sameLine+` AND `+sameFailure+` AND started <= :end`, "DESC", alike),
		ids(sameFailure, "DESC", alike),
		fmt.Sprintf(`SELECT * FROM (SELECT run FROM failed_tests WHERE name = :test ORDER BY started DESC LIMIT %d)`, alike),
	}
	if d.Category.IsInfrastructure() {
		const recent = ` AND started BETWEEN :reach AND :end`
		parts = append(parts, ids(`project = :project AND project != ''`+recent, "DESC", neighbours))
		if d.Category == diagnose.PoolUnavailable {
			parts = append(parts, ids(`boskos_type = :type AND boskos_type != ''`+recent, "DESC", neighbours))
		}
	}

	where := `WHERE id IN (` + strings.Join(parts, " UNION ALL ") + `) AND NOT (job = :job AND build_id = :build)`
	var records []diagnose.Record
	err := x.use(ctx, "look up related runs", func(db *sql.DB) (err error) {
		records, err = selectRecords(ctx, db, where, args...)
		return err
	})
	return records, err
}

// Green is what is remembered of a run that passed.
type Green struct {
	Run          diagnose.Run
	Artifacts    []string
	Errors       []string
	Measurements []diagnose.Measurement
}

// LastGreen returns the last run of run's job and branch that started before
// it and passed, or nil.
func (x *Index) LastGreen(ctx context.Context, run diagnose.Run) (*Green, error) {
	before := run.Started
	if before.IsZero() {
		before = x.now()
	}
	var green *Green
	err := x.use(ctx, "look up the last green run", func(db *sql.DB) error {
		var r diagnose.Record
		var body string
		err := db.QueryRowContext(ctx, `SELECT `+columns+`, body FROM runs CROSS JOIN details ON run = id
			WHERE `+sameLine+` AND category = 'passed' AND started <= :before AND build_id != :build
			ORDER BY started DESC LIMIT 1`, append(lineArgs(run), sql.Named("before", timeColumn(before)))...,
		).Scan(append(fields(&r), &body)...)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		d, err := parseDetails(body)
		if err != nil {
			return err
		}
		green = &Green{Run: r.Run, Artifacts: d.Artifacts, Errors: d.Errors, Measurements: d.Measurements}
		return nil
	})
	return green, err
}

// Measurements returns the figures of one run, of which there may be none.
func (x *Index) Measurements(ctx context.Context, run diagnose.Run) ([]diagnose.Measurement, error) {
	var d details
	err := x.use(ctx, "look up a run's measurements", func(db *sql.DB) error {
		var body string
		err := db.QueryRowContext(ctx, `SELECT body FROM runs CROSS JOIN details ON run = id WHERE job = ? AND build_id = ?`,
			run.Job, run.BuildID).Scan(&body)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		d, err = parseDetails(body)
		return err
	})
	return d.Measurements, err
}

func parseDetails(body string) (d details, err error) {
	if err := json.Unmarshal([]byte(body), &d); err != nil {
		return details{}, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return d, nil
}

// Lookup returns the record of one run, or nil.
func (x *Index) Lookup(ctx context.Context, job string, build ident.BuildID) (*diagnose.Record, error) {
	var records []diagnose.Record
	err := x.use(ctx, "look up a run", func(db *sql.DB) (err error) {
		records, err = selectRecords(ctx, db, `WHERE job = ? AND build_id = ?`, job, build)
		return err
	})
	if len(records) == 0 {
		return nil, err
	}
	return &records[0], nil
}

// Len returns the number of runs.
func (x *Index) Len(ctx context.Context) (n int, err error) {
	err = x.use(ctx, "count runs", func(db *sql.DB) error {
		return db.QueryRowContext(ctx, `SELECT count(*) FROM runs`).Scan(&n)
	})
	return n, err
}

func lineArgs(run diagnose.Run) []any {
	return []any{
		sql.Named("job", run.Job), sql.Named("build", run.BuildID),
		sql.Named("repo", repoColumn(run.Repo)), sql.Named("branch", run.BaseBranch),
	}
}

func selectRecords(ctx context.Context, db *sql.DB, where string, args ...any) ([]diagnose.Record, error) {
	rows, err := db.QueryContext(ctx, `SELECT `+columns+` FROM runs `+where, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var (
		records []diagnose.Record
		r       diagnose.Record
		into    = fields(&r)
	)
	for rows.Next() {
		r = diagnose.Record{}
		if err := rows.Scan(into...); err != nil {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			return nil, fmt.Errorf("%w: %w", errDamaged, err)
		}
		records = append(records, r)
	}
	return records, rows.Err()
}
