package history

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// applicationID marks a SQLite file as an index of ours. It spells "scwd".
const applicationID = 0x73637764

// migrations[n] takes an index from version n to version n+1. Entries are only
// ever appended. Times are Unix seconds, with 0 for unknown, and lists are JSON.
var migrations = []string{`
CREATE TABLE runs (
	id           INTEGER PRIMARY KEY,
	job          TEXT NOT NULL,
	build_id     TEXT NOT NULL,
	type         TEXT NOT NULL,
	repo         TEXT NOT NULL COLLATE NOCASE,
	pr           INTEGER NOT NULL,
	author       TEXT NOT NULL,
	head_sha     TEXT NOT NULL,
	base_branch  TEXT NOT NULL,
	base_sha     TEXT NOT NULL,
	started      INTEGER NOT NULL,
	finished     INTEGER NOT NULL,
	result       TEXT NOT NULL,
	hidden       INTEGER NOT NULL,
	url          TEXT NOT NULL,
	queue        TEXT NOT NULL,
	project      TEXT NOT NULL,
	boskos_type  TEXT NOT NULL,
	category     TEXT NOT NULL,
	fingerprint  TEXT NOT NULL,
	failed_tests TEXT NOT NULL,
	tests_known  INTEGER NOT NULL,
	teardown     TEXT NOT NULL,
	leaked       TEXT NOT NULL,
	recorded     INTEGER NOT NULL,
	UNIQUE (job, build_id)
) STRICT;
CREATE INDEX runs_by_job ON runs (job, repo, base_branch, started);
CREATE INDEX green_runs ON runs (job, repo, base_branch, started) WHERE category = 'passed';
CREATE INDEX runs_by_fingerprint ON runs (fingerprint, started) WHERE fingerprint != '';
CREATE INDEX runs_by_job_and_fingerprint ON runs (fingerprint, job, repo, base_branch, started) WHERE fingerprint != '';
CREATE INDEX runs_by_project ON runs (project, started) WHERE project != '';
CREATE INDEX runs_by_boskos_type ON runs (boskos_type, started) WHERE boskos_type != '';
CREATE INDEX runs_by_age ON runs (recorded);

-- What is large and seldom read stays out of runs, which is read by the hundred.
CREATE TABLE details (
	run  INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
	body TEXT NOT NULL
) STRICT;

CREATE TABLE failed_tests (
	run     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
	name    TEXT NOT NULL,
	started INTEGER NOT NULL,
	PRIMARY KEY (run, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX failed_tests_by_name ON failed_tests (name, started);
`}

// migrate brings db to the last version in steps, all at once or not at all.
func migrate(ctx context.Context, db *sql.DB, steps []string) error {
	if version, err := schemaVersion(ctx, db, len(steps)); err != nil || version == len(steps) {
		return err
	}
	if err := enableWAL(ctx, db); err != nil {
		return err
	}
	return transact(ctx, db, func(tx *sql.Tx) error {
		// Another process may have got here first.
		version, err := schemaVersion(ctx, tx, len(steps))
		if err != nil {
			return err
		}
		for ; version < len(steps); version++ {
			if _, err := tx.ExecContext(ctx, steps[version]); err != nil {
				return fmt.Errorf("migrate to version %d: %w", version+1, err)
			}
		}
		_, err = tx.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, version))
		return err
	})
}

// enableWAL lets processes read while one writes. When two ask for it at once,
// SQLite refuses one of them without waiting out its busy timeout.
func enableWAL(ctx context.Context, db *sql.DB) error {
	for attempt := 1; ; attempt++ {
		_, err := db.ExecContext(ctx, "PRAGMA journal_mode = wal")
		if code(err) != sqlite3.SQLITE_BUSY || attempt == 100 {
			return err
		}
		time.Sleep(time.Duration(attempt) * time.Millisecond)
	}
}

type rowQuerier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// schemaVersion returns the version of a database that may be written to. It
// is 0 for an empty one.
func schemaVersion(ctx context.Context, db rowQuerier, newest int) (int, error) {
	var owner, version, objects int
	err := db.QueryRowContext(ctx, `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`).Scan(&owner, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case owner == 0 && objects == 0:
		return 0, nil
	case owner != applicationID:
		return 0, errors.New("it is another program's database")
	case version < 0:
		return 0, fmt.Errorf("%w: its version is %d", errDamaged, version)
	case version > newest:
		return 0, fmt.Errorf("it has version %d, and this scalewarden knows only %d: upgrade, or name another file", version, newest)
	}
	return version, nil
}
