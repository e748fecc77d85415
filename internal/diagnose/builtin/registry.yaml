# Container registries, as Docker, BuildKit, containerd, CRI-O and the kubelet report them.

- id: registry-rate-limit
  category: dependency-fetch
  match: ['toomanyrequests: ', 'reached your (?:unauthenticated )?pull rate limit', 'TOOMANYREQUESTS: ', '/v2/\S+ 429 Too Many Requests']
  summary: An image pull ran into the registry's rate limit
  advice: If this repeats, pull the image from a mirror or sign in to the registry.
  examples:
    match: ['Error response from daemon: toomanyrequests: You have reached your pull rate limit.']
    noMatch: ['Too many requests, please try again later.']

# Tests of failed pulls give their images telling names. These three signatures leave such names out.
- id: image-missing
  category: dependency-fetch
  match:
    - 'manifest for (?P<image>\S+) not found'
    - 'failed to resolve (?:reference|source metadata for) \W{0,2}(?P<image>[^\s"\\]+?)\W{0,3} .*not found'
    - 'reading manifest \S+ in (?P<image>[^\s:]+).*manifest unknown'
    - 'pull access denied for (?P<image>[^\s,]+)'
    - 'no matching manifest for (?P<image>\S+)'
    - 'MANIFEST_UNKNOWN: '
    - 'Error response from daemon: manifest unknown'
    - 'NAME_UNKNOWN: '
    - 'no match for platform in manifest'
    - 'failed to resolve image: (?P<image>\S+): not found'
  unless: ['[/"](?:invalid|non-?exist|does-?not-?exist|no-?such)|:(?:404|invalid|non-?exist\w*|does-?not-?exist)\\?"']
  summary: The image[[ ${image}]] is not in its registry
  advice: Check the image's name and tag, above all if this change sets them.
  retest: false
  examples:
    match:
      - 'Error response from daemon: manifest for registry.example.com/app:v2 not found: manifest unknown'
      - 'failed to pull and unpack image "registry.example.com/app:v2": failed to resolve image: registry.example.com/app:v2: not found'
    noMatch:
      - 'Image registry.example.com/app:v2 not present in local container image cache, will pull'
      - 'failed to resolve reference "registry.example.com/does-not-exist:v1": registry.example.com/does-not-exist:v1: not found'

- id: image-pull
  category: dependency-fetch
  transient: true
  match:
    - '[fF]ailed to pull (?:and unpack )?image \W{0,2}(?P<image>[^\s"\\]+)'
    - 'failed to resolve source metadata for (?P<image>\S+?):? '
    - 'initializing source docker://(?P<image>\S+?):? '
    - 'error pulling image(?: configuration)?:? '
    - 'Error response from daemon: (?:Get |Head |received unexpected HTTP status)'
    - 'error pinging (?:docker|container) registry'
    - 'failed to (?:fetch anonymous token|copy: httpRead)'
    - '(?:reading|fetching) blob[ :].*(?:unexpected HTTP status|invalid status code|unexpected EOF|connection reset)'
    - 'invalid status code from registry'
    - 'failed to resolve reference \W{0,2}(?P<image>[^\s"\\]+)'
    - '(?:[uU]nable to|[cC]ould not) pull (?:the )?image \W{0,2}(?P<image>[^\s"\\]+)'
    - 'pulling image failed: '
    - 'failed to do request: (?:Head|Get) '
    - '\[ERROR ImagePull\]'
    - 'Get "?https://\S+/v2/"?: (?:net/http|dial tcp|read tcp|context deadline)'
    - '/v2/\S+ (?:unexpected status code|UNAVAILABLE: )'
  unless: ['[/"](?:invalid|non-?exist|does-?not-?exist|no-?such)|:(?:404|invalid|non-?exist\w*|does-?not-?exist)\\?"']
  summary: The image[[ ${image}]] could not be pulled
  examples:
    match:
      - 'Failed: Failed to pull image "registry.example.com/app:v2": rpc error: code = Unknown desc = unexpected status 503'
      - 'Error: reading blob sha256:0a1b: fetching blob: received unexpected HTTP status: 502 Bad Gateway'
    noMatch:
      - 'Pulled: Successfully pulled image "registry.example.com/app:v2" in 1.8s'
      - 'Failed: Failed to pull image "invalid.example.com/app:v1": no such host'

