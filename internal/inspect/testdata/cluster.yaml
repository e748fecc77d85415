# Runs whose cluster or pod failed them. cases_test.go describes the form.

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

- name: the cloud says afterwards that it took the machine
  category: environment-lost
  evidence: hostError
  log: |
    --- FAIL: TestServe (600.00s)
        serve_test.go:8: timed out waiting for the condition
    + gcloud compute operations list
    systemevent-1 compute.instances.hostError us-east1-b/instances/e2e-master 200 DONE

- name: a script's clean-up fails in an unknown way
  category: teardown
  summary: the rack is locked
  log: |
    SUCCESS! -- 50 Passed | 0 Failed | 0 Pending | 0 Skipped
    + cleanup
    ERROR: labctl: the rack is locked by an operator
    + EXIT_VALUE=1

- name: the suite cannot delete its cluster after every spec has passed
  category: teardown
  log: |
    [SynchronizedAfterSuite] [FAILED] [600.000 seconds]
    test/e2e/suite_test.go:80

      [FAILED] failed to delete the workload cluster: context deadline exceeded
      In [SynchronizedAfterSuite] at: test/e2e/suite_test.go:91 @ 01/05/26 11:00:00.0
    ------------------------------
    FAIL! -- 12 Passed | 0 Failed | 0 Pending | 0 Skipped

- name: an init container fails
  category: ci-pod
  summary: init container initupload failed
  evidence: bucket is read-only
  files:
    podinfo.json: |
      {"pod": {"status": {"phase": "Failed", "initContainerStatuses": [
        {"name": "initupload", "state": {"terminated": {"exitCode": 1, "message": "uploading\nfailed to upload: bucket is read-only\n"}}}]}}}

- name: an init container fails for a clone that did
  category: checkout
  evidence: Merge conflict in go.mod
  files:
    podinfo.json: |
      {"pod": {"status": {"phase": "Failed", "initContainerStatuses": [{"name": "initupload", "state": {"terminated": {"exitCode": 1, "reason": "Error"}}}]}}}
    clone-records.json: |
      [{"refs": {"org": "example", "repo": "project"}, "failed": true,
        "commands": [{"command": "git merge abc", "output": "CONFLICT (content): Merge conflict in go.mod", "error": "exit status 1"}]}]

- name: two timeouts are an outage when the log dump then finds no master
  category: environment-lost
  log: |
    2025/03/01 02:00:00 process.go:153: Running: ./hack/e2e-internal/e2e-up.sh
    2025/03/01 02:07:00 process.go:155: Step './hack/e2e-internal/e2e-up.sh' finished in 7m0s
    E0301 03:00:00.000000    1 reflector.go:123] Failed to list *v1.Pod: Get https://192.0.2.7/api/v1/pods: dial tcp 192.0.2.7:443: i/o timeout
    E0301 03:00:30.000000    1 reflector.go:123] Failed to list *v1.Node: Get https://192.0.2.7/api/v1/nodes: dial tcp 192.0.2.7:443: i/o timeout
    2025/03/01 05:00:00 process.go:153: Running: ./cluster/log-dump/log-dump.sh /logs
    Master not detected. Is the cluster up?
    2025/03/01 05:01:00 main.go:319: Something went wrong: encountered 1 errors: [error during ./run-e2e.sh cluster-loader2: exit status 1]
  summary: stopped answering
  confidence: low

- name: kops creates its cluster after it has deleted the last one
  category: cloud-capacity
  log: |
    I0301 05:35:01.111424   1 down.go:62] /tmp/kops delete cluster --name e2e.example.com --yes
    I0301 05:35:02.216997   1 up.go:233] /tmp/kops create cluster --name e2e.example.com --cloud aws
    Error: api error VpcLimitExceeded: The maximum number of VPCs has been reached.
    Error: exit status 1

- name: a teardown that fails after the machine went away is not the cause
  category: environment-lost
  log: |
    Will run 212 of 701 specs
    ssh: connect to host 192.0.2.7 port 22: No route to host
    Error: exit status 255
    Error: down failed to release boskos resource: status 500 Internal Server Error, statusCode 500 releasing project-4

- name: a set-up that passed in another region is green
  category: passed
  log: |
    ERROR: (gcloud.container.clusters.create) Google Compute Engine does not have enough resources available to fulfill request: us-east1-b.
    2025/03/01 02:07:00 main.go:314: Something went wrong: starting e2e cluster: error creating cluster: exit status 1
    Trying us-west1
    --- PASS: TestCart (21.40s)
    ok  	example.com/shop/e2e	611.204s
    + EXIT_VALUE=0

- name: an error that its tool goes on from yields to one that it does not
  category: cluster-setup
  log: |
    level=warning msg=will skip the check of quotas: User: arn:aws:iam::111122223333:user/ci is not authorized to perform: servicequotas:ListServiceQuotas
    level=info msg=Creating infrastructure resources...
    level=error msg=Bootstrap failed to complete: timed out
    + EXIT_VALUE=1

- name: the cloud's word that it had no room follows the wait that ran out
  category: cloud-capacity
  log: |
    InstanceGroup	nodes-a	InstanceGroup "nodes-a" did not have enough nodes 188 vs 500
    Error: validation failed: wait time exceeded during validation
    "StatusMessage": "You have requested more vCPU capacity than your current vCPU limit of 384 allows"
    + EXIT_VALUE=1

- name: a master that was missing before the run began confirms no outage
  category: test-failure
  log: |
    Could not detect Kubernetes master node.
    • Failure [150.004 seconds]
    Pods
    test/e2e/pods.go:660
      starts a pod [It]
      test/e2e/pods.go:520

      Expected error:
          Post https://192.0.2.7/api/v1/namespaces: dial tcp 192.0.2.7:443: i/o timeout
      not to have occurred
    ------------------------------

- name: one that is missing afterwards does
  category: environment-lost
  log: |
    • Failure [150.004 seconds]
    Pods
    test/e2e/pods.go:660
      starts a pod [It]
      test/e2e/pods.go:520

      Expected error:
          Post https://192.0.2.7/api/v1/namespaces: dial tcp 192.0.2.7:443: i/o timeout
      not to have occurred
    ------------------------------
    Could not detect Kubernetes master node.
