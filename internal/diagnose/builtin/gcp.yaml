# Google Cloud: gcloud, gsutil, the Compute and GKE APIs and their client libraries.

- id: gcp-quota
  category: cloud-capacity
  match:
    - 'Quota \W{1,2}(?P<quota>[A-Z][\w-]+)\W{1,2} exceeded'
    - 'Quota exceeded for (?:quota )?(?:metric|group|limit) \W{1,2}(?P<quota>[^''"\\]+)'
    - 'quota to satisfy request: resource \W{1,2}(?P<quota>\w+)'
  unless: ['(?i)toomanyrequests: ']
  summary: The project has used up its GCP quota ${quota}
  advice: Look for leftovers that hold the quota, or for another run in the same project. If there are none, the project needs a higher quota.
  examples:
    match:
      - " - Quota 'IN_USE_ADDRESSES' exceeded.  Limit: 69.0 in region us-east1."
      - "googleapi: Error 403: Quota exceeded for quota metric 'Read requests' and limit 'Read requests per minute'"
      - 'ResponseError: code=403, message=Insufficient regional quota to satisfy request: resource "CPUS": request requires 96'
    noMatch:
      - 'pods "web" is forbidden: exceeded quota: test-quota, requested: pods=1'

- id: gcp-quota-unnamed
  category: cloud-capacity
  generic: true
  match: ['QUOTA_EXCEEDED', 'quotaExceeded', 'Insufficient (?:regional|project) quota']
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: The project has used up a GCP quota
  examples:
    match: ['[GCE_QUOTA_EXCEEDED]: Instance creation failed', 'message: "Insufficient regional quota\']
    noMatch: ['STEP: Ensuring a pod cannot exceed its quota', '=== RUN   TestScaleUp/QUOTA_EXCEEDED']

- id: gcp-stockout
  category: cloud-capacity
  match:
    - 'zones/(?P<zone>[\w-]+)\W{1,2} does not have enough resources available'
    - 'currently unavailable in the (?P<zone>[\w-]+) zone'
    - 'does not have enough resources available to fulfill request: (?P<zone>[\w-]+)'
  summary: GCP had no machines of the requested type in ${zone}
  advice: A stockout passes, but can last for hours. If it repeats, move the job to another zone or machine type.
  examples:
    match:
      - " - The zone 'projects/p/zones/us-east1-b' does not have enough resources available to fulfill the request."
      - 'A n2-standard-8 VM instance is currently unavailable in the us-west1-a zone.'
    noMatch: ['Zone: us-east1-b']

- id: gcp-stockout-unnamed
  category: cloud-capacity
  generic: true
  match:
    - 'RESOURCE_POOL_EXHAUSTED'
    - 'GCE_STOCKOUT'
    - 'have enough resources available to fulfill'
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: GCP had no machines of the requested type in the zone
  advice: A stockout passes, but can last for hours. If it repeats, move the job to another zone or machine type.
  examples:
    match: ['code: ZONE_RESOURCE_POOL_EXHAUSTED_WITH_DETAILS']
    noMatch: ['rpc error: code = ResourceExhausted desc = message too large', '=== RUN   TestScaleUp/ZONE_RESOURCE_POOL_EXHAUSTED']

- id: gcp-rate-limit
  category: cloud-capacity
  transient: true
  match: ['Rate Limit Exceeded', '[rR]ateLimitExceeded', 'RATE_LIMIT_EXCEEDED', 'Operation rate exceeded for resource']
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: GCP's API refused calls over its rate limit
  examples:
    match: ['googleapi: Error 403: Rate Limit Exceeded, rateLimitExceeded']
    noMatch: ['client rate limiter Wait returned an error: context deadline exceeded', '=== RUN   TestRetry/rateLimitExceeded']

- id: gcp-ip-space
  category: cloud-capacity
  match:
    - 'IP_SPACE_EXHAUSTED'
    - 'IP space of \S+ is exhausted'
    - 'does not have available private IP space'
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: The GCP network has no free IP addresses
  examples:
    match:
      - 'IP space of ''projects/p/regions/us-east1/subnetworks/default'' is exhausted.'
      - 'The network "default" does not have available private IP space in 10.0.0.0/9 to reserve a /14 block for pods'
    noMatch: ['Using subnet default', 'network tenant-a does not have available ports']

- id: gcp-token
  category: credentials
  match:
    - '(?P<detail>invalid_grant)\W.*(?:Invalid JWT|[aA]ccount not found|Token has been expired or revoked|Bad Request|Invalid email or User ID|reauth related)'
    - 'There was a problem refreshing (?:your current )?auth tokens'
    - '\.googleapis\.com.*oauth2: cannot fetch token: 40[01]'
    - 'Request had invalid authentication credentials'
    - 'Your credentials are invalid\. Please run'
    - '(?P<detail>Reauthentication (?:failed|required|is needed))'
    - '(?P<detail>Unable to acquire impersonated credentials)'
    - '(?P<detail>disabled_client|deleted_client|ACCESS_TOKEN_EXPIRED|ACCOUNT_STATE_INVALID)'
    - '(?P<detail>Unable to generate access token); IAM returned 40[34]'
  summary: 'Google refused the job''s credentials: ${detail}'
  advice: The service account's key or identity binding was probably changed or deleted. Whoever owns the job's credentials has to restore them.
  examples:
    match:
      - 'ERROR: (gcloud.auth.activate-service-account) There was a problem refreshing your current auth tokens: invalid_grant: Invalid JWT Signature.'
      - 'Response: {"error":"invalid_grant","error_description":"Invalid JWT Signature."}'
      - 'compute: Received 403 `Unable to generate access token; IAM returned 403 Forbidden: The caller does not have permission'
    noMatch:
      - 'Activated service account credentials for: [ci@example.com]'
      - 'oauth2: "invalid_grant" "Refresh token is invalid or has already been claimed by another client."'
      - 'Get "https://login.example.com/userinfo": oauth2: cannot fetch token: 401 Unauthorized'

- id: gcp-no-credentials
  category: credentials
  transient: true
  match:
    - 'do not currently have an active account selected'
    - 'No account authorized through gcloud'
    - 'could not find default credentials'
    - 'Could not automatically determine credentials'
    - 'Your default credentials were not found'
    - 'Anonymous (?:caller|users?) does not have'
    - 'activate-service-account\) (?:Unable to read|Could not read)'
    - 'does not have any valid credentials'
  summary: The job has no Google Cloud credentials
  examples:
    match:
      - 'ERROR: (gcloud.compute.instances.list) You do not currently have an active account selected.'
      - 'ServiceException: 401 Anonymous caller does not have storage.objects.list access to the bucket.'
    noMatch: ['Using default credentials']

- id: gcp-permission
  category: credentials
  match:
    - 'Required \W{1,2}(?P<permission>\w+\.[\w.]+)\W{1,2} permission'
    - 'does not have (?P<permission>\w+\.\w+\.\w+) access'
    - 'Permission \W{0,2}(?P<permission>\w+\.\w+\.\w+)\W{0,2} (?:denied|is required)'
  unless: ['Anonymous ']
  summary: The job's service account lacks the GCP permission ${permission}
  advice: Grant the permission in that project, or take the project out of its pool.
  examples:
    match:
      - " - Required 'compute.zones.list' permission for 'projects/p'"
      - 'AccessDeniedException: 403 ci@example.com does not have storage.objects.create access to the object.'
    noMatch: ['open /etc/shadow: permission denied']

- id: gcp-access-denied
  category: credentials
  transient: true
  generic: true
  match:
    - 'You do not appear to have access to project'
    - '\(gcloud\.[\w.-]+\) .*(?:PERMISSION_DENIED|does not have permission|code=403, message=Required)'
    - 'AccessDeniedException: 403'
    - 'Request had insufficient authentication scopes'
    - 'Error while connecting \[4033'
    - 'googleapi: Error 403: .*(?:forbidden|insufficientPermissions|does not have permission)'
    - 'does not have access to service account'
  summary: GCP denied the job's service account access
  examples:
    match: ['ERROR: (gcloud.projects.describe) PERMISSION_DENIED: The caller does not have permission']
    noMatch: ["googleapi: Error 403: Quota 'CPUS' exceeded. Limit: 24.0, quotaExceeded"]

- id: gcp-project-disabled
  category: credentials
  match:
    - 'API has not been used in project \S+ before or it is disabled'
    - 'requires billing to be enabled'
    - 'billing account for (?:the owning )?project .{0,40}is (?:disabled|not found)'
    - 'Consumer \S+ has been suspended'
    - 'SERVICE_DISABLED|BILLING_DISABLED|CONSUMER_SUSPENDED'
    - '[pP]roject \W?\d{6,}\W? has been (?:deleted|scheduled for deletion)'
  unless: ['(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: The GCP project has billing or a needed API switched off
  examples:
    match:
      - 'Compute Engine API has not been used in project 1234 before or it is disabled.'
      - 'googleapi: Error 403: Project #123456789012 has been deleted., forbidden'
    noMatch: ['enabling compute API for project', 'STEP: checking that project e2e-7 has been deleted']

- id: gcp-already-exists
  category: leaked-resources
  match:
    - 'The resource \W{1,2}projects/[^ ]*/(?P<kind>\w+)/(?P<leftover>[\w.-]+)\W{1,2} already exists'
    - 'Already exists: projects/[^ ]*/(?P<kind>\w+)/(?P<leftover>[\w-]+)'
    - '409\W.*(?P<kind>[bB]ucket) (?:named \W?)?(?P<leftover>[\w.-]+)\W? already exists'
    - '(?P<kind>[sS]ervice account) (?P<leftover>[\w-]+) already exists within project'
  summary: ${kind}/${leftover} already exists in the GCP project, probably left by an earlier run
  examples:
    match:
      - ' - The resource ''projects/p/global/networks/e2e'' already exists'
      - 'ResponseError: code=409, message=Already exists: projects/p/zones/us-east1-b/clusters/e2e.'
      - 'ServiceException: 409 A Cloud Storage bucket named ''example-state'' already exists. Try another name.'
    noMatch: ['namespaces "e2e" already exists', 'Bucket example-state already exists, reusing it']

- id: gcp-range-taken
  category: leaked-resources
  generic: true
  transient: true
  match: ['conflicts with existing subnetwork \W{1,2}(?P<leftover>[\w-]+)']
  summary: The subnetwork ${leftover}, probably of an earlier run, holds the IP range that the cluster needs
  examples:
    match: [" - Invalid IPCidrRange: 10.40.0.0/22 conflicts with existing subnetwork 'e2e-subnet' in region 'us-east1'."]
    noMatch: ['Checking for conflicts with existing subnetworks']

- id: gcp-template-exists
  category: leaked-resources
  transient: true
  match: ['Instance template (?P<leftover>[\w-]+) already exists; deleting', 'Failed to delete existing instance template']
  summary: The instance template[[ ${leftover}]] of an earlier run could not be replaced
  examples:
    match: ['Failed to delete existing instance template']
    noMatch: ['Attempt 1 to create e2e-minion-template']

- id: gcp-network-left
  category: teardown
  generic: true
  match: ['Failed to delete network \W(?P<leaked>[\w-]+)']
  summary: GCP would not delete the network ${leaked}
  examples:
    match: ["Failed to delete network 'e2e'. Listing firewall-rules:"]
    noMatch: ['Found existing network default in AUTO mode.']

- id: gcp-in-use
  category: teardown
  match:
    - 'resource \W{1,2}projects/[^ ]*/(?P<leaked>\w+/[\w.-]+)\W{1,2} is already being used by \W{1,2}[^ ]*/(?P<user>\w+/[\w.-]+)'
    - 'The \w+ resource \W{1,2}(?P<leaked>[\w-]+)\W{1,2} is already being used by \W{1,2}(?P<user>[\w-]+)\W{0,2}\s*$'
  summary: GCP would not delete ${leaked}, because ${user} still uses it
  examples:
    match:
      - ' - The network resource ''projects/p/global/networks/e2e'' is already being used by ''projects/p/global/firewalls/k8s-fw-a1'''
      - ' - The instance_template resource ''e2e-minion-template'' is already being used by ''e2e-minion-group'''
    noMatch: [" - The resource 'projects/p/global/networks/e2e' was not found"]

- id: gcp-backend-error
  category: cluster-setup
  transient: true
  retest: true
  match:
    - 'Internal error\. Please try again or contact Google Support'
    - 'googleapi: Error 50[0-9]'
    - '\(gcloud\.[\w.-]+\) .*code=50[0-9]'
    - 'gcloud crashed \('
    - 'The resource \W{0,2}projects/\S+ is not ready'
  summary: A call to GCP failed on Google's side
  examples:
    match:
      - ' - Internal error. Please try again or contact Google Support. (Code: ''-12'')'
      - 'The resource ''projects/p/regions/us-west1/subnetworks/default'' is not ready.'
    noMatch: ['googleapi: Error 404: not found', 'The resource deployment/web is not ready']

- id: gcp-image-missing
  category: cluster-setup
  match:
    - 'The resource \W{1,2}projects/[\w-]+/global/images/(?P<image>[\w/.-]+)\W{1,2} (?:was not found|is obsolete|is deprecated and)'
    - '/global/images/(?P<image>[\w/.-]+)\W{1,3} The referenced image resource cannot be found'
  summary: The machine image ${image} is no longer on GCP
  advice: Point the job at an image that exists.
  retest: false
  examples:
    match:
      - ' - The resource ''projects/cos-cloud/global/images/cos-81'' was not found'
      - 'Invalid value for field ''resource.disks[0].initializeParams.sourceImage'': ''projects/p/global/images/base-1''. The referenced image resource cannot be found., invalid'
    noMatch: [" - The resource 'projects/p/zones/z/instances/master' was not found"]

- id: gke-version-missing
  category: cluster-setup
  match: ['No valid versions with the prefix \W{0,2}(?P<version>\d[\w.-]*)', '(?:Master|Node) version \W{1,2}(?P<version>\d[\w.+-]*)\W{1,2} is unsupported']
  summary: GKE does not offer the version ${version}
  advice: Point the job at a version that its release channel offers.
  retest: false
  examples:
    match: ['ResponseError: code=400, message=No valid versions with the prefix "1.21" found.', 'message=Master version "1.21.3-gke.100" is unsupported.']
    noMatch: ['Using cluster version 1.21']

- id: gke-unhealthy
  category: cluster-setup
  match: ['All cluster resources were brought up, but:? (?P<detail>[^;\\]+)']
  summary: 'GKE created the cluster''s machines, but ${detail}'
  advice: Read the kubelet log of a node that did not register, or the control plane's logs.
  examples:
    match: ['finished with error: All cluster resources were brought up, but: only 2 nodes out of 3 have registered; cluster may be unhealthy.']
    noMatch: ['all cluster resources were deleted']

- id: gcloud-create-failed
  category: cluster-setup
  generic: true
  transient: true
  match: ['ERROR: \(gcloud\.(?:beta\.|alpha\.)?(?P<command>(?:compute|container)[\w.-]*\.(?:create|wait-until[\w-]*))\) (?:Could not fetch resource|Some requests did not succeed|(?P<detail>.+))']
  summary: 'gcloud failed in ${command}: ${detail}'
  examples:
    match: ['ERROR: (gcloud.compute.instances.create) Could not fetch resource:']
    noMatch: ['ERROR: (gcloud.compute.instances.describe) Could not fetch resource:']

- id: gcp-preempted
  category: environment-lost
  match: ['compute\.instances\.(?:preempted|hostError)', 'Instance was preempted', 'Instance terminated by Compute Engine']
  unless: ['--filter|logging read|\bgrep ', '(?:=== [A-Z]+ +|--- [A-Z]+: )Test']
  summary: GCP took away one of the cluster's machines
  examples:
    match: ['systemevent-1 compute.instances.hostError us-east1-b/instances/e2e-master 200 DONE']
    noMatch:
      - 'gcloud container clusters create e2e --preemptible'
      - '+ gcloud compute operations list --filter="operationType=compute.instances.preempted"'
      - 'Normal Preempted: Preempted by pod 0a1b on node worker-1'

- id: cloud-build-timeout
  role: timeout
  match: ['builds\.submit\) build \S+ completed with status \W{1,2}TIMEOUT']
  summary: Cloud Build timeout
  advice: Compare the build's duration with a green run's, and raise the timeout in cloudbuild.yaml if it is close.
  examples:
    match: ['ERROR: (gcloud.builds.submit) build 0a1b-2c3d completed with status "TIMEOUT"']
    noMatch: ['ERROR: (gcloud.builds.submit) build 0a1b-2c3d completed with status "FAILURE"']

- id: gcp-project
  role: fact
  match:
    - 'gcloud config set project (?P<project>[a-z][\w:.-]+)'
    - '^Project: (?P<project>[a-z][\w:.-]+)\s*$'
  examples:
    match: ['process.go:153: Running: gcloud config set project scale-1', 'Project: scale-1']
    noMatch: ['gcloud config set project $PROJECT']
