# Runs that fail in words which no signature has. Their wording, or the command that failed, gives the category.

- name: a script of tests fails
  category: test-failure
  confidence: low
  log: |
    + ./hack/smoke-test.sh
    checking the reply of the service
    ERROR: reply was 'pong2'
    + EXIT_VALUE=1

- name: a 401 within a test target is no matter of credentials
  category: test-failure
  confidence: low
  log: |
    + make test-e2e
    Running scenario login
    ERROR: GET /api/me returned 401 Unauthorized for a valid user
    make: *** [Makefile:40: test-e2e] Error 1

- name: a 403 elsewhere is
  category: credentials
  confidence: low
  log: |
    + vault kv get secret/ci
    Error making API request.

    URL: GET https://vault.example.com/v1/secret/data/ci
    Code: 403. Errors:

    * permission denied
    + EXIT_VALUE=2

- name: a retried download precedes a complaint of an unknown linter
  category: build
  confidence: low
  log: |
    + curl -fsSL --retry 3 https://example.com/tool.tgz -o t.tgz
    curl: (56) Recv failure: Connection reset by peer
    + flake8 tools
    tools/gen.py:12:1: F401 'os' imported but unused
    + EXIT_VALUE=1

- name: the words within a diff mean nothing
  category: build
  confidence: low
  log: |
    + make generate
    + git diff --exit-code
    diff --git a/api/zz.go b/api/zz.go
    --- a/api/zz.go
    +++ b/api/zz.go
    @@ -1,3 +1,4 @@
    +	out.Token = in.Token // token is missing otherwise
    + EXIT_VALUE=1

- name: the reason stands on the line after the error
  category: cloud-capacity
  confidence: low
  log: |
    Error: provisioning stopped
      the provider answered: server limit reached
    + EXIT_VALUE=1

- name: a rollout that runs out of time is a failed set-up
  category: cluster-setup
  confidence: low
  log: |
    + kubectl -n kube-system rollout status ds/cni --timeout=5m
    Waiting for daemon set "cni" rollout to finish: 0 of 3 updated pods are available...
    error: timed out waiting for the condition
    + EXIT_VALUE=1

- name: a clone fails in an unknown way
  category: checkout
  confidence: low
  log: |
    + git clone https://example.com/r.git
    Cloning into 'r'...
    fatal: fetch-pack: invalid index-pack output
    + EXIT_VALUE=128

- name: an unknown cloud's limit fails the suite's set-up
  category: cloud-capacity
  confidence: low
  log: |
    Running Suite: e2e - /src/test/e2e
    ------------------------------
    [SynchronizedBeforeSuite] [FAILED] [33.100 seconds]
    test/e2e/suite_test.go:40

      [FAILED] Unexpected error:
          <*errors.errorString | 0xc000123>:
          creating server: server limit reached (resource_limit_exceeded)
      occurred
      In [SynchronizedBeforeSuite] at: test/e2e/suite_test.go:61 @ 01/05/26 10:00:03.1
    ------------------------------
    FAIL! -- A BeforeSuite node failed so all tests were skipped.

- name: a runner that sums up its tasks as Ginkgo does
  category: cluster-setup
  confidence: low
  log: |
    # task-02-create-cluster
    Error: unable to create the control plane node: exit status 125
    Ran 2 of 9 tasks in 31.220 seconds
    FAIL! -- 1 tasks Passed | 1 Failed | 7 Skipped

- name: an unknown tool's latency is over its threshold
  category: slo-violation
  confidence: low
  log: |
    time="2026-01-01 10:00:00" level=info msg="node-density: Ready 99th: 21000 max: 25000 avg: 9000"
    time="2026-01-01 10:00:00" level=error msg="podLatency: P99 Ready latency (21.00s) higher than configured threshold: 15s"
    + EXIT_VALUE=1

- name: credentials run out during a plain script's clean-up
  category: teardown
  log: |
    SUCCESS! -- 12 Passed | 0 Failed | 0 Pending | 3 Skipped
    PASS
    Tearing down the cluster
    An error occurred (ExpiredToken) when calling the DeleteStack operation: The security token included in the request is expired
    + EXIT_VALUE=254

- name: a plain script's log dump fails
  category: teardown
  confidence: low
  log: |
    SUCCESS! -- 12 Passed | 0 Failed | 0 Pending | 3 Skipped
    PASS
    + kind export logs /logs/artifacts
    ERROR: command "docker exec --privileged kind-worker sh -c 'tar'" failed with error: exit status 1
    + EXIT_VALUE=1

- name: a check fails after the tests have passed
  category: build
  confidence: low
  log: |
    ok  	example.com/app	0.110s
    + ./hack/check-docs.sh
    ERROR: docs/flags.md is not up to date

