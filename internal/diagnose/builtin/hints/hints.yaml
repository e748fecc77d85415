# Wordings that many tools share. They are too loose to search a log for, so they are tried
# only on the most suspicious line of a run that nothing else explains. The first match wins.
# A generic one is a wording that a failed test can print as well, or one that does not say why.

- id: hint-source-error
  category: build
  match:
    - '^(?:vet: )?\S+\.go:\d+:\d+: '
    - '^\S+\.(?:yaml|proto|java|bash):\d+(?::\d+)?: '
    - '^\S+\.(?:py|rs|ts|js|sh|md|tf|rb):\d+:\d+:? '
    - '^\s*\d+:\d+\s+error\s'
    - '^\S*/\S+\.go:\d+: '
  unless: ['_test\.go:\d+: ']
  summary: A compiler or a linter rejected the code
  examples:
    match: ['pkg/a.go:12:6: invalid recursive type Node', 'tools/gen.py:12:1: F401 os imported but unused']
    noMatch: ['a_test.go:12: got 1, want 2']

- id: hint-assertion
  category: test-failure
  match:
    - '(?i)assert(?:ion)?(?:error| ?fail)|failed asserting|\bexpected .*(?:but|got) '
    - '_test\.go:\d+: '
    - '(?i)\b(?:got|actual)\b.*\b(?:want(?:ed)?|expected)\b|\bnot equal'
    - '(?i)coverage .{0,40}(?:below|decreased|less than)'
    - '\bshould (?:not )?have (?:been|failed)|(?:should|must) (?:not |never )?(?:say|return|fail|reject|report)\b'
  unless: ['(?i)checksum|sha256|digest|pre-?flight|health']
  summary: A test seems to have failed
  examples:
    match: ['AssertionError: expected 401 to equal 200', 'smoke: got 3 replicas, want 5']
    noMatch: ['Running 12 tests']

- id: hint-tests-failed
  category: test-failure
  generic: true
  match: ['(?i)\b(?:test|spec|scenario)s? (?:\S+ )?failed|test ?case .{0,80}failed|failures=[1-9]']
  summary: A test seems to have failed
  examples:
    match: ['Error: some tests failed']
    noMatch: ['Running 12 tests']

- id: hint-diff
  category: build
  match: ['^diff (?:--git|-\w+) |^@@ -\d+']
  summary: A check seems to have found files that differ from what it expects
  examples:
    match: ['@@ -1,3 +1,4 @@']
    noMatch: ['+ git diff --exit-code']

- id: hint-pod
  category: ci-pod
  match:
    - '(?i)out of memory|cannot allocate memory|too many open files|disk quota exceeded|resource temporarily unavailable'
    - '(?i)pod .{0,60}(?:was )?(?:evicted|preempted)|node was low on resource|exit (?:status|code):? 137|signal: killed|^Killed$'
    - '(?i)no space left|not enough (?:free )?(?:disk )?space|disk (?:is )?full|read-only file system|input/output error|inotify|ephemeral.storage'
  summary: The job's own pod seems to have run out of something
  examples:
    match: ['fatal error: runtime: out of memory']
    noMatch: ['Allocating memory for 3 nodes']

- id: hint-runtime
  category: ci-pod
  match:
    - '(?i)docker: error response from daemon: (?:driver failed|oci runtime|failed to create)|failed to start daemon|exec format error'
    - '(?i)docker daemon|docker\.sock|dockerd\b|(?:runner|agent|executor) .{0,40}(?:disconnected|offline|was lost|was removed|shut ?down)'
    - 'error during connect: '
  summary: What the job runs on seems to be broken
  examples:
    match: ['dial unix /var/run/docker.sock: connect: no such file or directory']
    noMatch: ['docker run --rm tools']

- id: hint-oom
  category: ci-pod
  generic: true
  match: ['(?i)oom-?kill']
  summary: The job's own pod seems to have run out of memory
  examples:
    match: ['step build: OOMKilled']
    noMatch: ['Killing the watcher']

