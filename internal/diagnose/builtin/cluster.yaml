# The cluster under test, as client-go, kubectl, ssh and the e2e framework see it.
# Most of these are symptoms: healthy runs print a few, and only a run of them means a loss.

- id: api-unreachable
  role: symptom
  category: environment-lost
  match:
    - 'dial tcp (?P<host>[\d.]+|\[[\da-f:]+\]):6443: (?:connect: |getsockopt: )?(?:connection (?:refused|timed out)|i/o timeout|no route to host|network is unreachable)'
    - 'The connection to the server (?P<host>[\w.-]+)(?::\d+)? was refused'
    - 'Unable to connect to the server: (?:dial tcp (?P<host>[\d.]+):)?'
    - 'http2: client connection lost'
    - 'https://(?P<host>[\w.-]+|\[[\da-f:]+\])(?::\d+)?/api(?:s/|/v1/(?:namespaces|nodes|pods|services|endpoints|events|secrets|configmaps|persistentvol|replicationcon|serviceacc|resourcequ|limitranges|componentst)|s?[?":])\S*(?:: EOF| (?:dial tcp|net/http: (?:TLS handshake timeout|request canceled while)|read tcp|unexpected EOF|http2: server sent GOAWAY))'
    - 'https://(?P<host>[\d.]+|api[.-][\w.-]+|\[[\da-f:]+\])(?::6?443)?/(?:version|healthz|readyz|livez)\S* (?:dial tcp|net/http: TLS handshake timeout|read tcp|EOF|unexpected EOF)'
  unless:
    - 'webhook'
    - '127\.0\.0\.1'
    - 'localhost'
    - '\[::1\]'
    - '[pP]robe (?:failed|errored)'
    - '[bB]oskos'
    - '\.svc[:./]'
    - '(?:10\.96|10\.0|172\.30|100\.64)\.0\.1:443'
    - 'x509: '
    - 'getting credentials: '
  summary: The control plane[[ at ${host}]] stopped answering
  examples:
    match:
      - 'Get "https://192.0.2.7/api/v1/nodes": dial tcp 192.0.2.7:443: i/o timeout'
      - 'The connection to the server 192.0.2.7 was refused - did you specify the right host or port?'
      - 'Get "https://api.e2e.example.com/apis/apps/v1/deployments": http2: server sent GOAWAY and closed the connection; LastStreamID=7'
      - 'Get "https://192.0.2.7/version?timeout=32s": net/http: TLS handshake timeout'
    noMatch:
      - 'failed calling webhook "v.example.com": Post "https://hook.ns.svc:443/": dial tcp 10.96.0.9:443: connect: connection refused'
      - 'The connection to the server localhost:8080 was refused - did you specify the right host or port?'
      - 'Get "https://shop.example.com/api/cart": dial tcp 192.0.2.9:443: i/o timeout'
      - 'Get "https://metrics.example.com/api/v1/query?query=up": EOF'
      - 'Get "https://192.0.2.9:8443/healthz": dial tcp 192.0.2.9:8443: connect: connection refused'
      - 'Unable to connect to the server: getting credentials: exec: executable auth-plugin not found'

- id: local-api-unreachable
  role: symptom
  category: environment-lost
  generic: true
  match:
    - 'https://127\.0\.0\.1:\d+/apis?/\S+ (?:dial tcp|net/http: TLS handshake timeout|read tcp|EOF)'
    - 'The connection to the server 127\.0\.0\.1:\d+ was refused'
  unless: ['reflector\.go', 'webhook']
  summary: The local cluster's API server stopped answering
  advice: The control plane runs the code under test, so read its logs before blaming the machine.
  examples:
    match: ['Get "https://127.0.0.1:40123/api/v1/nodes": dial tcp 127.0.0.1:40123: connect: connection refused']
    noMatch: ['reflector.go:150] Failed to watch *v1.Pod: Get "https://127.0.0.1:40123/api/v1/pods": dial tcp 127.0.0.1:40123: connect: connection refused']

