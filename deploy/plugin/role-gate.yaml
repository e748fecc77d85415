# Lets the bot release, describe and abort jobs. policy.yaml limits a patch to those fields.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scalewarden-gate
rules:
- apiGroups: [prow.k8s.io]
  resources: [prowjobs]
  verbs: [patch]
# This ConfigMap remembers which pools are paused. The bot creates it on first use.
- apiGroups: ['']
  resources: [configmaps]
  verbs: [create]
- apiGroups: ['']
  resources: [configmaps]
  resourceNames: [scalewarden-pools]
  verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scalewarden-gate
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scalewarden-gate}
subjects:
- {kind: ServiceAccount, name: scalewarden}
