# Wordings that many tools share. They are too loose to search a log for, so they are tried
# only on the most suspicious line of a run that nothing else explains. The first match wins.

- id: hint-go-compile
  category: build
  match: ['^(?:vet: )?\S+\.go:\d+:\d+: ']
  summary: The Go compiler or a linter rejected the code
  examples:
    match: ['pkg/a.go:12:6: invalid recursive type Node']
    noMatch: ['a_test.go:12: got 1, want 2']

- id: hint-assertion
  category: test-failure
  match: ['(?i)assert(?:ion)?(?:error| ?fail)|failed asserting|\btests? (?:\S+ )?failed|\bexpected .*(?:but|got) ']
  summary: A test seems to have failed
  examples:
    match: ['AssertionError: expected 401 to equal 200']
    noMatch: ['Running 12 tests']

- id: hint-pod
  category: ci-pod
  match:
    - '(?i)out of memory|cannot allocate memory|oom-?kill|too many open files|disk quota exceeded|resource temporarily unavailable'
    - '(?i)pod .{0,60}(?:was )?(?:evicted|preempted)|node was low on resource|exit (?:status|code):? 137|signal: killed|^Killed$'
    - '(?i)docker: error response from daemon: (?:driver failed|oci runtime|failed to create)|failed to start daemon|exec format error'
  summary: The job's own pod seems to have run out of something
  examples:
    match: ['fatal error: runtime: out of memory']
    noMatch: ['Allocating memory for 3 nodes']

- id: hint-checkout
  category: checkout
  match: ['(?i)merge conflict|(?:failed|unable|could ?n.?t) (?:to )?(?:clone|check ?out|merge|rebase)|cannot lock ref|git (?:clone|fetch|checkout|merge)\b.*(?:fail|exit|non-zero)']
  summary: The checkout seems to have failed
  examples:
    match: ["fatal: unable to checkout 'abc' in submodule path 'docs'"]
    noMatch: ['Cloning into docs...']

- id: hint-lease
  category: pool-unavailable
  match: ['(?i)boskos', '(?i)(?:acquir\w+|obtain|get|check ?out) (?:a |the )?(?:cloud |gcp |aws )?(?:lease|project from|account from)', '(?i)no (?:free|available) (?:project|account|cluster|host|resource)']
  unless: ['leaderelection']
  summary: The job seems to have got no lease
  examples:
    match: ['ERROR: could not obtain a lease within 30m']
    noMatch: ['leaderelection.go:330] failed to acquire lease kube-system/kube-scheduler']

- id: hint-capacity
  category: cloud-capacity
  match:
    - '(?i)quota.*(?:exceed|reached|exhaust|insufficient|not available)'
    - '(?i)(?:exceed\w*|over|insufficient|out of|not enough) .{0,40}(?:quota|capacity)'
    - '(?i)reached (?:the|your|its) .{0,30}(?:quota|limit)'
    - '(?i)(?:increase|raise) .{0,60}quota|quota increase|cannot create more than|no (?:\w+ )?capacity'
    - '(?i)rate.?limit.{0,20}(?:exceed|reached)|too many requests|throttled|stockout'
    - '(?i)(?:maximum|limit) (?:number )?of .{0,40}(?:reached|exceeded)'
  unless: ['exceeded quota: ', 'client-side']
  summary: A quota or rate limit seems to be used up
  examples:
    match: ['Error: the account is over its server quota']
    noMatch: ['pods "web" is forbidden: exceeded quota: test-quota']

- id: hint-credentials
  category: credentials
  match:
    - '(?i)(?:token|credentials?|api key|secret key|password|session).{0,40}(?:expired|invalid|revoked|not valid|not found|missing|not set|is empty|incorrect|no such file)'
    - '(?:TOKEN|SECRET|PASSWORD|CREDENTIALS|_KEY)\w*\W.{0,30}(?:not set|unset|unbound variable|must be set|is required|is empty)'
    - 'certificate has expired'
    - '(?i)(?:invalid|expired|missing|no|bad|incorrect) (?:\w+ )?(?:credentials?|access token|api key|auth token|client secret)'
    - '(?i)\bunauthori[sz]ed|unauthenticated|not authori[sz]ed|authentication (?:failed|required|error)|access .{0,20}denied|403 forbidden|(?:failed|unable) to (?:authenticate|log ?in)'
  summary: The job's credentials seem to be missing or refused
  examples:
    match: ['Error: the API key has expired']
    noMatch: ['syntax error: unexpected token']

