# Boskos, as kubetest, kubetest2, boskosctl and ci-operator report it.

- id: boskos-empty
  category: pool-unavailable
  match:
    - 'failed to get a \\?"(?P<boskosType>[\w-]+)\\?" from boskos: (?:resources not found|context deadline)'
    - 'boskos (?:had no|does not have a free) (?P<boskosType>[\w-]+) (?:available|at the moment)'
    - 'failed to acquire lease for \\?"(?P<boskosType>[\w-]+)\\?": resources not found'
    - 'failed to acquire (?:(?:GKE )?project|lease|a resource|resource): resources? not found'
    - 'failed to acquire (?:(?:GKE )?project|a resource): context deadline exceeded'
    - 'Failed to acquire resource, current capacity: \d+ free'
    - 'no available resource (?P<boskosType>[\w-]+), try again later'
    - 'level=(?:panic|fatal) msg="unable to find a resource"'
  summary: The job gave up waiting for a lease, because nothing was free in the Boskos pool[[ ${boskosType}]]
  advice: No test ran. Run the job again when the pool has a free project; if it stays empty, check its janitor.
  examples:
    match:
      - 'Something went wrong: failed to prepare test environment: --provider=gce boskos failed to acquire project: resources not found'
      - 'init failed to get project from boskos: failed to get a "gce-project" from boskos: resources not found'
      - 'error: Failed to acquire resource, current capacity: 0 free, 40 leased'
      - 'level=panic msg="unable to find a resource" error="context deadline exceeded"'
      - 'failed to acquire a resource: resources not found'
    noMatch:
      - 'provider gce, will acquire project type gce-project from boskos'
      - 'No resources found in default namespace.'
      - 'opening a transaction: failed to acquire resource: context deadline exceeded'
      - 'starting the manager: failed to acquire lease: context deadline exceeded'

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
    - '[bB]oskos failed to acquire (?:GKE )?project: (?P<detail>.+)'
    - 'failed to get a \S+ from boskos: (?P<detail>.+)'
    - 'failed to acquire lease(?: for \S+)?: (?P<detail>(?:status |Post |\d+ errors? |\[).*)'
    - 'failed to acquire a resource: (?P<detail>.+)'
    - '(?P<detail>Post) \\?"?https?://boskos[^ ]*/acquire'
    - '(?P<detail>failed to (?:make boskos client|initialize the Boskos client).*)'
  unless: ['resources? not found', 'resource type not found', ': context deadline exceeded$']
  summary: 'The job got no lease, because the call to Boskos failed: ${detail}'
  advice: No test ran. Run the job again once Boskos answers.
  examples:
    match:
      - 'failed to acquire lease for "aws-quota-slice": status 503 Service Unavailable, status code 503'
      - 'boskos failed to acquire project: Post "http://boskos.example.com/acquire?type=gce-project": dial tcp 192.0.2.4:80: connect: connection refused'
      - 'failed acquiring boskos project: ''boskos failed to acquire GKE project: status 500 Internal Server Error, status code 500'''
    noMatch: ['leaderelection.go:330] failed to acquire lease kube-system/kube-scheduler']

- id: boskos-lease-lost
  category: pool-unavailable
  match:
    - 'status code 40[149] updating (?P<project>[\w.-]+)'
    - 'Update of (?P<project>[\w.-]+) failed with .*(?:status (?:code )?40[19]\b|[oO]wner ?(?:mismatch|NotMatch))'
    - 'exceeded number of retries for lease \W{0,2}(?P<project>[\w.-]+)'
    - 'owner mismatch request by'
    - 'reached timeout, stopping heartbeats for resource \W{0,2}(?P<project>[\w.-]+)'
  summary: The job lost its Boskos lease[[ on ${project}]] while it ran
  advice: Boskos takes a project back when its heartbeats stop, and the janitor then deletes what is in it. Check whether Boskos was down.
  examples:
    match: ['[Boskos] Update of scale-1 failed with status 401 Unauthorized, status code 401 updating scale-1']
    noMatch:
      - 'Boskos heartbeat func received signal to close'
      - '[Boskos] Update of scale-1 failed with Post "http://boskos.example.com/update?name=scale-1&owner=job": read tcp 192.0.2.8:40112: i/o timeout'

# Not transient: mason's client panics when it gives up, and that panic is no fault of the code under test.
- id: boskos-script-gave-up
  category: pool-unavailable
  generic: true
  match: ['[fF]ailed to get a Boskos resource', 'error getting (?:account|resource|project) from [bB]oskos', 'failed acquiring boskos project']
  unless: ['\becho ']
  summary: The job could not get a lease from Boskos
  advice: No test ran. Run the job again when the pool has a free resource; if it stays empty, check its janitor and mason.
  examples:
    match: ['failed to get a Boskos resource', 'error getting account from boskos']
    noMatch: ['level=info msg="Attempting to acquire resource"', '  test -s "$lease" || echo "error getting account from boskos"']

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
  match:
    - 'failed to release boskos project'
    - 'Fail To Release: '
    - 'statusCode \d+ releasing [\w.-]+'
    - 'failed to release resource \\?"[\w.-]+\\?": .*(?:status|Post )'
  summary: The job could not give its lease back to Boskos
  advice: Boskos reclaims the lease by itself once its heartbeats have stopped.
  examples:
    match:
      - 'down failed to release boskos project: failed to release scale-1: status 503 Service Unavailable, statusCode 503 releasing scale-1'
      - 'failed to release resource "scale-1": Post "http://boskos.example.com/release": dial tcp 192.0.2.4:80: i/o timeout'
    noMatch: ['releasing boskos project', 'failed to release resource "gpu-0": still in use']

- id: boskos-lease
  role: fact
  match:
    - '(?P<leased>Got) (?:project|aws account|account|resource) (?P<project>[\w.-]+) from [bB]oskos'
    - 'will acquire (?:project|resource) type (?P<boskosType>[\w-]+) from boskos'
    - 'Acquired \d+ lease\(s\) for \W?(?P<boskosType>[\w-]+)\W*\[(?P<project>[\w.-]+)'
  examples:
    match: ['common.go:72] Got project scale-1 from boskos', 'provider gce, will acquire project type scalability-project from boskos']
    noMatch: ['No GCP project provided, acquiring from Boskos']
