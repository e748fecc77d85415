# OpenShift's ci-operator and installer.

- id: ci-operator-evicted
  category: ci-pod
  match:
    - '(?:BuildPodEvicted:|failed containers: [^)]*\): Evicted) (?P<detail>[^.]+)'
    - 'failed containers: [^)]*\): (?P<detail>(?:OutOf\w+|NodeLost|Shutdown|Terminated|UnexpectedAdmissionError|Preempting)[^.]*)'
  summary: 'A CI pod was evicted from its node: ${detail}'
  advice: If this repeats, raise the step's resource requests to what it really uses.
  examples:
    match: ['the pod ci-op-a/unit failed after 2m (failed containers: ): Evicted The node was low on resource: ephemeral-storage.']
    noMatch: ['the pod ci-op-a/unit failed after 2m (failed containers: test): ContainerFailed one or more containers exited']

- id: ci-operator-oom
  category: ci-pod
  match:
    - 'Container (?P<container>[\w-]+) exited with code \d+, reason OOMKilled'
    - 'Container (?P<container>[\w-]+) in pod \S+ failed, exit code \d+, reason OOMKilled'
    - 'the (?P<container>build) \S+ failed after \S+ with reason OutOfMemoryKilled'
  summary: The ${container} container of a CI pod ran out of memory and was killed
  advice: Compare the step's memory limit with what it uses. A change that needs much more memory can cause this too.
  examples:
    match: ['Container test exited with code 137, reason OOMKilled']
    noMatch: ['Container test exited with code 1, reason Error']

- id: ci-operator-unscheduled
  category: ci-pod
  match:
    - '(?:pod pending for more than|didn.t start running within|pod has not been scheduled in|containers have not started in) .*?(?P<detail>\d+/\d+ nodes are available[^.]*)'
    - '^\s*\* .*: (?P<detail>0/\d+ nodes are available[^.]*)'
  summary: 'A CI pod was never scheduled: ${detail}'
  advice: The build cluster had no node with room for the pod. If this repeats, check the step's requests and node selectors.
  examples:
    match: ['* 2026-01-01T10:00:00Z 12x default-scheduler: 0/40 nodes are available: 40 Insufficient memory.']
    noMatch: ['event for web: {default-scheduler } FailedScheduling: 0/3 nodes are available']

- id: ci-operator-pending
  category: ci-pod
  generic: true
  match: ['pod pending for more than', '(?:pod|build) didn.t start running within', 'containers have not started in \d', 'pod has not been scheduled in', 'unable to create pod: ']
  summary: A CI pod never started
  examples:
    match: ['step unit failed: pod pending for more than 1h0m0s: containers have not started in 1h0m0s: test']
    noMatch: ['Waiting for pod to start running']

- id: ci-operator-deleted
  category: ci-pod
  match:
    - 'The (?P<what>namespace) in which this test is executing has been deleted'
    - '(?:the|The) (?P<what>pod) \S+ was deleted without completing'
    - '(?P<what>pod) was deleted while ci-operator step was waiting'
    - 'with reason Build(?P<what>Pod)Deleted'
    - 'could not watch (?P<what>pod): pods? \S+ not found'
    - 'could not initialize (?P<what>namespace): .*being terminated'
    - '(?P<what>Pod) \S+ is being unexpectedly deleted'
    - 'unable to create new content in (?P<what>namespace) ci-op-\w+ because it is being terminated'
  summary: The job's CI ${what} was deleted while the job ran
  examples:
    match:
      - 'The namespace in which this test is executing has been deleted, cancelling the test...'
      - 'WARN[2026-01-01T10:00:00Z] Pod e2e-test is being unexpectedly deleted:'
    noMatch: ['cleanup: Deleting pods with label ci.openshift.io/multi-stage-test=e2e', 'Pod e2e-test is being deleted as expected']

- id: ci-operator-cluster-down
  category: ci-pod
  match:
    - 'could not run steps: .*dial tcp 172\.30\.0\.1:443: (?P<detail>(?:connect: )?[\w/ ]+)'
    - 'could not run steps: .*(?P<detail>etcdserver: (?:request timed out|leader changed|no leader))'
    - 'with reason (?P<detail>CannotCreateBuildPod|CannotRetrieveServiceAccount|NoBuildContainerStatus)'
  summary: 'The cluster that runs the job''s pods failed ci-operator: ${detail}'
  examples:
    match: ['* could not run steps: step src failed: could not get build src: Get "https://172.30.0.1:443/apis/build.openshift.io/v1": dial tcp 172.30.0.1:443: connect: connection refused']
    noMatch: ['manager: Get "https://172.30.0.1:443/api": dial tcp 172.30.0.1:443: connect: connection refused']

