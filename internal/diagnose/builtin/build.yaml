# Compilers, linters, test runners without a reader of their own, make and the shell.

# "file.go:1:2:" alone would be searched for by ".go:", which is on every line of klog.
- id: go-compile
  category: build
  match:
    - '(?P<file>[\w./@+-]+\.go):[\d:]+ (?P<detail>(?:undefined: |cannot use \S+ .*(?:as|type) |syntax error: |too many (?:arguments|return values|errors)|not enough (?:arguments|return values)|missing return|invalid operation: |assignment mismatch: |no required module provides|cannot find (?:package|module)|unknown field \S+ in struct|no new variables on|use of internal package|cannot (?:convert|assign to|range over) .*\)).*)'
    - '(?P<file>[\w./@+-]+\.go):\d+:\d+: (?P<detail>.*(?:(?:imported|declared) (?:and|but) not used|undefined \(type |does not implement|redeclared in this block|is not in (?:GOROOT|std)).*)'
    - '(?P<file>[\w./@+-]+\.go):\d+: (?P<detail>(?:imported and not used|\S+ declared and not used|\S+ undefined \(type ).*)'
    - '(?P<file>[\w./@+-]+\.go):\d+:\d+: (?P<detail>.*(?:has no field or method|mismatched types|is not a type|is not used$|does not satisfy|cannot infer |invalid argument: |duplicate case |already declared|not exported by package|requires go1\.|used as value|in single-value context|no matching files found|could not import |impossible type ).*)'
  unless: ['^\s+\w+_test\.go:\d+: ']
  summary: '${file} does not compile: ${detail}'
  examples:
    match:
      - 'pkg/a/a.go:12:3: undefined: Foo'
      - 'pkg/a/a.go:5:2: "os" imported and not used'
      - 'pkg/a/a.go:9:6: method T.Run already declared at pkg/a/b.go:4:6'
    noMatch: ['    a_test.go:12: syntax error: want none', 'main.go:5:2: example.com/lib@v1.2.3: reading https://example.com/x.zip: 502 Bad Gateway']

- id: go-lint
  category: build
  match:
    - '(?P<file>[\w./@+-]+\.go):[\d:]+ (?P<detail>.+ \((?:errcheck|govet|staticcheck|unused|ineffassign|revive|gofmt|gofumpt|goimports|gocritic|gosec|gosimple|misspell|typecheck|stylecheck|unparam|unconvert|errorlint|forbidigo|depguard|logcheck|ginkgolinter|testifylint|nolintlint|gocyclo|goconst|golint|deadcode|modernize|prealloc|importas|kubeapilinter|bodyclose|copyloopvar|exhaustive|gocognit|godot|goheader|gomodguard|nakedret|nilerr|noctx|perfsprint|structcheck|usestdlibvars|varcheck|whitespace|wrapcheck|dupword|intrange|funlen)\))\s*$'
    - '(?P<file>[\w./@+-]+\.go):\d+:\d+: (?P<detail>.+ \((?:SA[1-9]|ST1|U10)\d+\))\s*$'
    - '(?P<file>[\w./@+-]+\.go):[\d:]+ (?P<detail>.*(?:should have comment or be unexported|passes lock by value|copies lock value|has arg \S+ of wrong type|composite literal uses unkeyed|non-constant format string|call has arguments but no formatting).*)'
    - '(?P<file>[\w./@+-]+\.go):[\d:]+ (?P<detail>.+ \((?:asasalint|asciicheck|bidichk|containedctx|contextcheck|cyclop|dogsled|dupl|durationcheck|err113|errchkjson|errname|fatcontext|forcetypeassert|gci|gochecknoglobals|gochecknoinits|godox|golines|goprintffuncname)\))\s*$'
    - '(?P<file>[\w./@+-]+\.go):[\d:]+ (?P<detail>.+ \((?:lll|loggercheck|makezero|mnd|musttag|nestif|nilnil|nlreturn|nosprintfhostport|paralleltest|predeclared|promlinter|protogetter|recvcheck|sloglint|tagliatelle|thelper|tparallel|usetesting|wastedassign|wsl)\))\s*$'
  summary: 'A linter rejected ${file}: ${detail}'
  examples:
    match:
      - 'pkg/a/a.go:40:2: Error return value is not checked (errcheck)'
      - 'pkg/a/a.go:9:2: x is deprecated (SA1019)'
      - 'pkg/a/a.go:7:1: The line is 161 characters long, which exceeds the maximum of 120 characters. (lll)'
    noMatch: ['level=info msg="[lintersdb] Active 5 linters: [errcheck govet]"']

