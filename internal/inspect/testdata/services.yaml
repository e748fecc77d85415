# Runs that a pool, a cloud, a registry or a git host failed.

- name: no free project
  category: pool-unavailable
  summary: nothing was free in the Boskos pool
  evidence: resources not found
  log: |
    2026/01/05 10:00:00 main.go:751: --gcp-project is missing, trying to fetch a project from boskos.
    2026/01/05 10:00:00 main.go:763: provider gce, will acquire project type scale-project from boskos
    2026/01/05 10:05:00 main.go:328: Something went wrong: failed to prepare test environment: --provider=gce boskos failed to acquire project: resources not found
    + EXIT_VALUE=1

- name: Boskos refuses the connection
  category: pool-unavailable
  evidence: connection refused
  log: |
    + python3 hack/boskos.py --get
    Traceback (most recent call last):
      File "hack/boskos.py", line 40, in checkout_account
    requests.exceptions.ConnectionError: HTTPConnectionPool(host='boskos.example.com', port=80): Max retries exceeded with url: /acquire?type=aws-account (Caused by NewConnectionError('Failed to establish a new connection: [Errno 111] connection refused'))
    + exit 1

- name: the janitor cleans a project whose lease was lost
  category: pool-unavailable
  summary: lost its Boskos lease on scale-7
  evidence: status code 401 updating
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/ginkgo-e2e.sh
    2026/01/05 10:35:00 main.go:780: [Boskos] Update of scale-7 failed with status 401 Unauthorized, status code 401 updating scale-7
    • [31.020 seconds]
    Jan  5 10:52:01.000: INFO: Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: i/o timeout
    Jan  5 10:52:31.000: INFO: Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: i/o timeout
    Jan  5 10:53:01.000: INFO: Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: i/o timeout
    2026/01/05 11:00:00 main.go:328: Something went wrong: encountered 1 errors: [error during ./hack/ginkgo-e2e.sh: exit status 1]

- name: a revoked key
  category: credentials
  summary: invalid_grant
  evidence: Invalid JWT Signature
  retest: false
  log: |
    + gcloud auth activate-service-account --key-file=/etc/service-account/key.json
    ERROR: (gcloud.auth.activate-service-account) There was a problem refreshing your current auth tokens: ('invalid_grant: Invalid JWT Signature.', {'error': 'invalid_grant'})
    Please run:

      $ gcloud auth login
    + EXIT_VALUE=1

- name: an expired Azure secret fails the suite's set-up
  category: credentials
  summary: AADSTS7000222
  tests: ['[SynchronizedBeforeSuite]']
  log: |
    ------------------------------
    [SynchronizedBeforeSuite] [FAILED] [3.100 seconds]
    test/e2e/suite_test.go:40

      [FAILED] Unexpected error:
          <*azidentity.AuthenticationFailedError | 0xc000123>:
          ClientSecretCredential authentication failed
          "error_description": "AADSTS7000222: The provided client secret keys for app '0000' are expired."
      occurred
      In [SynchronizedBeforeSuite] at: test/e2e/suite_test.go:61 @ 01/05/26 10:00:03.1
    ------------------------------
    FAIL! -- A BeforeSuite node failed so all tests were skipped.

- name: an unknown tool's token has expired
  category: credentials
  confidence: low
  evidence: session token has expired
  log: |
    + ./hack/labctl reserve --nodes 3
    contacting lab controller
    labctl: fatal: session token has expired, sign in again
    make: *** [Makefile:12: e2e] Error 1

- name: a quota error that comes as a 403, long before the step gives up
  category: cloud-capacity
  summary: IN_USE_ADDRESSES
  evidence: Limit
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
    googleapi: Error 403: Quota 'IN_USE_ADDRESSES' exceeded.  Limit: 69.0 in region us-east1., quotaExceeded
    <300>Waiting for 101 ready nodes. 68 ready nodes, 68 registered. Retrying.
    Detected 68 ready nodes, found 68 nodes out of expected 101. Your cluster may not be fully functional.
    2026/01/05 10:30:00 process.go:155: Step './hack/e2e-internal/e2e-up.sh' finished in 30m
    2026/01/05 10:30:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
    2026/01/05 10:35:00 process.go:155: Step './hack/e2e-internal/e2e-down.sh' finished in 5m
    2026/01/05 10:35:00 main.go:328: Something went wrong: starting e2e cluster: error during ./hack/e2e-internal/e2e-up.sh: exit status 1

