# kubetest, kubetest2, and the scripts under Kubernetes' cluster/ and hack/ folders.

- id: kubetest-timeout
  role: timeout
  match:
    - '(?:Interrupt|Abort|Terminate testing) after (?P<limit>[\dhms.]+) timeout'
    - 'Terminate testing after 15m after (?P<limit>[\dhms.]+) timeout'
    - 'kubetest --timeout triggered'
  summary: kubetest --timeout
  examples:
    match: ['process.go:199: Interrupt after 15h0m0s timeout during ./hack/ginkgo-e2e.sh. Will terminate in another 15m']
    noMatch: ['main.go:339: Limiting testing to 15h0m0s']

- id: kubetest-failed
  role: wrapper
  match: ['Something went wrong: ', '^Error: exit status [1-9]', 'failed to run \w+ tester', 'e2e\.go:\d+: Error (?:running|starting) ', '^Error: error encountered during ']
  examples:
    match: ['main.go:331: Something went wrong: encountered 1 errors: [error during ./hack/ginkgo-e2e.sh: exit status 1]']
    noMatch: ["process.go:155: Step './hack/ginkgo-e2e.sh' finished in 1h"]

- id: runner-report
  role: fact
  match: ['(?P<closingReport>Something went wrong: |[sS]ome steps failed:|could not run steps: )']
  examples:
    match: ['main.go:331: Something went wrong: encountered 1 errors']
    noMatch: ['Running step e2e-test.']

- id: kubetest-leak-check
  category: teardown
  match: ['Error: (?P<count>\d+) leaked resources', 'FAIL: Google Cloud Platform resources leaked while running tests']
  summary: The run left[[ ${count}]] cloud resources behind
  advice: artifacts/gcp-resources-diff.txt lists them. A test that creates cloud resources has to delete them too.
  examples:
    match: ['Something went wrong: encountered 1 errors: [Error: 4 leaked resources']
    noMatch: ['Cleaning up any leaked resources from previous cluster']

- id: kubetest-previous-teardown
  category: leaked-resources
  generic: true
  match: ['error tearing down previous cluster']
  summary: What an earlier run left in the project could not be torn down
  examples:
    match: ['Something went wrong: error tearing down previous cluster: error during ./hack/e2e-internal/e2e-down.sh: exit status 1']
    noMatch: ['Bringing down cluster']

- id: kubetest-release-missing
  category: dependency-fetch
  match:
    - '(?P<detail>failed to acquire k8s binaries.*)'
    - '(?P<detail>failed to (?:get (?:ginkgo test package|packages) from published releases|download (?:release tar|kops from url)|resolve kubernetes version marker).*)'
    - '(?P<detail>Failed to set release from .*)'
  unless: ['error during make', 'bazel']
  generic: true
  summary: 'The Kubernetes release could not be downloaded: ${detail}'
  examples:
    match:
      - 'Something went wrong: failed to acquire k8s binaries: error during ./get-kube.sh: exit status 22'
      - 'Failed to set release from https://example.com/ci/latest.txt (Unexpected HTTP status code: 404)'
    noMatch: ['Something went wrong: failed to acquire k8s binaries: error during make -C /k8s quick-release: exit status 2']

- id: kube-up-control-plane
  category: cluster-setup
  match: ['Cluster failed to initialize within (?P<seconds>\d+) seconds']
  summary: The API server did not answer within ${seconds} seconds of the cluster's creation
  advice: Read the control plane's kubelet, kube-apiserver and start-up logs. A change to any of them can cause this.
  examples:
    match: ['.......Cluster failed to initialize within 300 seconds.']
    noMatch: ['Waiting up to 300 seconds for cluster initialization.']

- id: kube-up-nodes
  category: cluster-setup
  match:
    - 'Detected (?P<ready>\d+) ready nodes, found \d+ nodes out of expected (?P<expected>\d+)'
    - 'Found only (?P<ready>\d+) ready hollow-nodes while waiting for (?P<expected>\d+)'
  summary: Only ${ready} of ${expected} nodes became ready
  advice: Read the kubelet log of a node that did not join.
  examples:
    match: ['Detected 4 ready nodes, found 4 nodes out of expected 101. Your cluster may not be fully functional.']
    noMatch: ['Waiting for 101 ready nodes. 4 ready nodes, 4 registered. Retrying.']

- id: kube-up-failed
  category: cluster-setup
  transient: true
  match:
    - '(?P<detail>Validation returned one or more failed components)'
    - '(?P<detail>Timeout waiting for all hollow-nodes to become Running)'
    - '(?P<detail>Failed to (?:get nodes\.|create master instance|create (?:instance template|firewall|static ip)))'
    - '(?P<detail>Timeout while waiting for group to become stable)'
    - 'ERROR: (?P<detail>Timeout while waiting for .*)'
    - '(?P<detail>Timeout while waiting for master IP visibility|Load balancer failed to initialize within \d+ seconds)'
  summary: 'The cluster did not come up: ${detail}'
  examples:
    match: ['Validation returned one or more failed components. Cluster is probably broken.']
    noMatch: ['Cluster not working yet.', 'Failed to get nodes: context canceled']

