# Runs that the code failed, most of them dressed up as the infrastructure's fault.

- name: a test expects a quota error and gets none
  category: test-failure
  retest: false
  log: |
    --- FAIL: TestRetryOnQuota (0.00s)
        retry_test.go:40: got <nil>, want googleapi: Error 403: Quota 'CPUS' exceeded
    FAIL
    FAIL	example.com/app/cloud	0.010s

- name: a passing test logs a cloud error before another fails
  category: test-failure
  tests: [TestParse]
  log: |
    === RUN   TestBackoff
    W0105 10:00:00.000000 1 aws.go:10] RequestLimitExceeded: Request limit exceeded.
    --- PASS: TestBackoff (0.10s)
    === RUN   TestParse
        parse_test.go:12: unexpected end of input
    --- FAIL: TestParse (0.00s)
    FAIL	example.com/app/cloud	0.110s

- name: a unit test's fake cloud fails as told
  category: test-failure
  log: |
    === RUN   TestCreateDisk
    E0105 10:00:00.000000 1 disk.go:10] googleapi: Error 403: Quota 'SSD_TOTAL_GB' exceeded., quotaExceeded
        disk_test.go:33: expected 3 attempts, got 1
    --- FAIL: TestCreateDisk (0.00s)
    FAIL	example.com/app/cloud	0.110s

- name: a retried download precedes a compile error
  category: build
  summary: 'pkg/a.go does not compile: undefined: Foo'
  log: |
    go: example.com/lib@v1.2.3: Get "https://proxy.example.com/example.com/lib/@v/v1.2.3.mod": net/http: TLS handshake timeout
    retrying
    # example.com/app/pkg
    pkg/a.go:12:3: undefined: Foo
    make: *** [Makefile:8: build] Error 2

- name: a compile error that no signature words
  category: build
  evidence: invalid recursive type
  log: |
    + make build
    go build ./...
    # example.com/app/pkg
    pkg/a.go:12:6: invalid recursive type Node
    make: *** [Makefile:8: build] Error 1

- name: a test package does not compile
  category: build
  evidence: 'undefined: helper'
  log: |
    # example.com/app/pkg [example.com/app/pkg.test]
    pkg/a_test.go:9:2: undefined: helper
    ok  	example.com/app/other	0.010s
    FAIL	example.com/app/pkg [build failed]
    FAIL

- name: a linter objects
  category: build
  summary: errcheck
  log: |
    level=warning msg="[runner] deprecated linter"
    pkg/a.go:40:2: Error return value of `f.Close` is not checked (errcheck)
    make: *** [Makefile:30: lint] Error 1

- name: a check that passed after a retry does not excuse the next
  category: build
  summary: verify-gofmt.sh
  evidence: pkg/a.go
  log: |
    Verifying verify-deps.sh
    fatal: unable to access 'https://example.com/lib/': The requested URL returned error: 502
    SUCCESS  verify-deps.sh	80s
    Verifying verify-gofmt.sh
    diff -u pkg/a.go.orig pkg/a.go
    Run ./hack/update-gofmt.sh
    FAILED   verify-gofmt.sh	4s
    make: *** [Makefile:30: verify] Error 1