- id: ssh-unreachable
  role: symptom
  category: environment-lost
  match:
    - '(?:error dialing|error getting SSH client to) [\w.-]*@(?P<host>[\w.-]+):22'
    - 'ssh: connect to host (?P<host>[\w.-]+) port 22: '
    - 'dial tcp (?P<host>[\d.]+):22: '
  unless: ['unable to authenticate', 'github\.com']
  summary: The cluster's machine at ${host} stopped answering SSH
  examples:
    match: ["error dialing prow@192.0.2.7:22: 'dial tcp 192.0.2.7:22: connect: connection timed out', retrying"]
    noMatch: ["error dialing prow@192.0.2.7:22: 'ssh: handshake failed: ssh: unable to authenticate'"]

- id: node-not-ready
  role: symptom
  category: environment-lost
  match:
    - 'Condition Ready of node (?P<host>\S+) is false(?: instead of true|, but Node is tainted)'
    - 'Not ready nodes: \W*(?P<host>[a-z][\w.-]+)?'
    - 'All nodes should be ready after test'
    - 'No (?:SSH tunnels currently open|agent available)'
    - 'Kubelet stopped posting node status'
    - 'NodeNotReady: Node is not ready'
    - 'Deleting node (?P<host>\S+) because it does not exist in the cloud provider'
    - 'error dialing backend: dial tcp (?P<host>[\d.]+):10250: (?:connect: )?(?:i/o timeout|connection timed out|no route to host)'
    - 'https://(?P<host>[\w.-]+):10250/containerLogs/\S+ dial tcp .*(?:i/o timeout|connection timed out|no route to host)'
    - 'Pod was terminated in response to imminent node shutdown'
    - 'Pod was rejected as the node is shutting down'
    - 'PodGC: node no longer exists'
    - 'Node (?P<host>\S+) which was running pod \S+ is unresponsive'
  unless: ['Node Info: ', '\b(?:[eE]xpect(?:ed|ing)?|[wW]ant|should have)\b']
  summary: The node[[ ${host}]] stopped being ready
  advice: Read that node's kubelet and container runtime logs. A change to either can cause this too.
  examples:
    match:
      - 'Condition Ready of node worker-1 is false instead of true. Reason: NodeStatusUnknown, message: Kubelet stopped posting node status.'
      - 'Error from server: error dialing backend: dial tcp 192.0.2.8:10250: connect: no route to host'
      - 'pod "web" failed with status: Terminated: Pod was terminated in response to imminent node shutdown.'
    noMatch:
      - 'Condition Ready of node worker-1 is true instead of false.'
      - 'error dialing backend: dial tcp 192.0.2.8:10250: connect: connection refused'
      - 'expected the message "Pod was terminated in response to imminent node shutdown."'
      - '"Failed to scrape node" err="dial tcp 192.0.2.8:10250: i/o timeout"'

# etcd's own tests provoke these errors on purpose, so they count only as Kubernetes passes them on.
- id: etcd-leader-lost
  role: symptom
  generic: true
  category: environment-lost
  match:
    - '(?:Error from server|Internal error occurred|\[FAILED\] |INFO: |FAIL: |Message: |\.go:\d+\] |(?:creation|updating|patching|deletion) error: ).*etcdserver: (?:leader changed|no leader|request timed out, possibly due to)'
    - '\b(?:[nN]amespace|[pP]od|[nN]ode|[dD]eployment|[cC]onfig[mM]ap|[sS]ecret|[sS]ervice)s?\b.*: etcdserver: (?:leader changed|no leader|request timed out, possibly due to)'
    - '^ *(?:rpc error: code = \w+ desc = )?etcdserver: (?:leader changed|no leader|request timed out, possibly due to)'
  unless: ['(?:leaderelection|reflector|status|cacher)\.go:', '"(?:caller|logger)":', '\b(?:want|[eE]xpected|injected)\b.*etcdserver']
  summary: The cluster's etcd lost its leader
  advice: Read the etcd and kubelet logs of the control plane. A slow disk or a lost machine is the usual reason.
  examples:
    match:
      - 'Error from server: etcdserver: no leader'
      - 'Jan  5 10:00:00.000: INFO: Unexpected error while creating namespace: etcdserver: leader changed'
      - '    rpc error: code = Unavailable desc = etcdserver: leader changed'
      - 'namespace test-1 object web-0 creation error: etcdserver: request timed out, possibly due to previous leader failure'
    noMatch:
      - '    lease_test.go:40: etcdserver: leader changed'
      - "        \t            \tetcdserver: no leader"
      - 'Error: etcdserver: no leader'
      - '{"level":"warn","caller":"v3/retry_interceptor.go:63","msg":"retrying on node 2: etcdserver: leader changed"}'
      - 'leaderelection.go:340] Failed to update lock: etcdserver: leader changed'

