apiVersion: v1
kind: ServiceAccount
metadata:
  name: scalewarden
# Only the plugin talks to Kubernetes; its overlay mounts the token.
automountServiceAccountToken: false