- name: a webhook refuses connections
  category: test-failure
  log: |
    • [FAILED] [60.000 seconds]
    Hooks [It] should deny
    test/e2e/hooks.go:10

      Timeline >>
    <12>  Jan  5 10:00:00.000: INFO: failed calling webhook "v.example.com": Post "https://hook.ns.svc:443/api/validate": dial tcp 10.96.0.9:443: connect: connection refused
      << Timeline

      [FAILED] timed out waiting for the webhook
      In [It] at: test/e2e/hooks.go:31 @ 01/05/26 10:01:00.0
    ------------------------------
    FAIL! -- 40 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: a disruptive test takes the API server down for good
  category: test-failure
  log: |
    • [FAILED] [600.000 seconds]
    Restart [Disruptive] [It] should bring the API server back
    test/e2e/restart.go:10

      Timeline >>
    <20>  Jan  5 10:00:00.000: INFO: Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: connect: connection refused
      << Timeline

      [FAILED] Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: connect: connection refused
      In [It] at: test/e2e/restart.go:31 @ 01/05/26 10:10:00.0
    ------------------------------
    FAIL! -- 40 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: a test fails before the cluster is lost
  category: test-failure
  summary: Expected 2 to equal 3
  log: |
    • [FAILED] [1.000 seconds]
    Sets [It] should count
    test/e2e/sets.go:10

      [FAILED] Expected
          <int>: 2
      to equal
          <int>: 3
      In [It] at: test/e2e/sets.go:31 @ 01/05/26 10:00:00.0
    ------------------------------
    <30>Jan  5 10:30:00.000: INFO: Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: i/o timeout
    {"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}

- name: one test's download error does not excuse another's wrong value
  category: test-failure
  summary: TestSum
  tests: [TestSum, TestInstall]
  log: |
    --- FAIL: TestInstall (3.00s)
        install_test.go:20: GET https://example.com/repos/org/tool/releases: 403 API rate limit exceeded for 192.0.2.9.
    --- FAIL: TestSum (0.00s)
        sum_test.go:9: got 4, want 5
    FAIL	example.com/app	3.010s

- name: an assertion fails before the pod runs out of memory
  category: test-failure
  log: |
    --- FAIL: TestSum (0.00s)
        sum_test.go:9: got 4, want 5
    FAIL	example.com/app	0.010s
  files:
    podinfo.json: '{"pod": {"status": {"containerStatuses": [{"name": "test", "state": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}}]}}}'

- name: the summary gives the reason why a test's pod was not scheduled
  category: test-failure
  summary: 'its pod reported: 0/3 nodes are available: 3 Insufficient memory'
  log: |
    Jan  5 10:05:00.000: INFO: At 2026-01-05 10:00:05 +0000 UTC - event for big-0: {default-scheduler } FailedScheduling: 0/3 nodes are available: 3 Insufficient memory.
    • Failure [300.000 seconds]
    Pods
    test/e2e/pods.go:10
      should run [It]
      test/e2e/pods.go:20

      Jan  5 10:05:00.000: timed out waiting for the condition

      test/e2e/pods.go:31
    ------------------------------
    FAIL! -- 40 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: the kubelet log of the failing pod's node is linked
  category: test-failure
  evidence: missing probe handler
  related: [artifacts/node-2/kubelet.log]
  files:
    artifacts/node-1/kubelet.log: ''
    artifacts/node-2/kubelet.log: ''
    artifacts/junit_01.xml: |
      <testsuite><testcase name="[It] Probes should restart"><failure>[FAILED] pod ns/probe-1 was not restarted
      In [It] at: test/e2e/probe.go:31 @ 01/05/26 10:05:00.0</failure>
      <system-err>Jan  5 10:05:00.000: INFO: At 2026-01-05 10:00:05 +0000 UTC - event for probe-1: {kubelet node-2} Unhealthy: Liveness probe errored: missing probe handler</system-err></testcase></testsuite>

- name: PASS precedes the package's failure
  category: test-failure
  evidence: found unexpected goroutines
  log: |
    --- PASS: TestServe (0.10s)
    PASS
    goleak: Errors on successful test run: found unexpected goroutines:
    [Goroutine 7 in state select, with example.com/app.(*Server).loop on top of the stack]
    FAIL	example.com/app	0.510s
    FAIL

- name: one suite's failure precedes another's success
  category: test-failure
  log: |
    Running Suite: Alpha
    • [FAILED] [1.000 seconds]
    Alpha [It] counts
    a_test.go:10

      [FAILED] the counter skipped a beat
      In [It] at: a_test.go:31 @ 01/05/26 10:00:00.0
    ------------------------------
    FAIL! -- 0 Passed | 1 Failed | 0 Pending | 0 Skipped
    Running Suite: Beta
    SUCCESS! -- 3 Passed | 0 Failed | 0 Pending | 0 Skipped

- name: a Python test fails after a flaky mirror
  category: test-failure
  evidence: test_list
  log: |
    curl: (22) The requested URL returned error: 503
    tests/test_api.py F
    FAILED tests/test_api.py::test_list - assert 1 == 2
    make: *** [Makefile:4: test] Error 1

- name: pods start too slowly
  category: slo-violation
  summary: pod startup p99 was 6.2s, threshold 5s
  log: |
    E0105 11:20:00.000000 1 clusterloader.go:220] Test Finished
    E0105 11:20:00.000000 1 clusterloader.go:221]   Test: testing/density/config.yaml
    E0105 11:20:00.000000 1 clusterloader.go:222]   Status: Fail
    E0105 11:20:00.000000 1 clusterloader.go:224]   Errors: [measurement call PodStartupLatency - PodStartupLatency error: pod startup: too high latency 99th percentile: got 6.2s expected: 5s]

