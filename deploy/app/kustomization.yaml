# scalewarden as a GitHub App: it diagnoses and warns, with no access to Prow's cluster.
# Route the App's webhook to the Service's http port.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: scalewarden
resources:
- ../base
configMapGenerator:
- name: scalewarden
  files: [scalewarden.yaml]
  options:
    # The bot reloads its config, so an edit need not restart it.
    disableNameSuffixHash: true