- id: hint-checkout
  category: checkout
  match:
    - '(?i)merge conflict|(?:failed|unable|could ?n.?t) (?:to )?(?:clone|check ?out|merge|rebase)|cannot lock ref|git (?:clone|fetch|checkout|merge)\b.*(?:fail|exit|non-zero)'
    - '(?i)\bsubmodule|not a git repository|shallow (?:update|clone|file)|dubious ownership|merge.base|unknown revision or path|needs? (?:a )?rebase|unmerged (?:files|paths)|git-lfs'
  summary: The checkout seems to have failed
  examples:
    match: ["fatal: unable to checkout 'abc' in submodule path 'docs'"]
    noMatch: ['Cloning into docs...']

- id: hint-lease
  category: pool-unavailable
  match:
    - '(?i)(?:fail|error|fatal|unable|cannot|could ?n|timed out|timeout|\bno ).*[^\w-]boskos(?:$|[^-])'
    - '(?i)(?:^|[^\w-])boskos[^-].*(?:fail|error|unable|cannot|could ?n|timed out|timeout|refused|not found)'
    - '(?i)(?:acquir\w+|obtain|get|needs?|check ?out) (?:a |the )?(?:cloud |gcp |aws )?(?:lease|project from|account from)'
    - '(?i)no (?:free|available) (?:project|account|cluster|host|resource)'
    - '(?i)\bpool\b.{0,40}(?:exhausted|is empty|has no (?:free|ready|available))'
    - '(?i)\ball .{0,30}(?:are|were) (?:in use|busy|leased|locked|reserved)'
    - '(?i)\blease\b.{0,60}(?:expired|lost|revoked|timed out)|(?:timed out|timeout|gave up) waiting for .{0,20}(?:lease|lock\b|reservation)|cluster ?claim'
    - '(?i)\bno \w+ (?:\w+ )?in (?:the )?pool'
    - '(?i)(?:unable|failed) to (?:find|acquire|reserve|claim) (?:a |an |any )?(?:free |available )?(?:resource|project|account|environment|testbed)\b'
  unless: ['leaderelection', 'will acquire', '(?i)(?:resource|connection|address|ip)[ _]pool']
  summary: The job seems to have got no lease
  examples:
    match: ['ERROR: could not obtain a lease within 30m', 'error: all 6 test rigs are in use']
    noMatch: ['leaderelection.go:330] failed to acquire lease kube-system/kube-scheduler', 'cannot list projects/e2e-boskos-12', 'using boskos']

- id: hint-capacity
  category: cloud-capacity
  match:
    - '(?i)quota.*(?:exceed|reached|exhaust|insufficient|not available)'
    - '(?i)(?:exceed\w*|over|insufficient|out of|not enough) .{0,40}(?:quota|capacity)'
    - '(?i)reached (?:the|your|its) .{0,30}(?:quota|limit)'
    - '(?i)(?:increase|raise) .{0,60}quota|quota increase|cannot create more than|no (?:\w+ )?capacity'
    - '(?i)rate.?limit.{0,20}(?:exceed|reached)|too many requests|throttled|stockout'
    - '(?i)(?:maximum|limit) (?:number )?of .{0,40}(?:reached|exceeded)'
    - '(?i)limit ?(?:exceeded|reached)|limit (?:has been|was|is) (?:exceeded|reached)|(?:will|would) exceed (?:your|the) .{0,30}limit|resource_?(?:exhausted|unavailable)|\bthrottling'
    - '(?i)out of stock|sold out|(?:insufficient|not enough|sufficient) (?:\w+ ){0,2}(?:resources|hosts|addresses|stock)|capacity (?:is )?(?:not |un)available|(?:type|size|plan|flavor|shape) .{0,50}(?:not |un)available in'
    - '(?i)insufficient (?:\w+ ){0,2}on datastore|(?:\bno|aren.t(?: any)?) available (?:servers|machines|instances|zones)'
  unless: ['exceeded quota: ', 'client-side', '(?i)(?:backoff|size|time|memory) ?limit', 'pull rate limit']
  summary: A quota or rate limit seems to be used up
  examples:
    match: ['Error: the account is over its server quota', 'Error: creating this droplet will exceed your droplet limit']
    noMatch: ['pods "web" is forbidden: exceeded quota: test-quota']