- name: the Ginkgo load test of old finds slow calls
  category: slo-violation
  evidence: no high-latency requests
  log: |
    Jan  5 10:00:00.000: INFO: WARNING Top latency metric: {Resource:nodes Subresource: Verb:LIST Scope:cluster Latency:{Perc50:200ms Perc90:900ms Perc99:12.1s Perc100:0s} Count:310}
    • Failure in Spec Teardown (AfterEach) [900.000 seconds]
    [sig-scalability] Load capacity
    test/e2e/scalability/framework.go:22
      should handle 30 pods per node [AfterEach]
      test/e2e/scalability/load.go:200

      There should be no high-latency requests
      Expected
          <int>: 1
      not to be >
          <int>: 0

      test/e2e/scalability/load.go:113
    ------------------------------
    FAIL! -- 0 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: a container's own log holds the failure
  category: test-failure
  tests: [TestSum]
  files:
    lint-build-log.txt: "+ EXIT_VALUE=0\n"
    unit-build-log.txt: "--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 4, want 5\nFAIL\n+ EXIT_VALUE=1\n"

- name: a failed step's own log names the test
  category: test-failure
  tests: [TestSum]
  log: |
    INFO[2026-01-05T10:00:00Z] Running multi-stage phase test
    INFO[2026-01-05T10:00:00Z] Running step e2e-run.
    INFO[2026-01-05T11:00:00Z] Step e2e-run failed after 1h0m0s.
  files:
    artifacts/e2e/run/build-log.txt: "--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 4, want 5\nFAIL\n"

- name: a build target fails with a tool's own error
  category: build
  summary: field number 3 is used twice
  log: |
    fatal: No names found, cannot describe anything.
    api.schema:14: error: field number 3 is used twice
    make: *** [Makefile:8: build] Error 1

- name: a timeout shows beside the test that failed before it
  category: test-failure
  evidence: Process did not finish
  log: |
    --- FAIL: TestSum (0.00s)
        sum_test.go:9: got 4, want 5
    FAIL	example.com/app	0.010s
    {"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}

- name: one test meets a refused connection, and the suite goes on passing
  category: test-failure
  log: |
    <3>Jan  5 10:00:00.000: INFO: Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: connect: connection refused
    • [FAILED] [1.000 seconds]
    Discovery [It] should survive a bad request
    test/e2e/discovery.go:10

      [FAILED] Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: connect: connection refused
      In [It] at: test/e2e/discovery.go:31 @ 01/05/26 10:00:01.0
    ------------------------------
    • [8.000 seconds]
    FAIL! -- 40 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: a monitor test lists the errors that it saw
  category: test-failure
  files:
    artifacts/junit_e2e.xml: |
      <testsuite><testcase name="[Monitor:events] pods should not back off"><failure>seen 40 times: Back-off pulling image "registry.example.com/dns"</failure></testcase></testsuite>

- name: a step of the test phase is named like one of the set-up
  category: test-failure
  files:
    artifacts/junit.xml: '<testsuite><testcase name="TestOperator"><failure>the operator crashed</failure></testcase></testsuite>'
    artifacts/junit_operator.xml: |
      <testsuite name="step graph">
      <testcase name="Run multi-stage test e2e - e2e-operator-install container test"><failure>exit 1</failure></testcase>
      <testcase name="Run multi-stage test test phase"><failure>"e2e" pod "e2e-operator-install" failed: the pod failed</failure></testcase>
      </testsuite>

- name: a cloud error is a table test's fixture
  category: test-failure
  log: |
    --- FAIL: TestClassify (1.00s)
        classify_test.go:88: Classify("Quota 'CPUS' exceeded") = Terminal, want Retriable

- name: a test that ends at once has called no cloud
  category: test-failure
  log: |
    --- FAIL: TestLaunch (0.00s)
        launch_test.go:8: launch: VcpuLimitExceeded: over the limit

- name: a test cannot reach its own registry
  category: test-failure
  log: |
    --- FAIL: TestPull (3.00s)
        pull_test.go:71: failed to pull image "127.0.0.1:41877/app:v1": connection refused

- name: Sonobuoy's summary names the failed test
  category: test-failure
  tests: ['[sig-apps] Jobs should finish']
  log: |
    Plugin: e2e
    Status: failed

    Failed tests:
    [sig-apps] Jobs should finish
    + EXIT_VALUE=1

- name: a measurement that has no reader is over its limit
  category: slo-violation
  log: |
    E0105 11:20:00.000000 1 clusterloader.go:220] Test Finished
    E0105 11:20:00.000000 1 clusterloader.go:221]   Test: testing/load/config.yaml
    E0105 11:20:00.000000 1 clusterloader.go:222]   Status: Fail
    E0105 11:20:00.000000 1 clusterloader.go:224]   Errors: [measurement call Usage - Usage error: resource constraints: 2 constraints violated]

