# Green runs, timeouts, missing results, and runs that give nothing away.

- name: Prow's record outranks a log full of errors
  category: passed
  teardown: failed
  log: |
    Quota 'CPUS' exceeded.
    --- FAIL: TestFlaky (0.00s)
    2026/01/05 11:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
     - The network resource 'projects/p/global/networks/e2e' is already being used by 'projects/p/global/firewalls/k8s-fw-a1'
  files:
    finished.json: '{"timestamp": 1767607200, "passed": true, "result": "SUCCESS"}'

- name: a green log without a record, with the errors of every run
  category: passed
  teardown: ok
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
    ERROR: (gcloud.compute.instances.describe) Could not fetch resource:
    2026/01/05 10:00:10 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
    <4>The connection to the server 192.0.2.7 was refused - did you specify the right host or port?
    Cluster validation succeeded
    2026/01/05 10:10:00 process.go:153: Running: ./hack/ginkgo-e2e.sh
    Jan  5 10:11:00.000: INFO: rc: 1, error: exit status 1
    Jan  5 10:12:00.000: INFO: Failed to pull image "invalid.example.com/none:1": not found, as expected
    SUCCESS! -- 50 Passed | 0 Failed | 0 Pending | 0 Skipped
    2026/01/05 11:00:00 process.go:153: Running: ./cluster/log-dump/log-dump.sh /logs/artifacts
    ERROR: (gcloud.compute.scp) [/usr/bin/scp] exited with return code [1].
    prow@192.0.2.8: Permission denied (publickey).
    2026/01/05 11:01:00 process.go:155: Step './cluster/log-dump/log-dump.sh /logs/artifacts' finished in 1m
    2026/01/05 11:01:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
    2026/01/05 11:05:00 process.go:155: Step './hack/e2e-internal/e2e-down.sh' finished in 4m

- name: a test passes on its second attempt
  category: passed
  flaky: [TestFlaky]
  files:
    artifacts/junit.xml: '<testsuite><testcase name="TestFlaky"><failure>boom</failure></testcase><testcase name="TestFlaky"/></testsuite>'

- name: passing Go tests print panics and refused connections
  category: passed
  log: |
    === RUN   TestRecover
    panic: boom [recovered]
    <5>E0105 10:00:00.000000 1 c.go:1] Get "https://192.0.2.7/api/v1/pods": dial tcp 192.0.2.7:443: i/o timeout
    --- PASS: TestRecover (0.00s)
    PASS
    ok  	example.com/app	0.010s

- name: a step that has not finished is no pass
  category: unknown
  log: |
    SUCCESS! -- 5 Passed | 0 Failed | 0 Pending | 0 Skipped
    2026/01/05 10:10:00 process.go:153: Running: ./hack/ginkgo-e2e.sh --ginkgo.focus=Slow
    Will run 40 of 7000 specs

- name: the job's time limit stops a step that hung
  category: timeout
  summary: The Prow job timeout of 2h fired during e2e-up.sh
  teardown: unfinished
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
    Waiting for group to become stable
    {"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}
    {"component":"entrypoint","level":"error","msg":"Process did not exit before 15s grace period"}

- name: an error that the run got past does not explain a later timeout
  category: timeout
  log: |
    RequestLimitExceeded: Request limit exceeded.
    <50>copying data
    {"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}

- name: the spec that a suite timeout stops is not blamed
  category: timeout
  tests: [Volumes should resize]
  log: |
    • [TIMEDOUT] [12.000 seconds]
    Volumes [It] should resize
    test/e2e/volumes.go:10

      [TIMEDOUT] A suite timeout occurred
      In [It] at: test/e2e/volumes.go:10 @ 01/05/26 11:00:00.0
    ------------------------------
    FAIL! - Suite Timeout Elapsed -- 33 Passed | 1 Failed | 0 Pending | 178 Skipped

- name: a missing log dump is explained
  category: timeout
  missing: ['artifacts/junit*.xml', kube-apiserver.log]
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/ginkgo-e2e.sh
    2026/01/05 12:00:00 process.go:199: Interrupt after 2h0m0s timeout during ./hack/ginkgo-e2e.sh. Will terminate in another 15m
    2026/01/05 12:00:01 process.go:153: Running: ./cluster/log-dump/log-dump.sh /logs/artifacts
    2026/01/05 12:00:02 main.go:328: Something went wrong: encountered 2 errors: [error during ./hack/ginkgo-e2e.sh (interrupted): exit status 1 error during ./cluster/log-dump/log-dump.sh /logs/artifacts (interrupted): exit status 1]
  files:
    finished.json: '{"timestamp": 1767614402, "passed": false, "result": "FAILURE"}'

- name: Sonobuoy's plugin never reports
  category: results-missing
  evidence: timeout waiting for results
  log: |
    + sonobuoy results results.tar.gz
    Plugin: e2e
    Status: failed
    Total: 1

    Failed tests:
    timeout waiting for results
    + EXIT_VALUE=1

- name: a run that failed and left nothing
  category: results-missing
  missing: [build-log.txt]
  files:
    finished.json: '{"timestamp": 1767607200, "passed": false, "result": "FAILURE"}'

- name: an unknown tool's line is ranked above the tail
  category: unknown
  evidence: checksum of shard 4
  log: |
    $ ./frobnicate --all
    frobnicate: FATAL: checksum of shard 4 differs
    <30>removing temporary file
    + EXIT_VALUE=1

- name: an empty log
  category: unknown
  summary: whether it passed or failed
  files:
    build-log.txt: ''

- name: a Ginkgo process exits without reporting
  category: results-missing
  log: |
    [ReportAfterSuite] [FAILED] [0.000 seconds]
    [ReportAfterSuite] JUnit
    test/e2e/report.go:71

      [FAILED] Test Report unavailable because a Ginkgo parallel process disappeared
      In [ReportAfterSuite] at: test/e2e/report.go:71 @ 01/05/26 11:00:00.0
    ------------------------------
    Test Suite Failed

- name: a command that was allowed to fail precedes a passing suite
  category: passed
  log: |
    make: *** [Makefile:3: clean] Error 1
    SUCCESS! -- 5 Passed | 0 Failed | 0 Pending | 0 Skipped

- name: a clonerefs that could not start is the pod's fault
  category: ci-pod
  files:
    podinfo.json: |
      {"pod": {"status": {"phase": "Failed", "initContainerStatuses": [
        {"name": "clonerefs", "state": {"terminated": {"exitCode": 128, "reason": "StartError", "message": "the sandbox is gone"}}}]}}}

- name: a stray symptom does not outrank plank's word on the pod
  category: ci-pod
  log: |
    ssh: connect to host 192.0.2.7 port 22: Connection refused
    Starting tests on "node-1"
  files:
    prowjob.json: '{"status": {"state": "error", "description": "Pod got deleted unexpectedly"}}'
