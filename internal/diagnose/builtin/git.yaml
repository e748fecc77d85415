# git and GitHub.

- id: git-conflict
  category: checkout
  match: ['CONFLICT \([\w/ ]+\): (?:Merge conflict in )?(?P<file>[^\s\\]+)']
  summary: The change does not merge into its base branch, because of a conflict in ${file}
  advice: Rebase the branch and resolve the conflict.
  retest: false
  examples:
    match: ['CONFLICT (content): Merge conflict in go.mod']
    noMatch: ['Auto-merging go.mod']

- id: git-merge-failed
  category: checkout
  generic: true
  match:
    - 'Automatic merge failed'
    - 'refusing to merge unrelated histories'
    - 'would be overwritten by (?:merge|checkout)'
    - 'error: could not apply [0-9a-f]+'
    - 'patch does not apply'
    - 'Not possible to fast-forward'
  summary: The change does not merge into its base branch
  advice: Rebase the branch and resolve the conflict.
  retest: false
  examples:
    match: ['Automatic merge failed; fix conflicts and then commit the result.']
    noMatch: ["Merge made by the 'ort' strategy."]

- id: git-ref-missing
  category: checkout
  transient: true
  match:
    - 'fatal: (?P<detail>[cC]ouldn.t find remote ref [^\s\\]+|reference is not a tree|remote error: upload-pack: not our ref|Remote branch \S+ not found|unable to read tree)'
    - '(?P<detail>not something we can merge)'
    - 'error: (?P<detail>pathspec \S+ did not match any file)'
    - 'fatal: (?P<detail>bad object \w+|[iI]nvalid (?:upstream|revision range) \S+|Fetched in submodule path \S+|No url found for submodule path \S+)'
    - '(?P<detail>Server does not allow request for unadvertised object)'
    - '(?P<detail>Couldn.t find any revision to build)'
  summary: 'git could not find the commit or branch to test: ${detail}'
  advice: The branch was probably force-pushed or deleted after the job was created.
  examples:
    match: ["fatal: couldn't find remote ref pull/12/head"]
    noMatch: ['fatal: No names found, cannot describe anything.']

- id: git-login-refused
  category: credentials
  transient: true
  match:
    - 'fatal: (?P<detail>could not read Username for|Authentication failed for) '
    - '(?P<detail>401 Bad credentials)'
    - '"message": ?"(?P<detail>Bad credentials)'
    - 'remote: (?P<detail>Invalid username or (?:password|token)|HTTP Basic: Access denied|Permission to \S+ denied)'
    - '(?P<detail>Resource not accessible by (?:integration|personal access token))'
    - '(?P<detail>Bad credentials \(HTTP 401)'
  summary: The git host refused the job's credentials, or the repository does not exist
  examples:
    match: ["fatal: could not read Username for 'https://example.com': terminal prompts disabled"]
    noMatch: ['Cloning into repo...']

- id: git-transfer
  category: dependency-fetch
  transient: true
  match:
    - 'error: (?P<detail>RPC failed[^\\]*)'
    - 'fatal: (?P<detail>unable to access \W{1,2}https?://[^\\]+)'
    - 'fatal: (?P<detail>[tT]he remote end hung up unexpectedly|early EOF|repository \S+ not found|unable to connect to \S+)'
    - '(?P<detail>fetch-pack: unexpected disconnect)'
  summary: 'git could not fetch a repository: ${detail}'
  examples:
    match: ["fatal: unable to access 'https://example.com/org/repo/': Could not resolve host: example.com"]
    noMatch:
      - 'fatal: not a git repository (or any of the parent directories): .git'
      - 'fatal: unable to access ''/root/.gitconfig'': Permission denied'

- id: github-rate-limit
  category: dependency-fetch
  match: ['API rate limit (?:of \d+ still )?exceeded', 'rate limit for github api has been reached', 'exceeded a secondary rate limit']
  summary: A download from GitHub ran into its API rate limit
  advice: The limit resets within the hour. If this repeats, give the job a GitHub token or mirror the files.
  examples:
    match: ['GET https://example.com/repos/org/repo/releases: 403 API rate limit exceeded for 192.0.2.9.']
    noMatch: ['Checking the API rate limit']