- id: hint-credentials
  category: credentials
  match:
    - '(?i)(?:token|credentials?|api key|secret key|password|session).{0,40}(?:expired|invalid|revoked|not valid|not found|missing|not set|is empty|incorrect|no such file)'
    - '(?:TOKEN|SECRET|PASSWORD|CREDENTIALS|_KEY)\w*\W.{0,30}(?:not set|unset|unbound variable|must be set|is required|is empty)'
    - 'certificate has expired'
    - '(?i)(?:invalid|expired|missing|no|bad|incorrect) (?:\w+ )?(?:credentials?|access token|api key|auth token|client secret)'
    - '(?i)authentication (?:failed|required|error)|(?:failed|unable) to (?:authenticate|log ?in)'
    - '(?i)(?:login|log in|sign.in|authorization|auth) (?:has )?(?:failed|required|error)|not logged in|incorrect user ?name|insufficient (?:permissions?|privileges|scopes?)'
    - '(?i)(?:service.account|credentials?|secrets?|\.ssh|creds)\S*\W{1,3}(?:no such file|does not exist|was not found|not found)|(?:could not|cannot|unable to|failed to) (?:find|load|read|get|obtain|refresh|retrieve) .{0,30}(?:credentials?|token|private key|key file)'
    - '(?i)(?:failed|unable) to activate .{0,30}account|no (?:active )?accounts? (?:authorized|selected|found)|\b(?:gcloud auth|az|aws sso|docker) login\b.{0,3}(?: to |$)'
    - '(?i)account .{0,40}(?:suspended|disabled|locked|deactivated)|host key verification failed|load key .*invalid format'
  unless: ['User \S+ cannot \w+ resource']
  summary: The job's credentials seem to be missing or refused
  examples:
    match: ['Error: the API key has expired', 'open /etc/ci/credentials.json: no such file or directory']
    noMatch: ['syntax error: unexpected token']

- id: hint-leftover
  category: leaked-resources
  match:
    - '(?i)(?:cluster|network|instance|disk|bucket|vpc|stack|volume|group|role|firewall|address|template|zone|server|domain|machine|\bvm)\b.{0,120}(?:already exists?|already in use|is still (?:being )?delet)'
    - '(?i)left ?over|(?:from|by) (?:a|an|the) (?:previous|earlier|prior) (?:run|job|build)|already ?exists\w*\W.*(?:409|conflict)|(?:409|conflict)\W.*already ?exists|name .{0,40}(?:already (?:used|taken|in use)|is not unique|must be unique)|uniqueness_error|overlaps with|because it is being terminated|already exists and is older'
  unless: ['Error from server', 'rejected event']
  summary: Something that an earlier run left seems to be in the way
  examples:
    match: ['error: a server named e2e-master already exists']
    noMatch: ['Error from server (AlreadyExists): clusterroles "viewer" already exists']

- id: hint-download
  category: dependency-fetch
  match:
    - '(?i)(?:failed|unable|could ?n.?t|cannot|error) (?:to |while )?(?:download|fetch|pull)'
    - '(?i)download.{0,40}\s(?:failed|timed out|error)'
    - '(?i)could not resolve host|temporary failure (?:in name resolution|resolving)|hash sum mismatch|no_pubkey'
    - '^go(?: get| install)?: .*(?:dial tcp|handshake|connection reset|exit status 128|loading module)'
    - 'during the fetch of repository|no such package \W@'
    - '(?i)(?:checksum|sha256|digest|hash) (?:\w+ )?(?:mismatch|did not match|does not match|verification failed)|(?:image|manifest|chart|release|artifact|tarball|plugin) .{0,80}(?:not found|unknown|not available|does not exist)|package .{0,40}not available|errimagepull|imagepullbackoff'
    - '(?i)(?:mirror|registry|proxy|repository|download)\S* .{0,120}(?:timed out|timeout|connection re|unexpected eof|unreachable|unavailable|status\D{0,8}[45]\d\d)'
    - '(?i)(?:failed|unable|could ?n.?t) (?:to )?(?:install|resolve|retrieve) .{0,40}(?:dependenc|package|plugin|module|provider|toolchain)|name or service not known|getaddrinfo'
    - '^Connecting to .*failed: '
  unless: ['\(gcloud\.\S+ Could not fetch', 'Could not fetch resource', 'failed to generate asset', '127\.0\.0\.1|localhost|\.svc\b', '^go: downloading']
  summary: A download seems to have failed
  examples:
    match: ['installer: unable to download the bundle', 'error: sha256 mismatch for tool.tar.gz']
    noMatch: ['ERROR: (gcloud.compute.disks.create) Could not fetch resource:', 'go: downloading example.com/go-multierror v1.1.1']