- id: hint-leftover
  category: leaked-resources
  match: ['(?i)(?:cluster|network|instance|disk|bucket|vpc|stack|volume|group|role|firewall|address|template|zone|server|domain|machine|\bvm)\b.{0,120}(?:already exists?|already in use|is still (?:being )?delet)']
  unless: ['Error from server']
  summary: Something that an earlier run left seems to be in the way
  examples:
    match: ['error: a server named e2e-master already exists']
    noMatch: ['Error from server (AlreadyExists): clusterroles "viewer" already exists']

- id: hint-download
  category: dependency-fetch
  match:
    - '(?i)(?:failed|unable|could ?n.?t|cannot|error) (?:to |while )?(?:download|fetch|pull)'
    - '(?i)download.{0,40}(?:failed|timed out|error)'
    - '(?i)could not resolve host|temporary failure (?:in name resolution|resolving)|502 bad gateway|503 service unavailable|504 gateway time|404 not found|no such host|hash sum mismatch|no_pubkey'
    - '^go(?: get| install)?: .*(?:dial tcp|handshake|connection reset|exit status 128|loading module)'
    - 'during the fetch of repository'
  unless: ['Could not fetch resource', 'failed to generate asset']
  summary: A download seems to have failed
  examples:
    match: ['installer: unable to download the bundle']
    noMatch: ['ERROR: (gcloud.compute.disks.create) Could not fetch resource:']

- id: hint-machine-lost
  category: environment-lost
  match: ['(?i)closed by remote host|client_loop: send disconnect|(?:instance|machine|host|\bvm|node) .{0,60}(?:was|has been) (?:deleted|terminated|preempted|shut ?down)']
  summary: A machine seems to have gone away during the run
  examples:
    match: ['Connection to 192.0.2.7 closed by remote host.']
    noMatch: ['Connection to 192.0.2.7 closed.']

- id: hint-teardown
  category: teardown
  match: ['(?i)(?:failed|unable|could ?n.?t|error|timed out) (?:to |while |waiting for )?(?:\w+ )?(?:delet|destroy|tear ?down|deprovision|clean ?up)', '(?i)(?:teardown|destroy|deprovision|clean-?up)\w* (?:\w+ )?failed']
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
  summary: The cluster seems not to have come up
  examples:
    match: ['FATAL: the control plane did not become healthy in 10m']
    noMatch: ['Creating cluster "kind" ...']

- id: hint-build
  category: build
  match: ['(?i)compil(?:e|ation) (?:error|failed|terminated)|build failed|lint\w* (?:error|fail)|gofmt|shellcheck|boilerplate|not formatted|misspell', '^ERROR: \S+/BUILD|COPY failed|invalid go version|(?i:syntax ?error|dockerfile parse error)', '(?i)uncommitted changes|(?:tree|directory|repo\w*) is (?:dirty|not clean)|out of date|needs? to be (?:re)?generated']
  summary: The code seems not to build, or to fail a check
  examples:
    match: ['!!! gofmt needs to be run on the following files:']
    noMatch: ['Building src']

- id: hint-results
  category: results-missing
  match: ['(?i)(?:junit|results?|report)\S*.{0,60}(?:not found|no such file|missing|is empty|not exist)', '(?i)no (?:\w+ )?(?:results|junit|reports)\b']
  summary: The run seems to have left no test results
  examples:
    match: ['cp: cannot stat /tmp/results/junit_01.xml: No such file or directory']
    noMatch: ['Saved XML output to /logs/artifacts/junit_runner.xml.']

- id: hint-timeout
  category: timeout
  match: ['(?i)timed out|deadline exceeded|timeout (?:reached|exceeded|expired)|longer than specified deadline|exit (?:status|code):? 124']
  summary: A wait ran out
  examples:
    match: ['error: timed out waiting for the operator']
    noMatch: ['+ go test -timeout 30m ./...']
