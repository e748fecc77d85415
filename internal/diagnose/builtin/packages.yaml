# Downloads: Go modules, system packages, pip, npm, Maven, Bazel, Cargo, curl and wget.
# "Get" and "https" are not spelled out where lines would be found by them: a lost cluster prints both on every line.

- id: go-module-download
  category: dependency-fetch
  transient: true
  match:
    - '(?P<module>[\w./~-]+)@v[\w.+-]+: .*(?:reading https?://\S+ (?:5\d\d|429|403)|stream error|unexpected EOF|read tcp|net/http: )'
    - 'unrecognized import path \W{1,2}(?P<module>[\w./~-]+).*(?:https fetch|reading https)'
    - '(?P<module>[\w./~-]+)/@v/\S+ (?:dial tcp|5\d\d )'
    - 'error downloading dep \((?P<module>[^)]+)'
    - 'go: module (?P<module>[\w./~-]+): .*(?:tcp|TLS|EOF|: 5\d\d )'
    - 'go: download (?P<module>go[\d.]+)\S*(?: for \S+)?: '
    - '(?P<module>[\w./~-]+)@latest: .*(?:tcp|TLS|EOF|: 5\d\d )'
    - '(?P<module>[\w./~-]+)@v[\w.+-]+: .*\W\w{4,5}://\S+(?:/@v/|/lookup/|/tile/|\.zip)\S*"?: \D'
    - '(?P<module>[\w./~-]+)@[\w.+-]+: invalid version: git (?:ls-remote|fetch) '
  unless: ['toolchain not available']
  summary: The Go module ${module} could not be downloaded
  examples:
    match:
      - 'go: example.com/lib@v1.2.3: Get "https://proxy.example.com/example.com/lib/@v/v1.2.3.mod": net/http: TLS handshake timeout'
      - 'main.go:5:2: example.com/lib@v1.2.3: reading https://proxy.example.com/example.com/lib/@v/v1.2.3.zip: 502 Bad Gateway'
      - 'go: example.com/lib@v1.2.3: invalid version: git ls-remote -q origin in /go/pkg/mod/cache/vcs/0a1b: exit status 128:'
    noMatch: ['go: downloading example.com/lib v1.2.3', 'go: download go1.99 for linux/amd64: toolchain not available']

- id: go-module-missing
  category: dependency-fetch
  match:
    - '(?P<module>[\w./~-]+)@[\w.+-]+: .*(?:invalid version: |unknown revision |reading https?://\S+ (?:404|410))'
    - 'verifying (?P<module>[\w./~-]+)@\S+ checksum mismatch'
    - '(?P<module>[\w./~-]+)@[\w.+-]+: no matching versions for query'
    - 'go: download (?P<module>go[\w.]+) for \S+ toolchain not available'
  unless: ['invalid version: git (?:ls-remote|fetch) ']
  summary: The Go module ${module} is not available at the required version
  advice: Check the version in go.mod and go.sum, above all if this change sets it.
  retest: false
  examples:
    match:
      - 'go: example.com/lib@v1.2.3: invalid version: unknown revision v1.2.3'
      - 'go: download go1.99 for linux/amd64: toolchain not available'
    noMatch:
      - 'go: finding example.com/lib v1.2.3'
      - 'go: example.com/lib@v1.2.3: invalid version: git fetch -f origin in /go/pkg/mod/cache/vcs/0a1b: exit status 128:'