- id: go-lint-config
  category: build
  match: ['(?:^Error: |level=error msg=")(?P<detail>can.t load config: (?:the Go language version|unsupported version|can.t (?:read|unmarshal))[^"]*)', '(?P<detail>unknown linters: \S+), run ']
  summary: 'golangci-lint could not start: ${detail}'
  advice: Make the linter's version fit its configuration and the go line of go.mod.
  examples:
    match: ["Error: can't load config: the Go language version (go1.23) used to build golangci-lint is lower than the targeted Go version (1.24.0)"]
    noMatch: ['level=warning msg="[runner/nolint] Found unknown linters in //nolint directives: old"']

- id: go-lint-timeout
  role: timeout
  match: ['Timeout exceeded: try increasing it by passing --timeout', 'Deadline exceeded: try increas\w+ it by passing --deadline']
  summary: golangci-lint --timeout
  advice: The linter ran out of time, which a cold cache or a busy machine can cause. If this repeats, raise its timeout.
  retest: true
  examples:
    match: ['level=error msg="Timeout exceeded: try increasing it by passing --timeout option"']
    noMatch: ['+ golangci-lint run --timeout 5m', 'net/http: request canceled (Client.Timeout exceeded while awaiting headers)']

- id: go-build-failed
  category: build
  generic: true
  match: ['^FAIL\s+(?P<package>\S+) \[(?:build|setup) failed\]', 'Failed to compile (?P<package>\S+):', 'GoCompile\w* (?P<package>\S+) failed']
  summary: The Go package ${package} does not build
  examples:
    match: ["FAIL\texample.com/a [build failed]"]
    noMatch: ["FAIL\texample.com/a\t0.012s"]

- id: go-module-state
  category: build
  match:
    - 'go: (?P<detail>updates to go\.(?:mod|sum) needed|inconsistent vendoring|errors parsing go\.mod)'
    - 'go: (?:\S+: )?(?P<detail>\S+ requires go >= [\d.]+)'
    - '(?P<detail>missing go\.sum entry)'
    - '(?P<detail>import cycle not allowed)'
    - '(?P<detail>module declares its path as: \S+)'
  summary: 'The Go module does not build: ${detail}'
  examples:
    match: ['go: updates to go.mod needed; to update it:']
    noMatch: ['go: downloading example.com/lib v1.2.3']

- id: compile-error
  category: build
  transient: true
  match:
    - '(?P<file>[\w./+-]+\.(?:c|cc|cpp|h|hpp|m|swift|java|proto)):\d+(?::\d+)?: (?:fatal )?error: (?P<detail>[^-].*)'
    - '\[ERROR\] (?P<file>\S+\.java):\[\d+,\d+\] (?P<detail>.+)'
    - '(?P<file>[\w./-]+\.tsx?)\S* (?:- )?error TS\d+: (?P<detail>.+)'
  summary: '${file} does not compile: ${detail}'
  examples:
    match: ["src/main.c:12:5: error: 'x' undeclared (first use in this function)"]
    noMatch: ["src/main.c:12:5: warning: unused variable 'x'"]