# Generic, because a change that overloads the control plane has the same effect.
- id: etcd-unavailable
  role: symptom
  category: environment-lost
  generic: true
  match:
    - '(?:Error from server|Internal error occurred|\[FAILED\] |INFO: |FAIL: |Message: |\.go:\d+\] |(?:creation|updating|patching|deletion) error: ).*etcdserver: request timed out(?:$|[^,]|, waiting)'
    - '\b(?:[nN]amespace|[pP]od|[nN]ode|[dD]eployment|[cC]onfig[mM]ap|[sS]ecret|[sS]ervice)s?\b.*: etcdserver: request timed out(?:$|[^,]|, waiting)'
    - '^ *(?:rpc error: code = \w+ desc = )?etcdserver: request timed out(?:$|[^,]|, waiting)'
    - 'the server is currently unable to handle the request \((?:\w+ namespaces[ )]|\w+ (?:nodes|pods)\))'
    - 'unable to return a response in the time allotted, but may still be processing the request \(\w+ (?:namespaces|nodes|pods)\)'
    - '(?:Error from server|an error on the server).*apiserver is shutting down'
  unless: ['(?:leaderelection|reflector|status|cacher)\.go:', '"(?:caller|logger)":', '\b(?:want|[eE]xpected|injected)\b.*etcdserver']
  summary: The API server or its etcd stopped serving requests
  advice: Read the logs of etcd and the API server. A change that overloads them can cause this too.
  examples:
    match:
      - 'Error from server: etcdserver: request timed out'
      - 'namespace test-1 object web-0 creation error: etcdserver: request timed out'
      - 'creating namespace: the server is currently unable to handle the request (post namespaces)'
      - 'an error on the server ("apiserver is shutting down.") has prevented the request from succeeding (get nodes)'
    noMatch:
      - 'the server is currently unable to handle the request (get pods.metrics.k8s.io)'
      - 'Unable to read udp@web from pod dns-test-1: the server is currently unable to handle the request (get pods dns-test-1)'
      - '    kv_test.go:40: etcdserver: request timed out'
      - 'namespace test-1 object web-0 creation error: etcdserver: mvcc: database space exceeded'

- id: objects-timing-out
  role: symptom
  category: test-failure
  generic: true
  match: ['WaitForControlledPodsRunning: \S+ timed out', 'failed to collect etcd database size']
  summary: clusterloader2's objects did not become ready in time
  examples:
    match: ['wait_for_controlled_pods.go:641] WaitForControlledPodsRunning: test-1/small-deployment-7 timed out']
    noMatch: ['WaitForControlledPodsRunning: running 15, deleted 0, timeout: 0']

- id: cluster-login-refused
  category: credentials
  generic: true
  transient: true
  match:
    - '(?P<detail>You must be logged in to the server)'
    - '(?P<detail>the server has asked for the client to provide credentials)'
    - 'getting credentials: (?P<detail>exec: .+)'
  summary: 'The cluster refused the job''s credentials: ${detail}'
  examples:
    match: ['error: You must be logged in to the server (Unauthorized)']
    noMatch: ['Unable to authenticate the request due to an error: Token has been invalidated']