- name: a unit test fails at once with its fake's quota error
  category: test-failure
  log: |
    === RUN   TestReconcile
        reconcile_test.go:88: unexpected error: googleapi: Error 403: Quota 'CPUS' exceeded. Limit: 24.0
    --- FAIL: TestReconcile (0.00s)
    FAIL
    FAIL	example.com/p/controllers	0.412s
    make: *** [Makefile:40: unit-test] Error 1

- name: the timeout command ends a script
  category: timeout
  log: |
    + timeout 30m ./hack/e2e.sh
    waiting for pods
    waiting for pods
    + EXIT_VALUE=124

- name: a module's name is no error
  category: build
  log: |
    go: downloading example.com/go-multierror v1.1.1
    ERROR: the tree differs from its commit
    make: *** [Makefile:9: verify-modules] Error 1

- name: a test binary's own wait is no time limit of the job
  category: test-failure
  confidence: low
  log: |
    F0105 10:03:41.000000 1 scenario.go:84] no endpoints: timed out waiting for the condition
    + exit 255

- name: a reason outranks a stray symptom after it
  category: pool-unavailable
  confidence: low
  log: |
    FATAL: all 6 test rigs are in use
    + collect_metrics
    Unable to connect to the server: EOF
    + exit 1

- name: a suite cannot start without the binaries that failed to download
  category: dependency-fetch
  log: |
    curl: (22) The requested URL returned error: 404
    Running Suite: Controllers - /src/controllers
    ------------------------------
    [BeforeSuite] [FAILED] [0.011 seconds]
    controllers/suite_test.go:40

      [FAILED] unable to start control plane itself: exec: "etcd": executable file not found in $PATH
      In [BeforeSuite] at: controllers/suite_test.go:84 @ 01/05/26 10:00:03.1
    ------------------------------
    FAIL! -- A BeforeSuite node failed so all tests were skipped.

- name: a teardown gets past its errors
  category: passed
  log: |
    SUCCESS! -- 12 Passed | 0 Failed | 0 Pending | 3 Skipped
    DependencyViolation: The subnet 'subnet-0a1' has dependencies and cannot be deleted.
    Deleted cluster: "e2e.example.com"

- name: a check's complaint about an account is no matter of credentials
  category: build
  log: |
    + ./hack/verify-owners.sh
    ERROR: account author-a is disabled or not a member, but is listed in OWNERS
    + EXIT_VALUE=1

- name: a clean-up between two suites is no teardown
  category: test-failure
  log: |
    ok  	example.com/a	1.1s
    + cleanup
    + kind create cluster
    + ./test/e2e.sh
    ERROR: the gateway never served the route
    exit status 1
    + EXIT_VALUE=1

- name: an OOM within a test script is the tested cluster's
  category: test-failure
  log: |
    + ./test/e2e.sh
    ERROR: manager was OOMKilled 3 times during the test
    + EXIT_VALUE=1

- name: a log dump's complaint does not fail a green run
  category: passed
  log: |
    SUCCESS! -- 12 Passed | 0 Failed | 0 Pending | 3 Skipped
    PASS
    E0105 10:00:00.000000 1 dump.go:12] failed to get logs: expected pod to exist but got NotFound
    Deleting cluster "kind" ...

- name: the script that kubetest ran says what failed
  category: test-failure
  confidence: low
  log: |
    deploying the widget
    error: the widget is not ready
    2025/03/01 12:00:00 main.go:316: Something went wrong: encountered 1 errors: [error during ./test/smoke-tests.sh: exit status 1]

- name: a check after the tests fails their package
  category: test-failure
  summary: 2 watchers are still open
  log: |
    === RUN   TestReconnect
    ERROR: could not reach the store, which this test has stopped
    --- PASS: TestReconnect (0.31s)
    PASS
    2 watchers are still open
    coverage: 71.0% of statements
    FAIL	example.com/store	4.118s

- name: a wrapper passes the reason on
  category: pool-unavailable
  confidence: low
  log: |
    Running e2e-lab
    error: could not run steps: step e2e-lab failed: no free host in the lab

- name: what the run got past is no reason for the next error
  category: unknown
  log: |
    Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?
    Done setting up docker in docker.
    ERROR: the widget has no handle
    + EXIT_VALUE=1

- name: the dump of state after a failure does not explain it
  category: ci-pod
  log: |
    error running the compiler: signal: killed
    ***         E2E TEST FAILED         ***
    ***    Start of information dump    ***
    Error from server (NotFound): namespaces "shop" not found
    ***         E2E TEST FAILED         ***
    ***     End of information dump     ***
    + EXIT_VALUE=1

- name: results are missing because the run never got to its tests
  category: credentials
  log: |
    + ./hack/push-images.sh
    error: the API key has expired
    Build step 'Execute shell' marked build as failure
    ERROR: Step 'Publish JUnit test result report' failed: No test report files were found. Configuration error?