- id: system-packages
  category: dependency-fetch
  transient: true
  match:
    - '\bE: (?P<detail>Failed to fetch .+|Unable to fetch some archives|Unable to locate package \S+|The repository .+|Package \S+ has no installation candidate)'
    - '(?P<detail>Failed to (?:download metadata|synchronize cache) for repo \S+)'
    - '(?P<detail>No more mirrors to try|All mirrors were tried|Could not retrieve mirrorlist|Could not parse metalink|Cannot find a valid baseurl for repo)'
    - 'ERROR: \S+ (?P<detail>temporary error \(try again later\)|network error \(check Internet)'
    - '(?P<detail>Hash Sum mismatch|ERROR: unable to select packages|Error: Unable to find a match: .+|Error downloading packages|Curl error \(\d+\): .+)'
    - '\bE: (?P<detail>Version \S+ for \S+ was not found|Could not get lock \S+|Release file for \S+ is (?:expired|not valid yet))'
    - '(?P<detail>gpg: (?:keyserver receive failed|no valid OpenPGP data found))'
  summary: 'System packages could not be installed: ${detail}'
  examples:
    match:
      - 'E: Failed to fetch http://mirror.example.com/pool/main/j/jq.deb  503  Service Unavailable'
      - 'E: Version ''1.2-00'' for ''tool'' was not found'
    noMatch: ['W: Failed to fetch http://mirror.example.com/dists/stable/InRelease']

- id: pip-download
  category: dependency-fetch
  transient: true
  match:
    - '(?P<detail>Could not find a version that satisfies the requirement \S+|No matching distribution found for \S+)'
    - 'pip\._vendor\.\S+ (?P<detail>HTTPS?ConnectionPool.+)'
    - 'Could not install packages due to an \w+: (?P<detail>HTTPS?ConnectionPool.+)'
    - '(?P<detail>CondaHTTPError: .+)'
    - '(?P<detail>THESE PACKAGES DO NOT MATCH THE HASHES)'
    - 'ERROR: (?P<detail>HTTP error \d+ while getting \S+)'
    - 'ERROR! (?P<detail>(?:Unknown error|Error) when .*Galaxy.*)'
  summary: 'Python packages could not be installed: ${detail}'
  examples:
    match: ['ERROR: No matching distribution found for widgets==9.9']
    noMatch: ['Requirement already satisfied: widgets in /usr/lib/python3']

- id: npm-download
  category: dependency-fetch
  transient: true
  match:
    - 'npm (?:ERR!|error) code (?P<detail>ECONNRESET|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETARGET|EINTEGRITY|ERR_SOCKET_TIMEOUT|E(?:404|429|5\d\d))'
    - 'An unexpected error occurred: \W(?P<detail>https?://[^"]+)'
    - '(?P<detail>ERR_PNPM_(?:META_)?FETCH\w+)'
  summary: 'JavaScript packages could not be installed: ${detail}'
  examples:
    match: ['npm ERR! code ECONNRESET']
    noMatch: ['npm ERR! code ELIFECYCLE']

- id: artifact-download
  category: dependency-fetch
  transient: true
  match:
    - 'Could not transfer artifact (?P<what>\S+)'
    - 'Could not (?:GET|HEAD|get resource) \W(?P<what>https?://[^'']+)'
    - 'Could not resolve (?:all )?(?:dependencies|files|artifacts) for (?P<what>\w+ \S+)'
    - 'Error downloading \[(?P<what>[^\],]+)'
    - 'error: failed to (?:download from|get) \W(?P<what>[^`]+)` ?(?:as a dependency|$)'
    - 'Gem::RemoteFetcher::\w+Error'
    - 'failed to download files from GitHub release (?P<what>[\w.-]+)'
    - 'is not a valid chart repository or cannot be reached'
    - 'Could not fetch specs from (?P<what>\S+)'
    - 'Error: (?:failed to fetch|failed to download) \W?(?P<what>[^\s"]+)'
    - 'Error: chart \W(?P<what>[\w-]+)\W.* not found in '
    - '[fF]ailed to download action \W(?P<what>[^\s]+)'
    - 'Unable to resolve action \W?(?P<what>[\w./@-]+)'
    - 'unable to (?:fetch|download) (?P<what>checksum|hash|envtest)\b'
  summary: 'A dependency could not be downloaded: ${what}'
  examples:
    match: ['ERROR: java.io.IOException: Error downloading [https://example.com/rules.tar.gz] to /tmp/x: GET returned 503']
    noMatch: ['Downloading from central: https://example.com/lib.pom']

