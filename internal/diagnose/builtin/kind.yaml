# kind, kubeadm, minikube and Helm.

- id: kind-cluster-exists
  category: leaked-resources
  match:
    - 'already exist for a cluster with the name \W{1,2}(?P<leftover>[\w.-]+)'
    - 'a cluster with the name \W{1,2}(?P<leftover>[\w.-]+)\W{1,2} already exists'
  summary: The cluster ${leftover} of an earlier run is still on the machine
  examples:
    match: ['ERROR: failed to create cluster: node(s) already exist for a cluster with the name "kind"']
    noMatch: ['Creating cluster "kind" ...', 'STEP: Creating a cluster with the name "e2e"']

# Generic and transient, so that it excuses no test: a suite can collide with its own containers.
- id: docker-leftover
  category: leaked-resources
  generic: true
  transient: true
  match:
    - 'The container name \W+(?P<leftover>[\w.-]+)\W{1,2} is already in use'
    - '(?P<leftover>[\w.:]+) failed: port is already allocated'
    - 'all predefined address pools have been fully subnetted'
    - 'could not find an available, non-overlapping IPv4 address pool'
  summary: A container or network of an earlier run[[, which holds ${leftover},]] is still on the machine
  examples:
    match:
      - 'docker: Error response from daemon: Conflict. The container name "/registry" is already in use by container "0a1b".'
      - 'Error response from daemon: all predefined address pools have been fully subnetted'
    noMatch: ['listen tcp :8080: bind: address already in use']

- id: kind-create-failed
  category: cluster-setup
  generic: true
  match: ['[fF]ailed to create (?:kind )?cluster(?: "[\w.-]+")?: (?P<detail>failed to [\w ]+|could not find a log line|command \W+docker run|running kind with rootless provider)']
  summary: 'kind could not create the cluster: ${detail}'
  examples:
    match:
      - 'ERROR: failed to create cluster: failed to init node with kubeadm: command "docker exec" failed with error: exit status 1'
      - 'Failed to create kind cluster "e2e": failed to init node with kubeadm: exit status 1'
    noMatch: ['Creating cluster "kind" ...']

- id: kind-delete-failed
  category: teardown
  match: ['ERROR: failed to delete cluster \W(?P<leaked>[\w.-]+)']
  summary: kind could not delete the cluster ${leaked}
  examples:
    match: ['ERROR: failed to delete cluster "kind": failed to delete nodes']
    noMatch: ['Deleting cluster "kind" ...']

- id: kind-ready
  role: recovery
  match: ['You can now use your cluster with', 'Set kubectl context to ', 'control-plane has initialized successfully', 'kubectl is now configured to use']
  examples:
    match: ['You can now use your cluster with:']
    noMatch: ['Starting control-plane']

- id: kubeadm-preflight
  category: cluster-setup
  match: ['\[ERROR (?P<check>[A-Z][\w/.-]+)\]: (?P<detail>.+)']
  unless: ['ImagePull']
  summary: 'kubeadm''s preflight check ${check} failed: ${detail}'
  examples:
    match: ['[ERROR Port-6443]: Port 6443 is in use']
    noMatch: ['[WARNING Swap]: swap is enabled']

- id: kubeadm-kubelet
  category: cluster-setup
  transient: true
  match: ['It seems like the kubelet isn.t running or healthy', 'The kubelet is not healthy after']
  summary: The kubelet never became healthy while kubeadm waited for it
  advice: Read the node's kubelet log. A change to the kubelet or its configuration can cause this.
  examples:
    match: ["[kubelet-check] It seems like the kubelet isn't running or healthy."]
    noMatch: ['[kubelet-check] The kubelet is healthy after 501ms']

- id: kubeadm-phase
  category: cluster-setup
  match: ['error execution phase (?P<phase>[\w/-]+): (?P<detail>.+)']
  unless: ['phase preflight: \[preflight\]']
  summary: 'kubeadm failed in its ${phase} phase: ${detail}'
  examples:
    match: ["error execution phase wait-control-plane: couldn't initialize a Kubernetes cluster"]
    noMatch: ['[wait-control-plane] Waiting for the kubelet to boot up the control plane']

- id: minikube-start
  category: cluster-setup
  generic: true
  match: ['Exiting due to (?P<detail>[A-Z][A-Z0-9_]+: .+)']
  summary: 'minikube could not start: ${detail}'
  examples:
    match: ['X Exiting due to GUEST_START: wait 6m0s for node: timed out']
    noMatch: ['Exiting due to signal']

- id: helm-leftover
  category: leaked-resources
  match:
    - '(?P<leftover>\w+ \S+) in namespace \S+ exists and cannot be imported into the current release'
    - 'cannot re-?use a name that is still in use'
    - 'another operation \(install/upgrade/rollback\) is in progress'
  summary: An earlier Helm release[[ that owns ${leftover}]] is still in the cluster
  examples:
    match: ['Error: INSTALLATION FAILED: cannot re-use a name that is still in use']
    noMatch: ['Release "app" does not exist. Installing it now.']

- id: helm-install
  category: cluster-setup
  generic: true
  transient: true
  match: ['Error: (?:INSTALLATION|UPGRADE) FAILED: (?P<detail>.+)']
  summary: 'Helm could not install a chart: ${detail}'
  examples:
    match: ['Error: INSTALLATION FAILED: context deadline exceeded']
    noMatch: ['STATUS: deployed']

- id: kubectl-wait
  category: cluster-setup
  generic: true
  transient: true
  match: ['^(?:error: )?timed out waiting for the condition on (?P<object>\S+)', '^error: (?P<object>deployment \S+) exceeded its progress deadline']
  summary: ${object} never became ready
  examples:
    match: ['error: timed out waiting for the condition on deployments/manager']
    noMatch: ['deployment.apps/manager condition met']

- id: kind-stage-failed
  category: cluster-setup
  generic: true
  transient: true
  match: ['✗ (?P<stage>Preparing nodes|Writing configuration|Starting control-plane|Installing CNI|Joining (?:worker|more control-plane) nodes)']
  summary: 'kind could not create the cluster: it failed at "${stage}"'
  examples:
    match: [' ✗ Preparing nodes 📦']
    noMatch: [' ✓ Preparing nodes 📦']
