# What a command is for. These are tried on the command that printed the most suspicious line, or on
# the make target that failed after it, when that line's own wording says nothing. The first match wins.

- id: command-lease
  category: pool-unavailable
  match: ['boskos\S* .*(?:acquire|--get|checkout)']
  summary: The job failed while it asked for a lease
  examples:
    match: ['boskosctl acquire --type gce-project']
    noMatch: ['boskosctl release']

- id: command-check
  category: build
  match:
    - '(?i)lint\b|verify|gofmt|goimports|shellcheck|staticcheck|typecheck|spell|\bgo vet|\bmypy|flake8|\bruff |clippy|pre-commit|git diff|git status|govulncheck|apidiff'
    - '^make (?:\S+ )*(?:fmt|vet|check|tidy)\b'
  summary: A check of the code failed
  examples:
    match: ['hack/verify-docs.sh', 'git diff --exit-code']
    noMatch: ['go version']

- id: command-sign-in
  category: credentials
  match: ['^\S+ (?:registry |ecr |acr )?login\b', '^gcloud auth ', '^aws sts ']
  summary: The job failed while it signed in
  examples:
    match: ['docker login registry.example.com']
    noMatch: ['go test ./login']

- id: command-checkout
  category: checkout
  match: ['^git (?:-\w \S+ )*(?:clone|fetch|checkout|merge|rebase|submodule|cherry-pick|pull|apply)\b']
  summary: The checkout failed
  examples:
    match: ['git -C src rebase origin/main']
    noMatch: ['git describe --tags']

- id: command-teardown
  category: teardown
  match: ['^(?:\S+ ){1,3}destroy\b|delete cluster|clusters? delete|group delete|aks delete', '^(?:make )?\S*(?:tear-?down|-down\b|deprovision|delete-cluster)']
  summary: The teardown failed
  examples:
    match: ['terraform destroy -auto-approve', 'make cluster-down']
    noMatch: ['make go-download']

- id: command-download
  category: dependency-fetch
  match:
    - '^(?:sudo )?(?:apt-get |apk add|dnf .*install|yum .*install|pip3? install|npm ci|npm install|yarn install|bundle install|go mod download|cargo fetch)'
    - '^(?:docker|podman|crane|helm|oras) pull|^helm (?:repo|dep)|^terraform init|^(?:gsutil|gcloud storage) (?:-\w )*cp gs://'
    - '^(?:curl|wget) .*https://'
  summary: A download failed
  examples:
    match: ['curl -fsSLO https://example.com/tool.tgz']
    noMatch: ['curl http://192.0.2.7/healthz']

- id: command-set-up
  category: cluster-setup
  match:
    - '(?:create|update|validate|install) cluster|clusters? create|aks create|^kubeadm (?:init|join)|^minikube start|^terraform apply|^vagrant up|^ansible-playbook|^clusterctl init|^helm (?:install|upgrade)|^kubectl .*(?:rollout status|wait )'
    - '^(?:make )?\S*(?:(?:cluster|kind|kube|e2e|local|env)-up\b|(?:create|setup|start)[-_](?:cluster|kind)|deploy|provision|bootstrap)'
    - '^(?:kubectl|ko|oc) .*apply '
  summary: The set-up failed
  examples:
    match: ['k3d cluster create e2e', 'make cluster-up']
    noMatch: ['kubectl get nodes']

- id: command-build
  category: build
  match: ['^(?:\S+ ){1,2}(?:build|compile|generate)(?: |$)', '^(?:make )?\S*(?:build|codegen|-gen\b|generate)', '^(?:cmake|ninja|protoc|goreleaser|kustomize)\b']
  summary: The build failed
  examples:
    match: ['docker buildx build .', 'hack/build-images.sh']
    noMatch: ['cat build-log.txt']

- id: command-test
  category: test-failure
  match: ['^(?:\S+ ){1,2}test\b', '^(?:make )?[\w./-]*(?:\w[tT]est|/test|test[\w.-]|-e2e|conformance|integration|smoke|ginkgo|bats\b|rspec)', '^make (?:e2e|unit)']
  summary: The tests failed
  examples:
    match: ['make test-e2e', 'cargo test --all', './hack/run-tests.sh']
    noMatch: ['test -f kubeconfig']