- id: ssh-key-refused
  category: credentials
  transient: true
  match: ['Permission denied \(publickey', 'ssh: unable to authenticate, attempted methods']
  summary: The job's SSH key was refused
  examples:
    match: ['prow@192.0.2.7: Permission denied (publickey).']
    noMatch: ['open /root/.ssh/id_rsa: permission denied']

- id: disruptive-test
  role: fact
  match: ['(?P<disruptive>\[(?:Disruptive|Feature:Reboot|Feature:HAMaster|Feature:(?:Master|Cluster)(?:Up|Down)grade)\])']
  unless: ['skip', 'SKIP', 'focus', 'FOCUS']
  examples:
    match: ['[sig-node] Restart [Disruptive] should restart all nodes']
    noMatch: ['./hack/ginkgo-e2e.sh --ginkgo.skip=[Serial]|[Disruptive]']

- id: disruptive-suite
  role: fact
  match: ['(?i:focus)[\w-]*[= ]\S*(?P<disruptiveSuite>Disruptive|Feature:Reboot|Feature:HAMaster)']
  examples:
    match: ['./hack/ginkgo-e2e.sh --ginkgo.focus=\[Serial\]|\[Disruptive\]']
    noMatch: ['./hack/ginkgo-e2e.sh --ginkgo.focus=\[Slow\] --ginkgo.skip=\[Disruptive\]']

- id: cluster-up
  role: fact
  match: ['(?P<clusterUp>You can now use your cluster with|Set kubectl context to )']
  examples:
    match: ['Set kubectl context to "kind-kind"']
    noMatch: ['Creating cluster "kind" ...']

- id: clusterloader-prometheus
  category: cluster-setup
  match:
    - 'Error while (?:setting up )?(?P<part>prometheus stack|exec service|preloading images): (?P<detail>.+)'
    - '\] (?P<part>Cluster verification|Framework creation|Client creation) error: (?P<detail>.+)'
  summary: 'clusterloader2 failed before its first test, in ${part}: ${detail}'
  examples:
    match: ['clusterloader.go:241] Error while setting up prometheus stack: timed out waiting for the condition']
    noMatch: ['prometheus.go:121] Setting up prometheus stack']

- id: e2e-cluster-not-ready
  category: cluster-setup
  transient: true
  match:
    - '(?P<detail>Error waiting for all (?:pods to be running and ready|nodes to be \w+)[^"]*)'
    - '(?P<detail>unable to start control plane itself.*|timeout waiting for process \S+ to start)'
  summary: 'The cluster was not ready when the suite began: ${detail}'
  examples:
    match: ['Error waiting for all pods to be running and ready: 2 / 30 pods in namespace "kube-system" are NOT in RUNNING and READY state']
    noMatch: ['Waiting up to 10m0s for all pods in namespace kube-system to be running and ready']

- id: e2e-slo
  category: slo-violation
  match:
    - '(?P<detail>[tT]here should be no high-latency requests)'
    - '(?P<detail>too high (?:pod startup )?latency \d+th percentile[^"]*)'
    - '(?P<detail>(?:CPU|Memory) usage exceeding limits):'
  summary: 'An SLO was broken: ${detail}'
  examples:
    match: ['too high pod startup latency 99th percentile: 5.9s', '[FAILED] CPU usage exceeding limits:']
    noMatch: ['Top latency metric: {Resource:pods Verb:LIST}']

- id: clusterloader-config
  category: build
  match: ['\] (?:Test compilation failed|Parsing flags error|Error while reading test suite): (?P<detail>.+)']
  summary: 'clusterloader2 could not load its configuration: ${detail}'
  examples:
    match: ['clusterloader.go:350] Test compilation failed: [config reading error: template: function "Foo" not defined]']
    noMatch: ['clusterloader.go:172] Using config: {}']

- id: clusterloader-progress
  role: recovery
  match: ['\d+/\d+ \w+ are running with all pods', '\] +Status: Success', 'Prometheus stack set up successfully']
  examples:
    match: ['WaitForControlledPodsRunning: 120/120 Deployments are running with all pods']
    noMatch: ['clusterloader.go:222]   Status: Fail']

