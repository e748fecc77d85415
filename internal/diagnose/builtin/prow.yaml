# Prow's entrypoint, clonerefs and runner image, and the CI systems that wrap a job's script.

- id: prow-timeout
  role: timeout
  match: ['Process did not finish before (?P<limit>[\dhms.]+) timeout']
  summary: Prow job timeout
  examples:
    match: ['{"component":"entrypoint","level":"error","msg":"Process did not finish before 2h0m0s timeout"}']
    noMatch: ['Process gracefully exited before 15s grace period']

- id: ci-timeout
  role: timeout
  match:
    - 'Build timed out \(after (?P<limit>\d+ minutes)'
    - 'has exceeded the maximum execution time of (?P<limit>\d+ minutes|[\dhms]+)'
    - 'The action .*has timed out(?: after (?P<limit>\d+ minutes))?'
    - 'No output has been received in the last (?P<limit>[\dhms]+)'
    - 'The job exceeded the maximum time limit for jobs'
    - 'Too long with no output \(exceeded (?P<limit>[\dhms]+)'
    - 'Job failed: execution took longer than (?P<limit>[\dhms]+)'
    - '^Timeout has been exceeded'
    - '^Build timed out'
    - 'Terminate \d+ on timeout'
    - 'Cancelling nested steps due to timeout'
    - 'ran longer than the maximum time of (?P<limit>\d+ minutes)'
    - 'failed to finish within \W?(?P<limit>[\dhms]+)'
    - 'timeout: sending signal \w+ to command'
  unless: ['_test\.go:\d+: ']
  summary: CI system's time limit
  examples:
    match: ['Build timed out (after 90 minutes). Marking the build as aborted.']
    noMatch:
      - 'Setting the build timeout to 90 minutes'
      - '    run_test.go:40: TaskRun "build" failed to finish within "1m0s"'
      - 'warning: query execution took longer than 5s'

- id: prow-interrupted
  category: ci-pod
  generic: true
  match:
    - 'Entrypoint received interrupt: '
    - 'The runner has received a shutdown signal'
    - 'runner.* lost communication with the server'
    - 'Agent went offline during the build'
    - 'hudson\.remoting\.(?:ChannelClosedException|RequestAbortedException)'
    - 'AgentOfflineException'
    - 'Job failed \(system failure\)'
    - 'We stopped hearing from agent'
  summary: The job's pod was told to stop before the job had finished
  advice: The job was aborted, or its pod was evicted or deleted. Nothing here says that the code is at fault.
  examples:
    match: ['{"component":"entrypoint","level":"error","msg":"Entrypoint received interrupt: terminated"}']
    noMatch: ['Received interrupt.  Running AfterSuite...', 'agent: lost communication with the server, reconnecting']

- id: prow-bad-command
  category: ci-pod
  match: ['could not start the process: (?P<detail>[^,]+)']
  summary: 'The job''s command could not be started: ${detail}'
  advice: Check the command in the job's config against its image and the checkout.
  retest: false
  examples:
    match: ['could not start the process: fork/exec ./hack/test.sh: no such file or directory']
    noMatch: ['starting the process']

- id: prow-pod-state
  category: ci-pod
  match:
    - '(?P<detail>Pod (?:scheduling|pending) timeout|Job pod was (?:evicted|OOM killed) by the cluster|Pod got deleted unexpectedly|Pod can not be created: .+)'
    - '(?P<detail>Job pod reached max revivals.*)'
  summary: 'The job''s own pod failed: ${detail}'
  examples:
    match: ['Job execution failed: Pod scheduling timeout.']
    noMatch: ['Waiting for pod scheduling']

- id: disk-full
  category: ci-pod
  transient: true
  match: ['[nN]o space left on device']
  unless: ['event for ', 'inotify', 'cgroup']
  summary: The job ran out of disk space
  advice: If this repeats, raise the pod's ephemeral storage or find what fills the disk.
  examples:
    match: ['write /tmp/go-build123/b001/exe/a.out: no space left on device']
    noMatch: ['inotify_add_watch /sys/fs/cgroup: no space left on device']

- id: inotify-exhausted
  category: ci-pod
  transient: true
  match: ['Failed to (?:create (?:control group )?inotify object|allocate directory watch): Too many open files', 'inotify_add_watch .*no space left on device']
  summary: The job's machine has run out of inotify instances or watches
  advice: All pods on a node share these limits. If this repeats, raise fs.inotify.max_user_instances and max_user_watches there.
  examples:
    match: ['Failed to create control group inotify object: Too many open files']
    noMatch: ['accept tcp [::]:8080: accept4: too many open files', '+ sysctl fs.inotify.max_user_watches=524288']

- id: cloud-api-unreachable
  category: ci-pod
  transient: true
  match: ['://(?P<host>(?:oauth2|www|compute|container|iam|sts)\.googleapis\.com|(?:ec2|sts|iam|autoscaling|cloudformation|route53)\.(?:[\w-]+\.)?amazonaws\.com|management\.azure\.com|login\.microsoftonline\.com)/\S* (?:dial tcp.*(?:i/o timeout|server misbehaving|network is unreachable)|net/http: TLS handshake timeout)']
  unless: ['event for ', 'Reconciler error']
  summary: The job's pod could not reach its cloud's API at ${host}
  advice: The build cluster's network or DNS is the usual reason. If this repeats, check which node the pod ran on.
  examples:
    match: ['oauth2: cannot fetch token: Post "https://oauth2.googleapis.com/token": dial tcp: i/o timeout']
    noMatch:
      - 'Post "https://ec2.us-wset-2.amazonaws.com/": dial tcp: lookup ec2.us-wset-2.amazonaws.com: no such host'
      - 'Get "https://web-1.us-west-2.elb.amazonaws.com/": dial tcp 192.0.2.9:443: i/o timeout'