- name: a cloud's error that a diff quotes did not happen
  log: |
    Verifying verify-codegen.sh
    --- a/pkg/errors/zz_generated.go
    +++ b/pkg/errors/zz_generated.go
    @@ -7,2 +7,3 @@
    +    quota = "Quota 'CPUS' exceeded. Limit: 24.0 in region us-east1."
    FAILED   verify-codegen.sh  31s
    make: *** [Makefile:12: verify] Error 1
  category: build

- name: a download that was retried does not excuse what vet finds
  category: build
  evidence: not enough arguments
  log: |
    curl: (35) Recv failure: Connection reset by peer
    tools/bin/etcd
    go vet ./...
    vet: pkg/cart/cart_test.go:21:8: not enough arguments in call to New
    make: *** [vet] Error 2

- name: a message from a helper's file follows a process's own output
  category: test-failure
  summary: the store never answered
  log: |
    === RUN   TestCart
        setup.go:61: Creating the store
    Handling connection for 38318
        stream.go:305: E 14:02:11.558 controller-1 Reconcile error: the object has been modified
        store.go:103: Failed to start: the store never answered
    --- FAIL: TestCart (61.02s)
    FAIL	example.com/shop/e2e	262.595s

- name: what a spec's fake cloud returns does not excuse its wait
  category: test-failure
  log: |
    INFO: the fake cloud returns InsufficientInstanceCapacity: We currently do not have sufficient m5.large capacity
    ------------------------------
    • [FAILED] [60.1 seconds]
    Autoscaler [It] tries another zone
    test/zones.go:14

      [FAILED] Timed out after 60.000s.
      Expected
          <int>: 0
      to equal
          <int>: 1
      In [It] at: test/zones.go:20 @ 03/01/25 01:13:04.155
    ------------------------------

- name: a linter's time limit does not hide a later compile error
  category: build
  log: |
    level=error msg="Timeout exceeded: try increasing it by passing --timeout option"
    # example.com/shop/cart
    cart/cart.go:12:6: undefined: pear
    make: *** [Makefile:12: verify] Error 1

- name: an error that a later shell test expects does not excuse an earlier one
  category: test-failure
  summary: run_cart_tests
  evidence: 'has not: 3 pears'
  log: |
    +++ Running case: test-cmd.run_cart_tests
    FAIL!
    message:2 pears
    has not: 3 pears
    +++ exit code: 1
    Error when running run_cart_tests
    +++ Running case: test-cmd.run_login_tests
    error: You must be logged in to the server (Unauthorized)
    Successful
    +++ exit code: 0
    make: *** [Makefile:302: test-cmd] Error 1

- name: a download that failed once and was retried does not excuse a check
  category: build
  log: |
    go: example.com/tool@v1.0.0: reading https://proxy.example.com/example.com/tool/@v/v1.0.0.mod: 502 Bad Gateway
    retrying go mod download (1/3)
    vendor/modules.txt differs
    FAILED   verify-vendor.sh	346s
    make: *** [Makefile:128: verify] Error 1

- name: a module that needs a newer Go is no failed download
  category: build
  log: |
    go: downloading example.com/tool v1.4.0
    go: example.com/tool@v1.4.0: example.com/tool@v1.4.0 requires go >= 1.30.0 (running go 1.29.2; GOTOOLCHAIN=local)
    make: *** [Makefile:40: tools] Error 1
