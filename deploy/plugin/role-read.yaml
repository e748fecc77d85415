# Enough to diagnose and to report contention. With this Role alone the bot cannot change a job.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scalewarden-read
rules:
- apiGroups: [prow.k8s.io]
  resources: [prowjobs]
  verbs: [get, list, watch]
# The Lease keeps a second copy from acting. RBAC cannot limit create to one name.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [scalewarden]
  verbs: [get, update]
- apiGroups: ['']
  resources: [configmaps]
  resourceNames: [scalewarden-pools]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scalewarden-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: scalewarden-read}
subjects:
- {kind: ServiceAccount, name: scalewarden}
