# Lets the bot create jobs. policy.yaml admits only held presubmits, but the bot can
# then release them, so this Role is as powerful as hook's. Leave it out unless needed.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scalewarden-trigger
rules:
- apiGroups: [prow.k8s.io]
  resources: [prowjobs]
  verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scalewarden-trigger
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scalewarden-trigger}
subjects:
- {kind: ServiceAccount, name: scalewarden}