- name: a test waits for a load balancer that a quota forbids
  category: cloud-capacity
  summary: FORWARDING_RULES
  evidence: SyncLoadBalancerFailed
  tests: ['[sig-network] Balancers should get an address']
  log: |
    ------------------------------
    • [FAILED] [1203.000 seconds]
    [sig-network] Balancers [It] should get an address
    test/e2e/network/lb.go:80

      Timeline >>
      Jan  5 10:20:00.000: INFO: At 2026-01-05 10:00:02 +0000 UTC - event for front: {service-controller } EnsuringLoadBalancer: Ensuring load balancer
      Jan  5 10:20:00.000: INFO: At 2026-01-05 10:00:40 +0000 UTC - event for front: {service-controller } SyncLoadBalancerFailed: Error syncing load balancer: googleapi: Error 403: Quota 'FORWARDING_RULES' exceeded.  Limit: 15.0 globally., quotaExceeded
      << Timeline

      [FAILED] timed out waiting for service "front" to have a load balancer
      In [It] at: test/e2e/network/lb.go:95 @ 01/05/26 10:20:00.0
    ------------------------------
    FAIL! -- 10 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: a Go test waits for machines that AWS has no room for
  category: cloud-capacity
  evidence: VcpuLimitExceeded
  log: |
    === RUN   TestScaleUp
        pool_test.go:51: machine worker-3: failed to launch: VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 32 allows
        pool_test.go:70: timed out waiting for 4 machines
    --- FAIL: TestScaleUp (900.00s)
    FAIL
    FAIL	example.com/pools/e2e	900.120s

- name: an Azure limit that comes as a 409
  category: cloud-capacity
  summary: standardDSv3Family Cores
  log: |
    ERROR: RESPONSE 409: 409 Conflict
    ERROR CODE: OperationNotAllowed
        "message": "Operation could not be completed as it results in exceeding approved standardDSv3Family Cores quota. Additional details - Location: eastus"
    make: *** [Makefile:30: cluster] Error 1

- name: the installer's own check of quotas
  category: cloud-capacity
  evidence: MissingQuota
  log: |
    level=info msg=Credentials loaded from the "default" profile
    level=fatal msg=failed to fetch Cluster: failed to fetch dependency of "Cluster": failed to generate asset "Platform Quota Check": error(MissingQuota): ec2/L-0263D0A3 is not available in us-east-1 because the required number of resources (3) is more than remaining quota of 0
    Installer exit with code 1

- name: a role of an earlier run
  category: leaked-resources
  summary: ci-a1-master-role
  log: |
    level=error msg="Error: Error applying plan:"
    level=error msg="\t* aws_iam_role.master: Error creating IAM Role ci-a1-master-role: EntityAlreadyExists: Role with name ci-a1-master-role already exists."
    level=error msg="\tstatus code: 409, request id: 1"
    level=fatal msg="failed to fetch Cluster: failed to generate asset \"Cluster\": failed to create cluster: failed to apply using Terraform"

- name: the teardown before the run cannot clear the project
  category: leaked-resources
  evidence: already being used
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
    ERROR: (gcloud.compute.networks.delete) Could not fetch resource:
     - The network resource 'projects/p/global/networks/e2e' is already being used by 'projects/p/global/firewalls/k8s-fw-a1'
    2026/01/05 10:02:00 process.go:155: Step './hack/e2e-internal/e2e-down.sh' finished in 2m
    2026/01/05 10:02:00 main.go:328: Something went wrong: error tearing down previous cluster: error during ./hack/e2e-internal/e2e-down.sh: exit status 1

- name: kind cannot pull its node image
  category: dependency-fetch
  summary: rate limit
  log: |
    Creating cluster "kind" ...
    ERROR: failed to create cluster: failed to pull image "registry.example.com/node:v1": command "docker pull registry.example.com/node:v1" failed with error: exit status 1
    Command Output: Error response from daemon: toomanyrequests: You have reached your pull rate limit.
    + EXIT_VALUE=1

