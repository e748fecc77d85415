# Read access to the jobs' pods, in Prow's pod_namespace. In a cluster other than
# Prow's own, change the subject to the user that the bot's kubeconfig names there.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: test-pods
resources:
- role.yaml
