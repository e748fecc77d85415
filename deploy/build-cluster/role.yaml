# An aborted job keeps its slot until its pod is gone, and a running job's log shows whether it is lost.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scalewarden-read-pods
rules:
- apiGroups: ['']
  resources: [pods, pods/log]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scalewarden-read-pods
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scalewarden-read-pods}
subjects:
- {kind: ServiceAccount, name: scalewarden, namespace: prow}