- id: hint-refused
  category: credentials
  generic: true
  match: ['(?i)\bunauthori[sz]ed|unauthenticated|not authori[sz]ed|access .{0,20}denied|403 forbidden|permission_denied|accessdenied|(?:status|code|http|error)\W{1,3}40[13]\b|^\W*permission denied']
  unless: ['User \S+ cannot \w+ resource']
  summary: The job's credentials seem to have been refused
  examples:
    match: ['Error: GET https://api.example.com/servers: 401 Unauthorized']
    noMatch: ['Error 403: pods is forbidden: User "web" cannot list resource "pods"']

- id: hint-server-error
  category: dependency-fetch
  generic: true
  match:
    - '(?i)502:? bad gateway|503:? service unavailable|504:? gateway time|no such host|unexpected http (?:response|status)|max retries exceeded with url|econnreset|etimedout|tls handshake timeout'
    - '(?i)(?:\.tgz|\.tar|\.zip|\.yaml|\.json|\.txt|/releases|download|fetch).*404 not found'
  unless: ['127\.0\.0\.1|localhost|\.svc\b|Error from server', '(?i)\blinks?\b']
  summary: A server that the job depends on seems to have failed
  examples:
    match: ['Unexpected HTTP response: 503']
    noMatch: ['GET http://localhost:8080/cart: 404 Not Found']

- id: hint-machine-lost
  category: environment-lost
  match:
    - '(?i)closed by remote host|client_loop: send disconnect|(?:instance|machine|host|\bvm|node) .{0,60}(?:was|has been) (?:deleted|terminated|preempted|shut ?down)'
    - '(?i)lost (?:the )?(?:connection|contact) (?:to|with)|(?:instance|machine|host|\bvm|node|cluster) .{0,60}(?:no longer (?:exists|reachable|respond)|disappeared|became unreachable|stopped responding|went away|was reclaimed)'
    - '(?i)(?:peers|members|endpoints) are (?:not |un)(?:reachable|available|healthy)'
  summary: A machine seems to have gone away during the run
  examples:
    match: ['Connection to 192.0.2.7 closed by remote host.']
    noMatch: ['Connection to 192.0.2.7 closed.']

- id: hint-teardown
  category: teardown
  match:
    - '(?i)(?:failed|unable|could ?n.?t|error|timed out) (?:to |while |waiting for )?(?:\w+ )?(?:delet|destroy|tear ?down|deprovision|clean ?up)'
    - '(?i)(?:teardown|destroy|deprovision|clean-?up)\w* (?:\w+ )?failed'
    - '(?i)(?:deletion|deleting|destroying|uninstall) .{0,60}(?:failed|timed out)|delete_failed|cannot be deleted|stuck in terminating|resources (?:were )?leaked|(?:failed|unable|error) (?:to |while )?(?:dump|collect|gather)\w* .{0,20}(?:logs|artifacts)'
  summary: The teardown seems to have failed
  examples:
    match: ['Error: failed to destroy the environment']
    noMatch: ['Deleting cluster "kind" ...']

