# Boskos, as kubetest, kubetest2, boskosctl and ci-operator report it.

- id: boskos-empty
  category: pool-unavailable
  match:
    - 'failed to get a \\?"(?P<boskosType>[\w-]+)\\?" from boskos: (?:resources not found|context deadline)'
    - 'boskos (?:had no|does not have a free) (?P<boskosType>[\w-]+) (?:available|at the moment)'
    - 'failed to acquire lease for \\?"(?P<boskosType>[\w-]+)\\?": resources not found'
    - 'failed to acquire (?:project|lease|a resource|resource): (?:resources? not found|context deadline exceeded)'
    - 'Failed to acquire resource, current capacity: \d+ free'
    - 'no available resource (?P<boskosType>[\w-]+), try again later'
  summary: The job gave up waiting for a lease, because nothing was free in the Boskos pool[[ ${boskosType}]]
  advice: No test ran. Run the job again when the pool has a free project; if it stays empty, check its janitor.
  examples:
    match:
      - 'Something went wrong: failed to prepare test environment: --provider=gce boskos failed to acquire project: resources not found'
      - 'init failed to get project from boskos: failed to get a "gce-project" from boskos: resources not found'
      - 'error: Failed to acquire resource, current capacity: 0 free, 40 leased'
    noMatch: ['provider gce, will acquire project type gce-project from boskos', 'No resources found in default namespace.']

- id: boskos-unknown-type
  category: pool-unavailable
  match: ['(?i:boskos|lease|acquire).*resource type not found', 'resource type \\?"(?P<boskosType>[\w-]+)\\?" does not exist']
  summary: 'Boskos has no pool of the type that the job asks for: ${boskosType}'
  advice: Correct the resource type in the job's config, or add the pool to Boskos.
  retest: false
  examples:
    match: ['boskos failed to acquire project: resource type not found']
    noMatch: ['error: the server does not have a resource type "istio"']

- id: boskos-unreachable
  category: pool-unavailable
  match:
    - 'boskos failed to acquire project: (?P<detail>.+)'
    - 'failed to get a \S+ from boskos: (?P<detail>.+)'
    - 'failed to acquire lease(?: for \S+)?: (?P<detail>(?:status |Post |\d+ errors? |\[).*)'
    - 'failed to acquire a resource: (?P<detail>.+)'
    - '(?P<detail>Post) \\?"?https?://boskos[^ ]*/acquire'
  unless: ['resources? not found', 'resource type not found', ': context deadline exceeded$']
  summary: 'The job got no lease, because the call to Boskos failed: ${detail}'
  advice: No test ran. Run the job again once Boskos answers.
  examples:
    match:
      - 'failed to acquire lease for "aws-quota-slice": status 503 Service Unavailable, status code 503'
      - 'boskos failed to acquire project: Post "http://boskos.example.com/acquire?type=gce-project": dial tcp 192.0.2.4:80: connect: connection refused'
    noMatch: ['leaderelection.go:330] failed to acquire lease kube-system/kube-scheduler']

- id: boskos-lease-lost
  category: pool-unavailable
  match:
    - '(?:status code|statusCode) 40[149] updating (?P<project>[\w.-]+)'
    - 'Update of (?P<project>[\w.-]+) failed with .*(?:401|409|[oO]wner)'
    - 'exceeded number of retries for lease \W{0,2}(?P<project>[\w.-]+)'
    - 'owner mismatch request by'
    - 'reached timeout, stopping heartbeats for resource \W{0,2}(?P<project>[\w.-]+)'
  summary: The job lost its Boskos lease[[ on ${project}]] while it ran
  advice: Boskos takes a project back when its heartbeats stop, and the janitor then deletes what is in it. Check whether Boskos was down.
  examples:
    match: ['[Boskos] Update of scale-1 failed with status 401 Unauthorized, status code 401 updating scale-1']
    noMatch: ['Boskos heartbeat func received signal to close']

- id: boskos-checkout-failed
  category: pool-unavailable
  generic: true
  transient: true
  match:
    - '(?i:(?:failed|unable) to (?:acquire|get|check ?out|lease) .{0,40}from boskos)'
    - '(?i:boskos.{0,30}(?:failed|unable) to (?:acquire|check ?out))'
    - 'Got invalid response \d+: Not Found'
    - 'could not allocate host after \d+ tries'
    - 'failed to send heartbeat for resource'
    - 'failed to find a cluster pool'
    - 'failed to wait for the created cluster claim to become ready'
    - '"msg":"(?:unable to find a resource|No available resource)"'
    - '^No available resource found'
  summary: The job could not get a lease from its pool
  examples:
    match: ['ERROR: Failed to get account from boskos']
    noMatch: ['trying to fetch a project from boskos.']

- id: boskos-release-failed
  category: teardown
  transient: true
  match: ['failed to release boskos project', 'Fail To Release: ', 'statusCode \d+ releasing [\w.-]+']
  summary: The job could not give its lease back to Boskos
  advice: Boskos reclaims the lease by itself once its heartbeats have stopped.
  examples:
    match: ['down failed to release boskos project: failed to release scale-1: status 503 Service Unavailable, statusCode 503 releasing scale-1']
    noMatch: ['releasing boskos project']

- id: boskos-lease
  role: fact
  match:
    - '(?P<leased>Got) (?:project|aws account|account|resource) (?P<project>[\w.-]+) from [bB]oskos'
    - 'will acquire (?:project|resource) type (?P<boskosType>[\w-]+) from boskos'
    - 'Acquired \d+ lease\(s\) for \W?(?P<boskosType>[\w-]+)\W*\[(?P<project>[\w.-]+)'
  examples:
    match: ['common.go:72] Got project scale-1 from boskos', 'provider gce, will acquire project type scalability-project from boskos']
    noMatch: ['No GCP project provided, acquiring from Boskos']
