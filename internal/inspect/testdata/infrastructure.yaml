# Runs that the infrastructure failed. cases_test.go describes the form.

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

- name: the API server goes away under the whole suite
  category: environment-lost
  summary: control plane at 192.0.2.7
  log: |
    ------------------------------
    • [FAILED] [30.000 seconds]
    Pods [BeforeEach] should start
    test/e2e/pods.go:10

      [FAILED] Unexpected error:
          <*url.Error | 0xc000123>:
          Post "https://192.0.2.7/api/v1/namespaces": dial tcp 192.0.2.7:443: connect: connection refused
      occurred
      In [BeforeEach] at: test/e2e/framework/framework.go:241 @ 01/05/26 10:20:00.0
    ------------------------------
    • [FAILED] [30.000 seconds]
    Jobs [BeforeEach] should finish
    test/e2e/jobs.go:10

      [FAILED] Unexpected error:
          <*url.Error | 0xc000456>:
          Post "https://192.0.2.7/api/v1/namespaces": dial tcp 192.0.2.7:443: connect: connection refused
      occurred
      In [BeforeEach] at: test/e2e/framework/framework.go:241 @ 01/05/26 10:20:30.0
    ------------------------------
    FAIL! -- 40 Passed | 2 Failed | 0 Pending | 0 Skipped

- name: a test says only that it timed out, while the API server refuses every call
  category: environment-lost
  log: |
    [It] should scale
    Jan  5 10:00:01.000: INFO: Get pod "web" failed, ignoring for 2s: Get https://192.0.2.7/api/v1/namespaces/a/pods/web: dial tcp 192.0.2.7:443: getsockopt: connection refused
    Jan  5 10:00:03.000: INFO: Get pod "web" failed, ignoring for 2s: Get https://192.0.2.7/api/v1/namespaces/a/pods/web: dial tcp 192.0.2.7:443: getsockopt: connection refused
    Jan  5 10:04:59.000: INFO: Get pod "web" failed, ignoring for 2s: Get https://192.0.2.7/api/v1/namespaces/a/pods/web: dial tcp 192.0.2.7:443: getsockopt: connection refused

    • Failure [300.000 seconds]
    Sets
    test/e2e/sets.go:10
      should scale [It]
      test/e2e/sets.go:20

      Expected error:
          <*errors.errorString | 0xc42>: {
              s: "timed out waiting for the condition",
          }
          timed out waiting for the condition
      not to have occurred

      test/e2e/sets.go:31
    ------------------------------
    FAIL! -- 40 Passed | 1 Failed | 0 Pending | 0 Skipped

- name: clusterloader2 loses its API server
  category: environment-lost
  log: |
    I0105 10:00:00.000000 1 clusterloader.go:205] Running testing/load/config.yaml
    W0105 11:00:00.000000 1 reflector.go:324] failed to list *v1.Pod: Get "https://192.0.2.7/api/v1/pods?limit=500": dial tcp 192.0.2.7:443: connect: connection refused
    E0105 11:20:00.000000 1 clusterloader.go:220] Test Finished
    E0105 11:20:00.000000 1 clusterloader.go:221]   Test: testing/load/config.yaml
    E0105 11:20:00.000000 1 clusterloader.go:222]   Status: Fail
    E0105 11:20:00.000000 1 clusterloader.go:224]   Errors: [namespace test-1 object big-0 creation error: Post "https://192.0.2.7/apis/apps/v1/namespaces/test-1/deployments": dial tcp 192.0.2.7:443: connect: connection refused]
    F0105 11:20:01.000000 1 clusterloader.go:329] 1 tests have failed!

- name: refused connections while the cluster comes up
  category: cluster-setup
  summary: Only 0 of 4 nodes
  log: |
    ... calling validate-cluster
    <5>The connection to the server 192.0.2.7 was refused - did you specify the right host or port?
    Detected 0 ready nodes, found 0 nodes out of expected 4. Your cluster may not be fully functional.
    make: *** [Makefile:3: up] Error 1

- name: a step that never says that it finished
  category: cluster-setup
  evidence: no route to the metadata service
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
    Starting master and configuring firewalls
    configure.sh: fatal: no route to the metadata service
    2026/01/05 10:03:00 main.go:328: Something went wrong: starting e2e cluster: error during ./hack/e2e-internal/e2e-up.sh: exit status 2

- name: kind's control plane does not start
  category: cluster-setup
  evidence: wait-control-plane
  log: |
    Creating cluster "kind" ...
     ✓ Preparing nodes
     ✗ Starting control-plane
    ERROR: failed to create cluster: failed to init node with kubeadm: command "docker exec --privileged kind-control-plane kubeadm init" failed with error: exit status 1
    <60>I0105 10:00:00.000000 1 round_trippers.go:553] GET https://kind-control-plane:6443/healthz?timeout=10s  in 0 milliseconds
    error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster
    + EXIT_VALUE=1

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

- name: an OOM that only the pod's record shows
  category: ci-pod
  summary: test container ran out of memory and was killed at its limit of 4Gi
  evidence: OOMKilled
  log: |
    ok  	example.com/app/a	1.2s
  files:
    finished.json: '{"timestamp": 1767607200, "passed": false, "result": "failure"}'
    podinfo.json: '{"pod": {"spec": {"containers": [{"name": "test", "resources": {"limits": {"memory": "4Gi"}}}]}, "status": {"phase": "Failed", "containerStatuses": [{"name": "test", "state": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}}]}}}'