- id: image-pull-backoff
  category: dependency-fetch
  transient: true
  match: ['Back-off pulling image \W{0,2}(?P<image>[^\s"\\]+)', '(?:Error: |with |[rR]eason:? ?\W{0,2}|/\d +(?:Init:)?)(?:ImagePullBackOff|ErrImagePull)']
  unless: ['[/"](?:invalid|non-?exist|does-?not-?exist|no-?such)|:(?:404|invalid|non-?exist\w*|does-?not-?exist)\\?"']
  summary: A pod could not pull its image[[ ${image}]]
  examples:
    match: ['BackOff: Back-off pulling image "registry.example.com/app:v2"']
    noMatch: ['should report ErrImagePull for a missing image', 'BackOff: Back-off pulling image "webserver:404"']

- id: image-push
  category: dependency-fetch
  transient: true
  match:
    - '(?:failed to push|[eE]rror pushing image|writing blob:) .*(?:(?:status|:) 50[0234]\b|blob upload unknown|TLS handshake timeout|connection reset by peer|failed to authorize: .*deadline exceeded)'
    - 'with reason PushImageToRegistryFailed'
  unless: ['localhost', '127\.0\.0\.1']
  summary: A registry failed while the job pushed an image
  examples:
    match: ['ERROR: failed to solve: failed to push registry.example.com/app:v2: unexpected status: 503 Service Unavailable']
    noMatch: ['failed to push registry.example.com/App:v2: invalid reference format', 'failed to push localhost:5000/app:v2: unexpected status: 500 Internal Server Error']

- id: registry-login-refused
  category: credentials
  transient: true
  match:
    - '(?P<detail>unauthorized: (?:authentication required|incorrect username or password|access to the requested resource is not authorized|You don.t have the needed permissions))'
    - '(?P<detail>no basic auth credentials)'
    - '(?P<detail>denied: (?:Your authorization token has expired|Unauthenticated request|Token exchange failed))'
    - '(?:auth token|logging into \S+?): (?P<detail>invalid username/password)'
    - '(?P<detail>denied: (?:requested access to the resource is denied|permission_denied|installation not allowed))'
    - '(?P<detail>UNAUTHORIZED: (?:authentication required|access to the requested|You don.t have the needed).*)'
    - '/v2/\S+ (?P<detail>UNAUTHORIZED: \w.*)'
    - '(?P<detail>unauthorized: (?:authentication failed|personal access token|Invalid credentials|unauthorized to access))'
    - '(?P<detail>Cannot perform an interactive login|denied: Unable to access the repository)'
    - 'failed to push .*(?P<detail>failed to fetch oauth token: .*\b40[13] \w+)'
    - 'token auth attempt for registry.* (?P<detail>request failed with status: 40[13] \w+)'
    - '(?P<detail>login attempt to \S+ failed with status: 40[13])'
    - '(?P<detail>error getting credentials - err)'
  unless: ['pull access denied']
  summary: 'A registry refused the job''s credentials: ${detail}'
  examples:
    match:
      - 'unauthorized: authentication required'
      - 'denied: requested access to the resource is denied'
      - 'unable to retrieve auth token: invalid username/password: unauthorized'
    noMatch: ['Login Succeeded', 'login as alice: invalid username/password', 'rpc failed: UNAUTHORIZED: the session has no role']

- id: image-build
  category: build
  generic: true
  match:
    - 'failed to solve: (?:process|executor failed running) \W{1,2}(?:/bin/\w+ -c )?(?P<command>[^"\]]+)'
    - 'The command \W/bin/\w+ -c (?P<command>.+)\W returned a non-zero code'
    - 'building at STEP \W{1,2}(?P<command>[^"]+)'
  summary: 'A step of the image build failed: ${command}'
  examples:
    match: ['ERROR: failed to solve: process "/bin/sh -c make" did not complete successfully: exit code: 2']
    noMatch: ['STEP 4/7: RUN make']
