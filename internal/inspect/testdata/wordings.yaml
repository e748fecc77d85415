# Errors of the infrastructure in their tools' own words, and the near misses that are faults of the code.

- name: specs fail while etcd has no leader
  category: environment-lost
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: leader changed
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: leader changed",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] C [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: leader changed
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: leader changed",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] B [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: no leader
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: no leader",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 7 Passed | 2 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: one spec meets a change of leader
  category: test-failure
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: leader changed
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: leader changed",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 8 Passed | 1 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: many specs meet etcd timeouts
  category: environment-lost
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: request timed out
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: request timed out",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] B [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: request timed out
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: request timed out",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] C [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: request timed out
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: request timed out",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 6 Passed | 3 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: one etcd timeout is not an outage
  category: test-failure
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: request timed out
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: request timed out",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 8 Passed | 1 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: a wrong value beside a change of leader
  category: test-failure
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Expected
          <int>: 1
      to equal
          <int>: 2
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] B [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          etcdserver: leader changed
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "etcdserver: leader changed",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 7 Passed | 2 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: etcd's own tests lose their leader
  category: test-failure
  log: |
    === RUN   TestPut
        kv_test.go:40: etcdserver: leader changed
    --- FAIL: TestPut (7.10s)
    === RUN   TestGet
        kv_test.go:40: etcdserver: leader changed
    --- FAIL: TestGet (7.10s)
    === RUN   TestWatch
        kv_test.go:40: etcdserver: leader changed
    --- FAIL: TestWatch (7.10s)
    FAIL
    FAIL	example.com/kv	21.3s
    + EXIT_VALUE=1

- name: etcd's own tests lose their leader, with testify
  category: test-failure
  log: |
    === RUN   TestPut
        kv_test.go:40: 
            	Error Trace:	/src/kv_test.go:40
            	Error:      	Received unexpected error:
            	            	etcdserver: no leader
            	Test:       	TestKV
    --- FAIL: TestPut (7.10s)
    === RUN   TestGet
        kv_test.go:40: 
            	Error Trace:	/src/kv_test.go:40
            	Error:      	Received unexpected error:
            	            	etcdserver: no leader
            	Test:       	TestKV
    --- FAIL: TestGet (7.10s)
    === RUN   TestWatch
        kv_test.go:40: 
            	Error Trace:	/src/kv_test.go:40
            	Error:      	Received unexpected error:
            	            	etcdserver: no leader
            	Test:       	TestKV
    --- FAIL: TestWatch (7.10s)
    FAIL
    FAIL	example.com/kv	21.3s
    + EXIT_VALUE=1

- name: Go tests on a cluster whose etcd has no leader
  category: environment-lost
  log: |
    === RUN   TestPut
        web_test.go:40: Failed to create namespace: etcdserver: no leader
    --- FAIL: TestPut (7.10s)
    === RUN   TestGet
        web_test.go:40: Failed to create namespace: etcdserver: no leader
    --- FAIL: TestGet (7.10s)
    === RUN   TestWatch
        web_test.go:40: Failed to create namespace: etcdserver: no leader
    --- FAIL: TestWatch (7.10s)
    FAIL
    FAIL	example.com/kv	21.3s
    + EXIT_VALUE=1

- name: specs cannot reach their pods through the proxy
  category: test-failure
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unable to read udp@web from pod dns-1: the server is currently unable to handle the request (get pods dns-1)
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] B [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unable to read udp@web from pod dns-1: the server is currently unable to handle the request (get pods dns-1)
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] C [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unable to read udp@web from pod dns-1: the server is currently unable to handle the request (get pods dns-1)
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 6 Passed | 3 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: specs cannot reach their own application
  category: test-failure
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Get "https://shop.example.com/api/cart": dial tcp 192.0.2.9:443: i/o timeout
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] B [It] works
    test/e2e/apps/web.go:40

      [FAILED] Get "https://shop.example.com/api/cart": dial tcp 192.0.2.9:443: i/o timeout
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] C [It] works
    test/e2e/apps/web.go:40

      [FAILED] Get "https://shop.example.com/api/cart": dial tcp 192.0.2.9:443: i/o timeout
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 6 Passed | 3 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: specs lose their node
  category: environment-lost
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] pod "web" failed: Pod was terminated in response to imminent node shutdown.
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] B [It] works
    test/e2e/apps/web.go:40

      [FAILED] error dialing backend: dial tcp 192.0.2.8:10250: i/o timeout
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 7 Passed | 2 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: an OAuth server's own test
  category: test-failure
  log: |
    === RUN   TestPut
        token_test.go:40: refresh: oauth2: "invalid_grant" "token already claimed"
    --- FAIL: TestPut (7.10s)
    FAIL
    FAIL	example.com/kv	21.3s
    + EXIT_VALUE=1