- id: build-failed
  category: build
  generic: true
  transient: true
  match:
    - '(?P<detail>error\[E\d+\]: .+)'
    - 'error: (?P<detail>could not compile .+)'
    - '(?P<detail>undefined reference to .+)'
    - '(?P<detail>link: running \S+ failed.*|collect2: error: .+|linker command failed.*|ld: cannot find .+)'
    - '(?P<detail>not all generators ran successfully)'
    - 'FAILED: Build did NOT complete successfully'
    - 'make(?:\[\d+\])?: \*\*\* (?P<detail>No rule to make target \S+)'
    - '(?P<detail>Execution failed for task \W\S*:compile\w+)'
    - '(?P<detail>COMPILATION ERROR)'
    - '(?P<detail>Analysis of target \S+ failed)'
  summary: 'The build failed: ${detail}'
  examples:
    match: ['error[E0425]: cannot find value `x` in this scope']
    noMatch: ['INFO: Build completed successfully, 12 total actions']

- id: make-build-failed
  category: build
  generic: true
  match: ['make(?:\[\d+\])?: \*\*\* \[(?:\S+:\d+: )?(?P<target>all|(?:\S+[-/])?(?:build|compile|binar(?:y|ies)|images?|release|cross|manifests|codegen|\w*lint|shellcheck|staticcheck|vendor)(?:-\S+)?|bin/\S+)\] Error']
  unless: ['\(ignored\)', '[-\[ ](?:test|e2e|push|cluster)']
  summary: The make target ${target} failed
  examples:
    match: ['make: *** [Makefile:88: all] Error 1', 'make[1]: *** [docker-build] Error 2']
    noMatch: ['make: *** [Makefile:90: test-build] Error 1']

- id: shellcheck
  category: build
  match: ['\^-* (?P<detail>SC[12]\d{3}\b.+)', '(?P<file>\S+):\d+:\d+: (?P<detail>.+ \[SC[12]\d{3}\])']
  unless: ['^#']
  summary: 'shellcheck rejected a script: ${detail}'
  examples:
    match: ['       ^------^ SC2086 (info): Double quote to prevent globbing.', 'a.sh:3:6: note: Double quote to prevent globbing. [SC2086]']
    noMatch: ['# shellcheck disable=SC2086']

- id: no-tests-ran
  category: results-missing
  match: ['Detected no specs ran', 'ginkgo run failed.*Found no test suites', '^Found no test suites', '=== no tests ran in ', 'No tests were (?:found|executed)', 'no test targets were found']
  summary: No test ran, because none was selected
  advice: Check the job's focus, skip and label filters against the tests' names.
  examples:
    match: ['FAIL! - Detected no specs ran and --fail-on-empty is set -- 0 Passed | 0 Failed']
    noMatch: ['Will run 4 of 53 specs']

- id: script-cleanup
  role: fact
  match:
    - '^\++ (?P<cleanup>clean_?up|tear_?down|on_exit)'
    - '^\++ .*(?P<cleanup>group delete|terraform destroy|delete cluster|clusters delete|destroy cluster|kube-down\.sh)'
    - '^\++ .*(?P<cleanup>export logs|must-gather|cluster-info dump|log-dump\.sh|cluster delete|aks delete|delete-stack)'
    - '(?P<cleanup>Tearing down (?:the |test )*(?:cluster|environment)|deleting EKS cluster|Destroying (?:the )?(?:cluster|infrastructure)|Deleting (?:the )?resource group)'
  examples:
    match: ['+ cleanup', '+ az group delete --name e2e --yes', 'Tearing down the cluster']
    noMatch: ['+ trap cleanup EXIT']

- id: ginkgo-worker-lost
  category: results-missing
  match: ['Ginkgo parallel process disappeared', 'Ginkgo timed out waiting for all parallel \w+ to report back']
  summary: One of Ginkgo's parallel processes exited without reporting its results
  advice: A spec that calls os.Exit, a crash, or the kernel's OOM killer can do that. Look for the process's last output.
  examples:
    match: ['Ginkgo timed out waiting for all parallel procs to report back']
    noMatch: ['Running in parallel across 12 processes']

