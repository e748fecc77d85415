# scalewarden as an external plugin, in the namespace that holds Prow's ProwJobs.
# Apply ../build-cluster too, wherever the guarded jobs' pods run.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: prow
resources:
- ../base
- role-read.yaml
- role-gate.yaml
# Add role-trigger.yaml if a repo sets createJobs.
- policy.yaml
patches:
- path: deployment.yaml
- target: {kind: Deployment, name: scalewarden}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --config-path=/etc/config/config.yaml}
    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --job-config-path=/etc/job-config}
configMapGenerator:
- name: scalewarden
  files: [scalewarden.yaml]
  options:
    # The bot reloads its config, so an edit need not restart it.
    disableNameSuffixHash: true