- id: sonobuoy-plugin-timeout
  category: results-missing
  match: ['timed out waiting for plugins', '[tT]imeout waiting for (?:plugin|results)', 'Plugin timeout while waiting for results']
  summary: Sonobuoy's aggregator gave up waiting for a plugin's results
  advice: Read the plugin pod's log to see whether it hung or exited without handing in its results.
  examples:
    match: ['level=error msg="error running plugins: timed out waiting for plugins, shutting down HTTP server"']
    noMatch: ['level=info msg="Running (e2e) plugin"']

- id: results-not-found
  category: results-missing
  match:
    - 'failed to find results file \W{0,2}(?P<missing>[\w./-]+)'
    - 'error retrieving results: '
    - 'could not get tests from archive'
    - 'no valid entries in result'
    - 'No test report files were found'
    - 'Test reports were found but none of them are new'
    - 'level=error.*Container \S+ is (?:in a )?terminated state'
  summary: 'The run left no test results to read: ${missing}'
  examples:
    match:
      - 'could not get tests from archive: failed to find results file "plugins/e2e/results/global/junit_01.xml" in archive'
    noMatch: ['Results available at /tmp/sonobuoy/results.tar.gz']

- id: sonobuoy-failed
  category: results-missing
  generic: true
  match: ['Sonobuoy has failed', 'error attempting to run sonobuoy: ', '^Status: unknown$', 'e2e +complete +(?:unknown|failed +\d+ +Passed: +0, Failed: +0,)']
  summary: Sonobuoy failed without reporting results
  examples:
    match:
      - 'Sonobuoy has failed. You can see what happened with `sonobuoy logs`.'
      - 'e2e   complete   failed   1   Passed:  0, Failed:  0, Remaining:  1'
    noMatch:
      - 'Sonobuoy has completed. Use `sonobuoy retrieve` to get results.'
      - 'e2e   complete   failed   1   Passed:370, Failed:  2, Remaining:  0'

- id: sonobuoy-leftover
  category: leaked-resources
  transient: true
  match: ['(?:ERRO\S+ |level=error msg=")namespace already exists', 'error attempting to run sonobuoy: failed to create .* already exists']
  summary: The objects of an earlier Sonobuoy run are still in the cluster
  advice: Run sonobuoy delete --wait first.
  examples:
    match: ['ERRO[0000] namespace already exists']
    noMatch: ['namespace already exists, reusing it']

# Generic and transient, so that it excuses no test: a suite can race with its own clean-up.
- id: still-terminating
  category: leaked-resources
  generic: true
  transient: true
  match:
    - 'unable to create new content in namespace (?P<leftover>[\w-]+) because it is being terminated'
    - 'object is being deleted: [\w.-]+ \\?"(?P<leftover>[\w.:-]+)\\?" already exists'
    - '\\?"(?P<leftover>[\w-]+)\\?": The system is ensuring all content is removed from this namespace'
    - 'create not allowed while custom resource definition is terminating'
  unless: ['event for |FailedCreate|Reconciler error|Server rejected event', '_controller\.go:|(?:publisher|replica_set)\.go:', 'namespace ci-op-']
  summary: An object[[ named ${leftover}]] is still being deleted, probably after an earlier run
  advice: Wait until it is gone. If it stays, look at its finalizers. A script that deletes it and does not wait fails this way too.
  examples:
    match:
      - 'Error from server (Forbidden): error when creating "app.yaml": secrets "tls" is forbidden: unable to create new content in namespace app because it is being terminated'
      - 'Error from server (AlreadyExists): object is being deleted: namespaces "app" already exists'
      - 'Error: INSTALLATION FAILED: create not allowed while custom resource definition is terminating'
    noMatch:
      - 'event for web: {replicaset-controller } FailedCreate: unable to create new content in namespace e2e-1 because it is being terminated'
      - 'Error from server (AlreadyExists): namespaces "app" already exists'