- id: ci-operator-import
  category: dependency-fetch
  match:
    - '(?P<detail>(?:unable|failed) to import (?:\S+ release image|release \S+ to tag|image stream |tag \S+ (?:at|after)).*)'
    - 'step \S+ failed: .*?(?P<detail>(?:unable to|could not|failed to) import .*)'
    - '(?P<detail>failed to wait for importing imagestreamtags.*)'
    - '(?P<detail>failed to (?:resolve|request latest) release.*)'
    - 'with reason (?P<detail>PullBuilderImageFailed|FetchImageContentFailed)'
    - '(?P<detail>could not resolve base image.*)'
  summary: 'ci-operator could not get an input image: ${detail}'
  examples:
    match:
      - 'the build src failed after 30s with reason PullBuilderImageFailed: Failed pulling builder image.'
      - 'step [release:arm64-latest] failed: unable to import arm64-latest release image: timed out waiting for the condition'
    noMatch: ['Importing release image latest.', '[FAILED] failed to import image into the stream under test']

- id: ci-operator-input
  category: dependency-fetch
  generic: true
  match: ['step \[(?P<input>(?:input|release-inputs?|release):[^\]]+)\] failed']
  summary: ci-operator could not prepare ${input}
  examples:
    match: ['could not run steps: step [release:latest] failed: the following tags could not be imported']
    noMatch: ['Running [input:root], src, [release:latest]']

- id: ci-operator-build
  category: build
  generic: true
  match: ['the build (?P<image>\S+) failed after \S+ with reason (?:DockerBuildFailed|GenericBuildFailed)']
  summary: The image build ${image} failed
  examples:
    match: ['the build bin-amd64 failed after 2m with reason DockerBuildFailed: Dockerfile build strategy has failed.']
    noMatch: ['Build bin-amd64 succeeded after 2m']

- id: ci-operator-failed
  role: wrapper
  match: ['could not run steps: ', '[sS]ome steps failed:', 'Reporting job state \W{1,2}failed', 'Step \S+ failed after \d', 'in pod \S+ failed, exit code']
  examples:
    match: ['ERRO[2026-01-01T10:00:00Z] Some steps failed:']
    noMatch: ['Step e2e-test succeeded after 1h2m.']

- id: openshift-bootstrap
  category: cluster-setup
  match:
    - '(?P<detail>Bootstrap failed to complete[^"]*)'
    - '(?P<detail>failed to initialize the cluster[^"]*)'
    - '(?P<detail>(?:[fF]ailed )?waiting for (?:Kubernetes API|bootstrap-complete|openshift-console URL)): '
    - '(?P<detail>hosted cluster version rollout never completed)'
    - '(?P<detail>failed to provision control-plane machines[^"]*)'
  summary: 'The OpenShift cluster did not finish installing: ${detail}'
  examples:
    match:
      - 'level=fatal msg="failed to initialize the cluster: Cluster operator console is not available"'
      - 'level=error msg=failed to provision control-plane machines within 15m0s'
    noMatch: ['level=info msg="Waiting up to 30m0s for the Kubernetes API"']

- id: openshift-install-failed
  category: cluster-setup
  generic: true
  match: ['failed to fetch Cluster: failed to generate asset', 'Installer exit with code [1-9]', 'Error executing openshift-install']
  summary: The OpenShift installer failed
  examples:
    match: ['level=fatal msg="failed to fetch Cluster: failed to generate asset \"Cluster\": failed to create cluster"']
    noMatch: ['Installer exit with code 0']

- id: openshift-monitor
  role: noise
  match: ['^[A-Z][a-z]{2} \d\d [\d:.]+ (?:- \S+ +)?[EWI] .* reason/[A-Z]', 'backend-disruption-name/', 'disruption sample failed', 'event interval matches']
  examples:
    match: ['Jan 05 10:00:00.000 W namespace/dns pod/dns-1 reason/BackOff Back-off pulling image "registry.example.com/dns"']
    noMatch: ['Back-off pulling image "registry.example.com/dns"']

- id: openshift-installed
  role: recovery
  match: ['Install complete!']
  examples:
    match: ['level=info msg="Install complete!"']
    noMatch: ['level=info msg="Creating cluster..."']

- id: openshift-leftover
  category: leaked-resources
  match:
    - 'record(?:\(s\))? \W{0,3}(?P<leftover>[\w.-]+?)\.?\W{0,3} already exists in DNS [zZ]one'
    - 'zone already has record sets for the domain of the cluster'
  summary: A DNS record[[ for ${leftover}]] of an earlier cluster is still in the zone
  examples:
    match:
      - 'record api.e2e.example.com. already exists in DNS Zone (p/z) and might be in use by another cluster'
      - 'record(s) ["api.e2e.example.com."] already exists in DNS Zone (p/z) and might be in use by another cluster'
    noMatch: ['Creating DNS record api.e2e.example.com']

- id: openshift-quota
  category: cloud-capacity
  match: ['error\(MissingQuota\): (?P<quota>\S+) is not available']
  summary: The account has too little of its quota ${quota} left for an OpenShift cluster
  advice: Look for leftovers that hold the quota. If there are none, the account needs a higher quota.
  examples:
    match: ['failed to generate asset "Platform Quota Check": error(MissingQuota): Cores is not available because the required number of resources (24) is more than remaining quota of 8']
    noMatch: ['level=debug msg="Generating Platform Quota Check..."']