- id: node-e2e-no-instance
  category: cluster-setup
  generic: true
  match: ['[uU]nable to create gce instance with running docker daemon for image ?(?P<image>[\w-]*)']
  summary: The node tests' machine[[ with the image ${image}]] did not come up
  examples:
    match: ['unable to create gce instance with running docker daemon for image base-1.  instance tmp-node-e2e-1 not in state RUNNING, was STAGING']
    noMatch: ['Creating instance {image:base-1} with service account "ci@example.com"']

- id: knative-setup-failed
  category: cluster-setup
  generic: true
  match: ['ERROR: (?P<part>Knative|cluster|test) setup failed']
  summary: The e2e script's ${part} setup failed
  examples:
    match: ['ERROR: Knative setup failed']
    noMatch: ['ERROR: Integration tests FAILED']

- id: kube-up-done
  role: recovery
  match: ['Cluster validation succeeded', 'cluster should be in working order']
  examples:
    match: ['Cluster validation succeeded']
    noMatch: ['Validating gce cluster, MULTIZONE=']

- id: kube-verify
  category: build
  generic: true
  match: ['FAILED +(?:\S*/)?(?P<check>verify-[\w.-]+)', 'make(?:\[\d+\])?: \*\*\* \[(?:\S+:\d+: )?(?P<check>(?:verify|lint|vet|fmt|generate)[\w-]*)\] Error']
  summary: The check ${check} failed
  examples:
    match: ['FAILED   hack/make-rules/../../hack/verify-gofmt.sh 12s', 'make: *** [Makefile:20: lint] Error 1']
    noMatch: ['SUCCESS  verify-gofmt.sh 12s']

- id: kube-verify-passed
  role: recovery
  match: ['SUCCESS +(?:\S*/)?verify-']
  examples:
    match: ['SUCCESS  verify-gofmt.sh 12s']
    noMatch: ['Verifying verify-gofmt.sh']

- id: generated-files-stale
  category: build
  match:
    - '(?P<detail>Your vendored results are different)'
    - '(?P<detail>(?:\S+ ){1,4}(?:is|are) out of date\W+ ?(?:[pP]lease )?(?:[rR]un|regenerate|update).*)'
    - '(?P<detail>(?:[gG]enerated|[vV]endored) \w+ (?:needs? to be updated|(?:is|are) (?:out of date|not up.to.date|stale)).*)'
    - '(?P<detail>[pP]lease run \W?\S*hack/update-[\w.-]+)'
    - '(?P<detail>(?:go\.mod|go\.sum|go module files) (?:is|are) (?:not tidy|out of date|dirty))'
    - '(?P<detail>[pP]lease run \W?(?:make (?:gen|manifests|update|fmt|vendor|bundle|tidy)[\w-]*|go mod (?:tidy|vendor)|go generate|gofmt))'
    - '(?P<detail>files were modified by this hook)'
  summary: 'Generated or vendored files are out of date: ${detail}'
  advice: Run the update script that the log names, and commit what it changes.
  examples:
    match:
      - 'api/openapi-spec is out of date. Please run hack/update-openapi-spec.sh'
      - 'The tree changed. Please run ''make generate'' and commit.'
    noMatch: ['api/openapi-spec up to date.']

- id: log-bucket
  role: fact
  match: ['to GCS directly at (?:path: )?\W?(?P<logBucket>gs://[\w./-]+)']
  examples:
    match: ['e2e.go:569: Dumping logs from nodes to GCS directly at path: gs://example-logs/job/1']
    noMatch: ["Dumping logs from master locally to '/logs/artifacts'"]

- id: log-dump-no-master
  role: fact
  match: ['(?P<dumpProblem>Could not detect Kubernetes master node|Master not detected)', '(?P<dumpProblem>/instances/\S+-master\W was not found)']
  examples:
    match: ['Master not detected. Is the cluster up?']
    noMatch: ["Trying to find master named 'e2e-master'"]

- id: log-dump-noise
  role: noise
  match: ['scp: /var/log/.*No such file or directory', 'ERROR: \(gcloud\.compute\.scp\)', 'error dumping node ', '\(gcloud\.[\w.-]+\.describe\) Could not fetch resource', 'The resource \S+/(?:firewalls|instances|addresses|networks|subnetworks|disks|clusters)/\S+ was not found']
  examples:
    match: ['scp: /var/log/cluster-autoscaler.log*: No such file or directory']
    noMatch: ['./log-dump.sh: line 74: detect-project: command not found']

- id: kube-shell-test
  category: test-failure
  generic: true
  match: ['^Error when running (?P<test>run_\w+)']
  summary: The shell test ${test} failed
  examples:
    match: ['Error when running run_namespace_tests']
    noMatch: ['+++ Running case: test-cmd.run_namespace_tests']

- id: kube-shell-test-passed
  role: recovery
  match: ['^\+\+\+ exit code: 0$']
  examples:
    match: ['+++ exit code: 0']
    noMatch: ['+++ exit code: 1']