- name: a query for preemptions excuses no wait
  category: test-failure
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] timed out waiting for the condition
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 8 Passed | 1 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1
    + gcloud compute operations list --filter="operationType=compute.instances.preempted"
    Listed 0 items.

- name: a linter runs out of time
  category: timeout
  log: |
    + make lint
    level=error msg="Running error: context loading failed: failed to load packages: timed out to load packages: context deadline exceeded"
    level=error msg="Timeout exceeded: try increasing it by passing --timeout option"
    make: *** [Makefile:20: lint] Error 4
    + EXIT_VALUE=1

- name: mason's client gives up and panics
  category: pool-unavailable
  log: |
    failed to get a Boskos resource
    time="2026-01-05T10:00:00Z" level=info msg="Failed to acquire resource"
    time="2026-01-05T10:00:01Z" level=panic msg="unable to find a resource" error="context deadline exceeded"
    panic: (*logrus.Entry) (0x8cd4c0,0xc4202e4dc0)

    goroutine 1 [running]:
    main.main()
    	/src/main.go:12 +0x59c
    + EXIT_VALUE=1

- name: a namespace is still terminating
  category: leaked-resources
  log: |
    + kubectl apply -f app.yaml
    namespace/app unchanged
    Error from server (Forbidden): error when creating "app.yaml": secrets "tls" is forbidden: unable to create new content in namespace app because it is being terminated
    make: *** [Makefile:30: deploy] Error 1
    + EXIT_VALUE=1

- name: Helm meets a terminating namespace
  category: leaked-resources
  log: |
    + helm install app ./chart
    Error: INSTALLATION FAILED: create: failed to create: secrets "sh.helm.release.v1.app.v1" is forbidden: unable to create new content in namespace app because it is being terminated
    + EXIT_VALUE=1

- name: a spec races with its own clean-up
  category: test-failure
  log: |
    Running Suite: e2e - /src/test/e2e
    Will run 9 of 9 specs
    • [3.100 seconds]
    ------------------------------
    • [FAILED] [12.345 seconds]
    [sig-apps] A [It] works
    test/e2e/apps/web.go:40

      [FAILED] Unexpected error:
          <*errors.StatusError | 0xc000123400>: 
          pods web is forbidden: unable to create new content in namespace e2e-1 because it is being terminated
          {
              ErrStatus: {
                  Status: "Failure",
                  Message: "pods web is forbidden: unable to create new content in namespace e2e-1 because it is being terminated",
                  Code: 500,
              },
          }
      occurred
      In [It] at: test/e2e/apps/web.go:52 @ 01/05/26 10:00:05.000
    ------------------------------

    Ran 9 of 9 Specs in 300.000 seconds
    FAIL! -- 8 Passed | 1 Failed | 0 Pending | 0 Skipped
    Test Suite Failed
    + EXIT_VALUE=1

- name: Bazel's remote cache fails
  category: dependency-fetch
  log: |
    ERROR: /src/hack/BUILD.bazel:16:1: GoLink hack/tool failed (Exit 34): UNAVAILABLE: HTTP/2 error code: NO_ERROR
    INFO: Elapsed time: 35.390s
    FAILED: Build did NOT complete successfully
    + EXIT_VALUE=1

- name: Bazel's remote cache fails while compiling
  category: dependency-fetch
  log: |
    ERROR: /src/hack/BUILD.bazel:16:1: GoCompilePkg hack/tool.a failed: (Exit 34): UNAVAILABLE: io exception
    FAILED: Build did NOT complete successfully
    + EXIT_VALUE=1

- name: an error page is run as a program
  category: dependency-fetch
  log: |
    + kubectl version
    bin/kubectl: line 1: syntax error near unexpected token `<'
    bin/kubectl: line 1: `<?xml version='1.0'?><Error><Code>NoSuchKey</Code></Error>'
    + EXIT_VALUE=1

- name: the build cluster fails ci-operator
  category: ci-pod
  log: |
    ERRO[2026-01-05T10:00:00Z] Some steps failed:
    ERRO[2026-01-05T10:00:00Z]
      * could not run steps: step src failed: could not get build src: Get "https://172.30.0.1:443/apis/build.openshift.io/v1/builds": dial tcp 172.30.0.1:443: connect: connection refused

- name: a node test's machine meets a quota
  category: cloud-capacity
  log: |
    Failure Finished Test Suite on Host
    unable to create gce instance with running docker daemon for image base-1.  googleapi: Error 403: Quota 'CPUS' exceeded.  Limit: 24.0
    + EXIT_VALUE=1

