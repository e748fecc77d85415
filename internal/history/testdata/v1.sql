-- An index as version 1 wrote it. Later versions must migrate it; do not edit it.
PRAGMA application_id = 1935898468;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE details (
	run  INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
	body TEXT NOT NULL
) STRICT;
INSERT INTO "details" VALUES(1,'{"artifacts":["artifacts/junit.xml","build-log.txt"],"errors":["key"],"measurements":[{"name":"LIST pods","value":1.5,"unit":"s"}]}');
INSERT INTO "details" VALUES(2,'{}');
CREATE TABLE failed_tests (
	run     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
	name    TEXT NOT NULL,
	started INTEGER NOT NULL,
	PRIMARY KEY (run, name)
) STRICT, WITHOUT ROWID;
INSERT INTO "failed_tests" VALUES(2,'TestA',1583028000);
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
INSERT INTO "runs" VALUES(1,'pull-scale','1','presubmit','example/project',12,'author-a','aaaaaaa','main','bbbbbbb',1583024400,1583026200,'success',1,'https://prow.example.com/view/gs/logs/1','scale','scale-1','scale-project','passed','','',1,'failed','["disk-1"]',1798213828);
INSERT INTO "runs" VALUES(2,'pull-scale','2','','example/project',0,'','','main','',1583028000,1583029800,'failure',0,'','','','','test-failure','f','["TestA"]',1,'','',1798213828);
CREATE INDEX runs_by_job ON runs (job, repo, base_branch, started);
CREATE INDEX green_runs ON runs (job, repo, base_branch, started) WHERE category = 'passed';
CREATE INDEX runs_by_fingerprint ON runs (fingerprint, started) WHERE fingerprint != '';
CREATE INDEX runs_by_job_and_fingerprint ON runs (fingerprint, job, repo, base_branch, started) WHERE fingerprint != '';
CREATE INDEX runs_by_project ON runs (project, started) WHERE project != '';
CREATE INDEX runs_by_boskos_type ON runs (boskos_type, started) WHERE boskos_type != '';
CREATE INDEX runs_by_age ON runs (recorded);
CREATE INDEX failed_tests_by_name ON failed_tests (name, started);
COMMIT;