- id: other-test-failed
  category: test-failure
  generic: true
  match:
    - '^FAILED (?P<test>\S+\.py::\S+.*)'
    - '^not ok \d+ (?:- )?(?P<test>.+)'
    - '^(?P<test>//\S+) +FAILED in '
    - '^test (?P<test>\S+) \.\.\. FAILED'
    - '^failed: \([\dhms.]+\) \S+ (?P<test>".+")'
    - 'Test Failed! suite=.*testCase=(?P<test>.+)'
    - '^Tests run: .*Failures: [1-9]'
    - '^\w+: (?P<test>[1-9]\d* fail, \d+ pass)'
    - '^FAILURE after [\d.]+s: (?P<test>.+)'
    - '^rspec \./(?P<test>\S+.*)'
    - '^Tests: +(?P<test>[1-9]\d* failed)'
    - '^\s+(?P<test>[1-9]\d* failing)$'
    - '^\[  FAILED  \] (?P<test>\w+\.\w+)'
    - '^(?P<test>\d+ tests? completed, [1-9]\d* failed)'
    - '(?P<test>\d+/\d+ tests failed) \(\d+/\d+ actions\)'
    - '^(?:FAIL|ERROR): (?P<test>test\w+ \([\w.]+\))'
  unless: ['# (?:TODO|SKIP)']
  summary: 'A test failed: ${test}'
  examples:
    match: ['FAILED tests/test_api.py::test_list - assert 1 == 2', 'not ok 3 mounts a secret', 'FAIL: test_list (api.ListTest)']
    noMatch: ['ok 3 mounts a secret']

- id: go-crash
  category: test-failure
  transient: true
  match: ['^(?P<detail>panic: .+)', '^(?P<detail>fatal error: (?:concurrent map|all goroutines|stack overflow).*)', '(?P<detail>WARNING: DATA RACE)']
  unless: ['test timed out']
  summary: 'A Go program crashed: ${detail}'
  examples:
    match: ['panic: runtime error: index out of range [3] with length 3']
    noMatch: ['panic: test timed out after 10m0s']

- id: go-test-timeout
  role: timeout
  match: ['panic: test timed out after (?P<limit>[\dhms.]+)', 'Test killed.*: ran too long \((?P<limit>[\dhms.]+)']
  summary: go test -timeout
  examples:
    match: ['panic: test timed out after 10m0s']
    noMatch: ['Timed out after 10.001s.']

- id: ginkgo-timeout
  role: timeout
  match: ['A suite timeout occurred', 'Interrupted by Timeout', 'Suite Timeout Elapsed']
  summary: Ginkgo suite timeout
  examples:
    match: ['FAIL! - Suite Timeout Elapsed -- 33 Passed | 1 Failed']
    noMatch: ['[TIMEDOUT] A spec timeout occurred']

- id: bazel-timeout
  role: timeout
  match: ['^//\S+ +TIMEOUT in ']
  summary: Bazel test timeout
  examples:
    match: ['//pkg/a:a_test    TIMEOUT in 300.1s']
    noMatch: ['//pkg/a:a_test    PASSED in 3.1s']

- id: script-error
  category: unknown
  transient: true
  match: ['(?P<file>[\w./-]+): line \d+: (?P<detail>(?:\S+: (?:command not found|unbound variable|No such file or directory|Permission denied))|syntax error.*)', '^(?P<file>make)(?:\[\d+\])?: (?P<detail>\S+: (?:Command not found|No such file or directory))', '^(?P<file>\S*sh): \d+: (?P<detail>\S+: not found)']
  summary: '${file} could not run a command: ${detail}'
  advice: Check the script, and that the job's image has what it calls.
  retest: false
  examples:
    match: ['./hack/test.sh: line 12: jq: command not found']
    noMatch: ['/usr/local/bin/runner.sh: line 50: wait: pid 48 is not a child of this shell']

- id: command-failed
  role: wrapper
  match:
    - 'make(?:\[\d+\])?: \*\*\* '
    - '!!! (?:\[[\d :]+\] )?(?:Error in|Call tree)'
    - 'BUILD FAIL(?:URE|ED)'
    - 'npm (?:ERR!|error) '
    - '\d+ tests have failed!'
    - '\*\*\* E2E TEST FAILED'
  unless: ['\(ignored\)']
  examples:
    match: ['make: *** [Makefile:12: test] Error 1']
    noMatch: ['make: *** [clean] Error 1 (ignored)']