- id: bazel-remote
  category: dependency-fetch
  match: ['ERROR: .* failed:? \(Exit 34\)', 'ERROR: Failed to query remote execution capabilities']
  summary: Bazel's remote cache or executor failed
  examples:
    match: ['ERROR: /src/hack/BUILD.bazel:16:1: GoLink hack/tool failed (Exit 34): UNAVAILABLE: HTTP/2 error code: NO_ERROR']
    noMatch: ['ERROR: /src/hack/BUILD.bazel:16:1: GoCompilePkg hack/tool.a failed: (Exit 1)', 'WARNING: Error reading from the remote cache:']

- id: http-download
  category: dependency-fetch
  generic: true
  transient: true
  match:
    - 'curl: \((?:6|7|18|22|28|35|52|56|60|92)\) (?P<detail>.+)'
    - 'wget: (?P<detail>(?:unable to resolve host|bad address|server returned error|download timed out).*)'
    - '^(?P<detail>ERROR [45]\d\d: .+)'
    - '(?P<detail>No URLs matched: gs://\S+)'
    - '(?P<detail>gzip: stdin: (?:not in gzip format|unexpected end of file))'
    - '(?P<detail>computed checksums? did NOT match)'
    - '(?P<detail>Unable to establish SSL connection)'
    - '(?P<detail>tar: This does not look like a tar archive|End-of-central-directory signature not found)'
    - 'urllib\.error\.(?P<detail>(?:HTTP|URL)Error: .+)'
    - ': line 1: \W?(?P<detail><\?xml .*<Error><Code>\w+|<!DOCTYPE html|<html>)'
  unless: ['localhost', '127\.0\.0\.1', 'stderr', 'Stderr', '\.svc\b', 'connect to (?:10|172|192)\.', 'metadata\.google']
  summary: 'A download failed: ${detail}'
  examples:
    match:
      - 'curl: (22) The requested URL returned error: 503'
      - 'sha256sum: WARNING: 1 computed checksum did NOT match'
      - 'bin/kubectl: line 1: `<?xml version=''1.0'' encoding=''UTF-8''?><Error><Code>NoSuchKey</Code></Error>'''
    noMatch: ['curl: (7) Failed to connect to localhost port 8080: Connection refused']

- id: file-download
  category: dependency-fetch
  transient: true
  match:
    - '\b[GH]\w{2,3} \W{0,2}(?P<url>\w{5}://[^\s"\\]+(?:\.(?:tgz|tar\.gz|zip|yaml|yml|sha256)|/releases[^\s"\\]*))\W+(?:dial tcp|net/http: |read tcp|EOF|unexpected EOF|context deadline)'
    - 'unable to read URL \W{1,2}(?P<url>https://[^\s"\\]+)'
    - '(?i:(?:failed|unable) to download|error downloading) .*?(?P<url>https://[^\s"\\]+)'
    - '(?P<url>https://[^\s"\\]+\.(?:txt|tgz|gz|zip|yaml|yml|sha256)) returned [45]\d\d\b'
    - 'failed to fetch (?P<url>https://\S+) : (?:429|5\d\d) '
  unless: ['localhost', '127\.0\.0\.1', '\.svc\b', '/@v/']
  summary: ${url} could not be downloaded
  examples:
    match:
      - 'Get "https://example.com/org/tool/releases/download/v1/install.yaml": dial tcp 192.0.2.5:443: i/o timeout'
      - 'https://example.com/markers/latest.txt returned 404'
    noMatch:
      - 'Get "https://shop.apps.example.com/cart": dial tcp 192.0.2.5:443: i/o timeout'
      - 'GET https://shop.apps.example.com/cart returned 503'

- id: image-pulled
  role: recovery
  category: dependency-fetch
  match: ['Status: Downloaded newer image', 'Successfully installed ', 'Successfully built ']
  examples:
    match: ['Status: Downloaded newer image for registry.example.com/app:v2']
    noMatch: ['v2: Pulling from app']

- id: download-retried
  role: recovery
  category: dependency-fetch
  match: ['^Warning: (?:Transient problem|Problem)\b.* Will retry in \d']
  examples:
    match: ['Warning: Transient problem: timeout Will retry in 2 seconds. 4 retries left.']
    noMatch: ['curl: (28) Operation timed out after 30001 milliseconds']