- id: hint-setup
  category: cluster-setup
  match:
    - '(?i)(?:failed|unable|could ?n.?t|error|timed out|timeout) (?:to |while |waiting for )?(?:creat|start|bring up|provision|initiali[sz]|bootstrap|install|deploy)\w* .{0,30}(?:cluster|control.plane|master|node|api ?server)'
    - '(?i)(?:cluster|control.plane|master|nodes?|api ?server|kubelet)\b.{0,40}(?:failed to (?:start|come up|become|join|initiali)|did not (?:start|come up|become|join)|never became|not ready|not healthy)'
    - '(?i)(?:timed out|timeout) waiting for .{0,30}(?:cluster|control.plane|master|node|api ?server)'
    - '(?i)(?:cluster|node ?(?:pool|group)|machine|control.plane) (?:creation|provisioning|install\w*|bootstrap\w*|start\w*|validation) (?:has )?(?:failed|timed out|error)|cloud-init .{0,30}(?:fail|error)|no matches for kind|crashloopbackoff'
    - 'failed calling webhook|Error from server.*error when (?:creating|applying)|error validating data|^fatal: \[\S+\]: (?:FAILED|UNREACHABLE)!'
  summary: The cluster seems not to have come up
  examples:
    match: ['FATAL: the control plane did not become healthy in 10m']
    noMatch: ['Creating cluster "kind" ...']

- id: hint-build
  category: build
  match:
    - '(?i)compil(?:e|ation) (?:error|failed|terminated)|lint\w* (?:error|fail)|gofmt|shellcheck|boilerplate|not formatted|misspell'
    - '^ERROR: \S+/BUILD|COPY failed|invalid go version|(?i:syntax ?error|dockerfile parse error)'
    - '(?i)uncommitted changes|(?:tree|directory|repo\w*) is (?:dirty|not clean)|out of date|needs? to be (?:re)?generated'
    - '(?i)license header|broken link|dead link|would reformat|not up.to.date|breaking change|incompatible (?:api )?change|cannot find symbol|modulenotfounderror|importerror|^vulnerability #\d'
    - '(?i)go mod (?:tidy|vendor)'
  summary: The code seems not to build, or to fail a check
  examples:
    match: ['!!! gofmt needs to be run on the following files:']
    noMatch: ['Building src']

- id: hint-build-failed
  category: build
  generic: true
  match: ['(?i)(?:build|link|codegen|code generation|type.?check|verif(?:y|ication)|formatting) (?:has )?(?:failed|error)', '(?i)\berror (?:building|compiling) ']
  summary: The build or a check seems to have failed
  examples:
    match: ['Error: code generation failed']
    noMatch: ['Building src']

- id: hint-results
  category: results-missing
  match:
    - '(?i)(?:junit|results?|report)\S*.{0,60}(?:not found|no such file|missing|is empty|not exist)'
    - '(?i)no (?:\w+ )?(?:results|junit|reports)\b'
    - '(?i)(?:did not|never) (?:produce|write|report|upload)\w* .{0,30}(?:results?|junit|report)|no files were found with the provided path|no artifacts found'
  summary: The run seems to have left no test results
  examples:
    match: ['cp: cannot stat /tmp/results/junit_01.xml: No such file or directory']
    noMatch: ['Saved XML output to /logs/artifacts/junit_runner.xml.']

- id: hint-threshold
  category: slo-violation
  match: ['(?i)(?:latency|throughput|percentile|\bp99\b|perc99).{0,100}(?:exceed|threshold|too high|too low|above|below)|\bslo\b.{0,30}(?:violat|breach|not met)']
  summary: A measurement seems to have broken its threshold
  examples:
    match: ['podLatency: P99 Ready latency (21s) higher than configured threshold: 15s']
    noMatch: ['podLatency: Ready 99th: 4000 max: 5000']

- id: hint-own-wait
  category: test-failure
  generic: true
  match: ['timed out waiting for the condition']
  summary: A test seems to have waited in vain
  examples:
    match: ['FAILED: no endpoints: timed out waiting for the condition']
    noMatch: ['error: timed out waiting for the operator']

- id: hint-timeout
  category: timeout
  match:
    - '(?i)timed out|deadline exceeded|timeout (?:reached|exceeded|expired)|longer than specified deadline|exit (?:status|code):? 124'
    - 'The operation was canceled'
  summary: A wait ran out
  examples:
    match: ['error: timed out waiting for the operator']
    noMatch: ['+ go test -timeout 30m ./...']