- id: test-failed
  role: wrapper
  transient: true
  match: ['Test Suite Failed', '^FAIL\t', '--- FAIL: ', '• \[(?:FAILED|PANICKED|TIMEDOUT)\]', '•!? (?:Failure|Panic) ', 'FAIL! -']
  examples:
    match: ['--- FAIL: TestList (0.01s)', '• [FAILED] [12.345 seconds]']
    noMatch: ['--- PASS: TestFailover (0.01s)']

- id: command-exited
  role: wrapper
  generic: true
  match: ['exit status [1-9]\d*\s*$', 'Traceback \(most recent call last\)', 'exited with (?:status|code) [1-9]', 'returned non-zero exit status', '^\++ exit [1-9]']
  examples:
    match: ['exit status 255']
    noMatch: ['exit status 0']

- id: build-noise
  role: noise
  match: ['fatal: No names found, cannot describe anything', 'API rule violation: ', 'debconf: (?:unable to initialize|delaying package)', 'Stopping Docker: .*refused to die']
  examples:
    match: ['fatal: No names found, cannot describe anything.']
    noMatch: ["fatal: couldn't find remote ref main"]

- id: test-passed
  role: recovery
  match: ['--- PASS: ', '• \[(?:SLOW TEST|\d)', 'SUCCESS! -- ', '^passed: \(\d']
  examples:
    match: ['--- PASS: TestList (0.01s)', '• [12.345 seconds]']
    noMatch: ['• [FAILED] [12.345 seconds]']

- id: suite-passed
  role: fact
  match:
    - '(?P<testsPassed>SUCCESS! -- )'
    - '(?P<testsPassed>Test Suite Passed)'
    - '^(?P<testsPassed>PASS)\s*$'
    - '^(?P<testsPassed>ok  \t)'
    - '\] +(?P<testsPassed>Status: Success)'
    - '=== \d+ (?P<testsPassed>passed)'
    - '(?P<testsPassed>BUILD SUCCESS)'
    - '^(?P<testsPassed>test result: ok)\.'
    - '^(?P<testsPassed>DONE) \d+ tests(?:, \d+ skipped)? in '
    - '(?P<testsPassed>[aA]ll (?:\d+ )?tests passed)'
    - 'tests?: \d+ tests? (?P<testsPassed>pass)(?:es)?\.$'
    - '^\d+ (?P<testsPassed>pass), \d+ skip \('
    - '^(?P<testsPassed>Status: passed)\s*$'
  examples:
    match: ['SUCCESS! -- 12 Passed | 0 Failed | 0 Pending | 3 Skipped', 'DONE 412 tests, 3 skipped in 61.2s']
    noMatch: ['FAIL! -- 11 Passed | 1 Failed | 0 Pending | 3 Skipped', 'DONE 412 tests, 1 failure in 61.2s']

- id: lint-failed
  category: build
  generic: true
  match:
    - '✖ (?P<detail>\d+ problems? \([1-9]\d* errors?)'
    - '^Found (?P<detail>[1-9]\d* errors? in \d+ files?) \(checked'
    - '(?P<detail>\d+ files? would be reformatted)'
    - '(?P<detail>Code style issues found)'
    - '(?P<detail>\d+ chart\(s\) linted, [1-9]\d* chart\(s\) failed)'
    - '(?P<detail>Boilerplate header is wrong.*)'
  summary: 'A linter rejected the change: ${detail}'
  examples:
    match: ['Error: 1 chart(s) linted, 1 chart(s) failed', '2 files would be reformatted, 40 files would be left unchanged.']
    noMatch: ['1 chart(s) linted, 0 chart(s) failed']

- id: script-tests
  role: fact
  match: ['^\++ (?P<testsStarted>go test|make (?:test|e2e))', '^\++ (?:bash )?\S*(?P<testsStarted>e2e\.sh|tests?\.sh)']
  examples:
    match: ['+ go test ./...', '+ ./test/e2e.sh']
    noMatch: ['+ chmod +x test/e2e.sh']