- name: a pod that was never scheduled
  category: ci-pod
  summary: '0/12 nodes are available: 12 Insufficient cpu'
  missing: [build-log.txt]
  files:
    prowjob.json: '{"spec": {"job": "pull-e2e"}, "status": {"state": "error", "description": "Pod scheduling timeout."}}'
    podinfo.json: '{"pod": {"status": {"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": "0/12 nodes are available: 12 Insufficient cpu. preemption: not helpful."}]}}}'

- name: an evicted pod
  category: ci-pod
  summary: 'evicted: The node was low on resource: ephemeral-storage'
  log: |
    building
    {"component":"entrypoint","level":"error","msg":"Entrypoint received interrupt: terminated"}
  files:
    podinfo.json: '{"pod": {"status": {"phase": "Failed", "reason": "Evicted", "message": "The node was low on resource: ephemeral-storage. Container test was using 90Gi."}}}'

- name: a step's pod that ci-operator could not schedule
  category: ci-pod
  summary: 40 Insufficient memory
  log: |
    INFO[2026-01-05T10:00:00Z] Running step e2e-test.
    ERRO[2026-01-05T11:00:00Z] Some steps failed:
      * could not run steps: step e2e failed: "e2e" test steps failed: "e2e" pod "e2e-test" failed: pod pending for more than 1h0m0s: pod has not been scheduled in 1h0m0s:
    Found 2 events for Pod e2e-test:
    * 0001-01-01T00:00:00Z 0x : 0/40 nodes are available: 40 Insufficient memory. preemption: not helpful.

- name: the linker is killed
  category: ci-pod
  log: |
    # example.com/app/big.test
    /usr/local/go/pkg/tool/linux_amd64/link: signal: killed
    FAIL	example.com/app/big [build failed]
    make: *** [Makefile:8: test] Error 1

- name: the leak check fails a run whose tests passed
  category: teardown
  summary: left 2 cloud resources
  teardown: failed
  log: |
    SUCCESS! -- 50 Passed | 0 Failed | 0 Pending | 0 Skipped
    2026/01/05 11:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
    2026/01/05 11:05:00 process.go:155: Step './hack/e2e-internal/e2e-down.sh' finished in 5m
    2026/01/05 11:06:00 main.go:328: Something went wrong: encountered 1 errors: [Error: 2 leaked resources
    [ disks ]
    +e2e-dynamic-pvc-1 us-east1-b 2 pd-standard READY]

- name: kops cannot delete a subnet
  category: teardown
  teardown: failed
  log: |
    I0105 10:00:00.000000 1 ginkgo.go:101] Running ginkgo test as ginkgo [e2e.test]
    SUCCESS! -- 50 Passed | 0 Failed | 0 Pending | 0 Skipped
    I0105 11:00:00.000000 1 down.go:62] /tmp/kops delete cluster --name e2e.example.com --yes
    <4>subnet:subnet-0a1	still has dependencies, will retry
    Error: not making progress deleting resources; giving up
    Error: exit status 1

- name: credentials run out during the teardown
  category: teardown
  summary: The tests passed, but the teardown failed
  log: |
    2026/01/05 10:00:00 process.go:153: Running: ./hack/ginkgo-e2e.sh
    SUCCESS! -- 50 Passed | 0 Failed | 0 Pending | 0 Skipped
    2026/01/05 11:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-down.sh
    An error occurred (ExpiredToken) when calling the DeleteStack operation: The security token included in the request is expired
    2026/01/05 11:00:05 main.go:328: Something went wrong: encountered 1 errors: [error during ./hack/e2e-internal/e2e-down.sh: exit status 255]

- name: ci-operator's deprovision step fails
  category: teardown
  evidence: still attached
  log: |
    INFO[2026-01-05T10:00:00Z] Running multi-stage phase test
    INFO[2026-01-05T10:00:00Z] Running step e2e-test.
    INFO[2026-01-05T11:00:00Z] Step e2e-test succeeded after 1h0m0s.
    INFO[2026-01-05T11:00:00Z] Running multi-stage phase post
    INFO[2026-01-05T11:00:00Z] Running step e2e-deprovision.
    INFO[2026-01-05T11:30:00Z] Logs for container test in pod e2e-deprovision:
    level=fatal msg=Failed to destroy cluster: volume 3 is still attached
    INFO[2026-01-05T11:30:00Z] Step e2e-deprovision failed after 30m0s.
    ERRO[2026-01-05T11:30:01Z] Some steps failed:

- name: gcloud words a quota in a way that no signature knows
  category: cloud-capacity
  log: |
    ERROR: (gcloud.container.clusters.create) ResponseError: code=403, message=This zone allows 5 clusters; ask for a quota increase.
    + EXIT_VALUE=1

- name: a node that is down shows beside the set-up that it stalled
  category: cluster-setup
  evidence: Kubelet stopped posting
  log: |
    I0105 10:00:00.000000 1 cluster.go:112] Condition Ready of node node-9 is false instead of true. Reason: NodeStatusUnknown, message: Kubelet stopped posting node status.
    F0105 10:15:00.000000 1 clusterloader.go:252] Error while setting up prometheus stack: timed out waiting for the condition

- name: an installer reports its failure in JUnit
  category: cluster-setup
  evidence: operator dns is degraded
  files:
    artifacts/junit_install.xml: '<testsuite><testcase name="install should succeed"><failure>the operator dns is degraded</failure></testcase></testsuite>'
    artifacts/junit_operator.xml: |
      <testsuite name="step graph">
      <testcase name="Run multi-stage test e2e - e2e-conf-test container test"/>
      <testcase name="Run multi-stage test pre phase"><failure>"e2e" pod "e2e-install" failed: the pod failed</failure></testcase>
      </testsuite>