- name: the module proxy fails a package's set-up
  category: dependency-fetch
  summary: example.com/lib
  log: |
    go: downloading example.com/lib v1.2.3
    # example.com/app/pkg
    pkg/a.go:5:2: example.com/lib@v1.2.3: reading https://proxy.example.com/example.com/lib/@v/v1.2.3.zip: 502 Bad Gateway
    FAIL	example.com/app/pkg [setup failed]
    FAIL
    make: *** [Makefile:8: test] Error 1

- name: a download inside an image build
  category: dependency-fetch
  evidence: Failed to fetch
  log: |
    #7 12.30 E: Failed to fetch http://mirror.example.com/pool/main/j/jq.deb  503  Service Unavailable
    #7 12.31 E: Unable to fetch some archives, maybe run apt-get update or try with --fix-missing?
    ERROR: failed to solve: process "/bin/sh -c apt-get install -y jq" did not complete successfully: exit code: 100
    make: *** [Makefile:20: image] Error 1

- name: a stuck pod's events name a failed pull
  category: dependency-fetch
  summary: registry.example.com/web:2
  log: |
    Jan  5 10:05:00.000: INFO: At 2026-01-05 10:00:05 +0000 UTC - event for web-0: {kubelet node-1} Failed: Failed to pull image "registry.example.com/web:2": rpc error: code = Unknown desc = unexpected status 503
    • Failure [300.000 seconds]
    Pods
    test/e2e/pods.go:10
      should serve [It]
      test/e2e/pods.go:20

      Jan  5 10:05:00.000: pod "web-0" never became ready: timed out waiting for the condition

      test/e2e/pods.go:31
    ------------------------------
    FAIL! -- 40 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: the clone log of a failed fetch
  category: checkout
  evidence: Could not resolve host
  log: |
    # FAILED
    # Cloning org/repo at main(0123abc)
    $ git fetch https://example.com/org/repo.git --tags --prune
    fatal: unable to access 'https://example.com/org/repo.git/': Could not resolve host: example.com
    # Error: exit status 128

- name: a merge conflict in the clone records
  category: checkout
  summary: conflict in go.mod
  retest: false
  missing: [build-log.txt]
  files:
    finished.json: '{"timestamp": 1767607200, "passed": false, "result": "FAILURE"}'
    clone-records.json: '[{"refs": {"org": "org", "repo": "repo"}, "failed": true, "commands": [{"command": "git merge abc", "output": "Auto-merging go.mod\nCONFLICT (content): Merge conflict in go.mod\n", "error": "exit status 1"}]}]'

- name: gcloud words a quota in a way that no signature knows
  category: cloud-capacity
  log: |
    ERROR: (gcloud.container.clusters.create) ResponseError: code=403, message=This zone allows 5 clusters; ask for a quota increase.
    + EXIT_VALUE=1

- name: a test that expects success gets the cloud's error
  category: cloud-capacity
  log: |
    --- FAIL: TestLaunch (31.00s)
        launch_test.go:8: Expected success, but got an error: VcpuLimitExceeded: over the limit

- name: the set-up cannot replace an earlier run's network
  category: leaked-resources
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
     - The network resource 'projects/p/global/networks/e2e' is already being used by 'projects/p/global/routes/e2e-1'
    2026/01/05 10:02:00 main.go:328: Something went wrong: starting e2e cluster: error during ./hack/e2e-internal/e2e-up.sh: exit status 1

- name: a script lacks its secret
  category: credentials
  log: |
    ./hack/e2e.sh: line 9: LAB_API_TOKEN: unbound variable
    + EXIT_VALUE=1

- name: a spec waits in vain while the cloud refuses its sign-in
  category: credentials
  retest: false
  log: |
    E0301 00:53:01.398685   1 controller.go:326] "Reconciler error" err="AADSTS7000215: Invalid client secret provided."
    ------------------------------
    • [FAILED] [1207.898 seconds]
    Workload cluster [It] comes up
    test/cluster.go:144

      [FAILED] Timed out after 1200.000s.
      Expected
          <string>: Provisioning
      to equal
          <string>: Provisioned
      In [It] at: test/cluster.go:144 @ 03/01/25 01:13:04.155
    ------------------------------