- id: process-killed
  category: ci-pod
  transient: true
  match:
    - '/(?P<process>compile|link|vet): signal: killed'
    - 'Killed signal terminated program (?P<process>\S+)'
    - 'line \d+: +\d+ Killed +(?P<process>\S+)'
    - 'make(?:\[\d+\])?: \*\*\* \[(?:\S+:\d+: )?(?P<process>[^\]]+)\] (?:Killed|Error 137)'
    - 'fork/exec (?P<process>\S+): cannot allocate memory'
    - '(?P<process>JavaScript) heap out of memory'
    - '(?P<process>\S+): (?:fork: )?(?:retry: Resource temporarily unavailable|Cannot allocate memory)$'
    - 'runtime: failed to create new OS thread'
    - '(?P<process>ld) terminated with signal 9'
    - '^signal: killed\s*$'
    - '(?:EXIT_VALUE=|wrapped process failed: exit status |Process completed with exit code )137'
    - 'Server terminated abruptly \(error code: 14'
    - 'running \W(?P<process>go build)\W: signal: killed'
  unless: [' Killed +timeout ']
  summary: 'A process of the job was killed, probably for want of memory: ${process}'
  advice: Compare the job's memory limit with what it uses. A change that needs much more memory can cause this too.
  examples:
    match: ['example.com/big: /usr/local/go/pkg/tool/linux_amd64/compile: signal: killed', '+ EXIT_VALUE=137']
    noMatch: ['Killing: Stopping container web']

- id: docker-unavailable
  category: ci-pod
  transient: true
  match:
    - 'Cannot connect to the Docker daemon'
    - 'Reached maximum attempts, not waiting any longer'
    - 'failed to start daemon: '
    - 'failed to connect to the docker API'
  summary: The Docker daemon in the job's pod is not running
  examples:
    match: ['Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?']
    noMatch: ['Waiting for docker to be ready, sleeping for 1 seconds.']

- id: docker-ready
  role: recovery
  category: ci-pod
  match: ['Done setting up docker in docker']
  examples:
    match: ['Done setting up docker in docker.']
    noMatch: ['Done cleaning up after docker in docker.']

- id: clonerefs-failed
  category: checkout
  generic: true
  match:
    - 'Failed to clone refs'
    - '^# FAILED!?\s*$'
    - '\d+ clone records failed'
    - 'Error (?:fetching|cloning) remote repo'
    - 'The process \S*git\W failed with exit code'
    - 'fatal: clone of \S+ into submodule path'
    - 'smudge filter lfs failed'
    - 'Maximum checkout retry attempts reached'
    - 'index\.lock\W: File exists'
    - 'error: cannot lock ref '
    - 'cloning the appropriate refs failed'
    - 'with reason FetchSourceFailed'
  summary: The repository could not be checked out
  examples:
    match: ['{"component":"clonerefs","level":"fatal","msg":"Failed to clone refs"}']
    noMatch: ['# FAILED tests: 3']

- id: job-failed
  role: wrapper
  match:
    - 'EXIT_VALUE=[1-9]'
    - 'wrapped process failed: '
    - 'failed to execute wrapped command'
    - '^(?:FAIL: (?:ci|pull|post|periodic)-[\w.-]+|Command failed)\s*$'
    - 'Finished: (?:FAILURE|ABORTED|UNSTABLE)'
    - 'marked build as failure'
    - 'Process completed with exit code [1-9]'
    - 'Your build exited with [1-9]'
    - 'Your build has been stopped'
    - 'The command .* exited with [1-9]'
    - 'ERROR: (?:Job failed|build step \d+)'
    - 'Exited with code (?:exit status )?[1-9]'
    - 'script returned exit code [1-9]'
  examples:
    match: ['+ EXIT_VALUE=2', 'E0101 10:00:00.000] FAIL: pull-project-e2e']
    noMatch: ['+ EXIT_VALUE=0']

- id: job-passed
  role: fact
  match:
    - '(?P<jobPassed>EXIT_VALUE=0)'
    - '^(?P<jobPassed>PASS): (?:ci|pull|post|periodic)-[\w.-]+\s*$'
    - '(?P<jobPassed>Finished: SUCCESS)'
    - '(?P<jobPassed>Your build exited with 0)'
    - '(?P<jobPassed>Reporting job state) \W{1,2}succeeded'
    - '^(?P<jobPassed>Job succeeded)\s*$'
  examples:
    match: ['+ EXIT_VALUE=0', "Reporting job state 'succeeded'"]
    noMatch: ['+ EXIT_VALUE=1']

- id: command-timeout
  role: timeout
  match: ['(?:EXIT_VALUE=|wrapped process failed: exit status |Process completed with exit code |\] Error )124\b', 'line \d+: +\d+ Killed +timeout ']
  summary: script's own time limit
  examples:
    match: ['make: *** [Makefile:12: e2e] Error 124']
    noMatch: ['command terminated with exit code 124']
