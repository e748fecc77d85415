# kops.

- id: kops-validation-error
  category: cluster-setup
  transient: true
  match:
    - '(?P<detail>InstanceGroup \S+ did not have enough nodes \d+ vs \d+)'
    - '(?P<detail>machine \S+ has not yet joined cluster)'
    - '(?P<detail>system-(?:node|cluster)-critical pod \S+ is (?:pending|not ready|unknown phase).*)'
    - '(?P<detail>(?:master|control-plane node) \S+ is missing \S+ pod)'
    - '(?P<detail>node \S+ of role \S+ is not ready)'
    - '(?P<detail>has not updated the Kubernetes cluster.s API DNS entry)'
    - '(?P<detail>kube-system pod \S+ is not healthy)'
    - '(?P<detail>InstanceGroup \S+ is missing from the cloud provider)'
  summary: 'The cluster never passed kops'' validation: ${detail}'
  examples:
    match: ['Machine i-0abc machine "i-0abc" has not yet joined cluster']
    noMatch: ['Validating cluster e2e.example.com']

- id: kops-validation-timeout
  category: cluster-setup
  generic: true
  match: ['wait time exceeded during validation', 'cluster did not validate within']
  summary: The cluster never passed kops' validation
  examples:
    match: ['Error: validation failed: wait time exceeded during validation']
    noMatch: ['(will retry): cluster not yet healthy']

- id: kops-task-failed
  category: cluster-setup
  generic: true
  match: ['deadline exceeded executing task (?P<task>\S+?)\.? Example error: (?P<detail>.+)']
  summary: 'kops could not create ${task}: ${detail}'
  examples:
    match: ['Error: error running tasks: deadline exceeded executing task VPC/e2e. Example error: error creating VPC']
    noMatch: ['Tasks: 52 done / 131 total; 24 can run']

- id: kops-cluster-exists
  category: leaked-resources
  match: ['cluster \W{1,2}(?P<leftover>[\w.-]+)\W{1,2} already exists; use .kops update cluster']
  summary: The kops state store still holds the cluster ${leftover} of an earlier run
  examples:
    match: ["Error: cluster \"e2e.example.com\" already exists; use 'kops update cluster' to apply changes"]
    noMatch: ['Error: Cluster.kops.k8s.io "e2e.example.com" not found']

- id: kops-delete-stuck
  category: teardown
  match: ['[nN]ot making progress deleting resources; giving up', 'wait time exceeded during resources deletion']
  summary: kops gave up deleting the cluster's resources
  examples:
    match: ['Error: not making progress deleting resources; giving up']
    noMatch: ['Not all resources deleted; waiting before reattempting deletion']

- id: kops-deleting
  role: fact
  match: ['(?P<undeleted>[a-z-]+:\S+)\s+(?:still has dependencies, will retry|error deleting resources, will retry)']
  examples:
    match: ["vpc:vpc-0a1b2c\tstill has dependencies, will retry"]
    noMatch: ['Deleted cluster: "e2e.example.com"']

- id: kops-ready
  role: recovery
  match: ['Your cluster \S+ is ready']
  examples:
    match: ['Your cluster e2e.example.com is ready']
    noMatch: ['Cluster is starting.  It should be ready in a few minutes.']

- id: kops-spec-failed
  category: cluster-setup
  generic: true
  transient: true
  match: ['(?P<detail>error (?:building complete spec|building tasks|reading cluster configuration|reading state store|running tasks).*)']
  unless: ['deadline exceeded executing task', 'error reading cluster configuration: Cluster\S* \S+ not found']
  summary: 'kops could not create the cluster: ${detail}'
  examples:
    match: ['Error: error building complete spec: failed to get bucket details for "s3://example-state"']
    noMatch: ['Building tasks for e2e.example.com']
