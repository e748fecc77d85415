# RBAC grants a verb on the whole ProwJob, and a ProwJob is a pod spec with cloud
# credentials. This policy narrows the bot's writes to what admission needs.
# It needs Kubernetes 1.30 or later, and applies to no other user.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scalewarden
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: [prow.k8s.io]
      apiVersions: ['*']
      resources: [prowjobs, prowjobs/status]
      operations: [CREATE, UPDATE]
  matchConditions:
  # Any namespace matches, so that moving the bot does not switch the policy off.
  - name: is-scalewarden
    expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:scalewarden$')
  variables:
  - name: creating
    expression: request.operation == 'CREATE'
  # The parts of each version as plain maps, so that a field that Prow adds later is covered too.
  - name: after
    expression: >-
      {'spec': dyn(object.?spec.orValue({})), 'status': dyn(object.?status.orValue({})),
       'metadata': dyn(object.metadata),
       'labels': dyn(object.metadata.?labels.orValue({})),
       'annotations': dyn(object.metadata.?annotations.orValue({}))}
  - name: before
    expression: >-
      {'spec': dyn(oldObject.?spec.orValue({})), 'status': dyn(oldObject.?status.orValue({})),
       'metadata': dyn(oldObject.metadata),
       'labels': dyn(oldObject.metadata.?labels.orValue({})),
       'annotations': dyn(oldObject.metadata.?annotations.orValue({}))}
  # For each part, what the request adds, removes or changes, as 'part.key'.
  - name: changed
    expression: >-
      variables.creating ? [] : variables.after.map(part,
        (variables.after[part].filter(k, !(k in variables.before[part])) +
         variables.before[part].filter(k, !(k in variables.after[part]) || variables.after[part][k] != variables.before[part][k])
        ).map(k, part + '.' + k))
  validations:
  - message: scalewarden may create only a presubmit that waits in a queue whose name ends in -hold
    reason: Forbidden
    expression: >-
      !variables.creating ||
      (variables.after.spec.?type.orValue('') == 'presubmit' &&
       variables.after.spec.?agent.orValue('') == 'kubernetes' &&
       variables.after.spec.?job_queue_name.orValue('').endsWith('-hold') &&
       variables.after.status.?state.orValue('') in ['scheduling', 'triggered'])
  - message: scalewarden may change only a job's queue, max_concurrency, status line, start time and state, and its own labels and annotations
    reason: Forbidden
    expression: >-
      variables.changed.all(part, part.all(field,
        field in ['spec.job_queue_name', 'spec.max_concurrency',
                  'status.description', 'status.url', 'status.prev_report_states', 'status.startTime', 'status.state',
                  'metadata.labels', 'metadata.annotations', 'metadata.generation', 'metadata.managedFields'] ||
        field.startsWith('labels.scalewarden.dev/') || field.startsWith('annotations.scalewarden.dev/')))
  - message: scalewarden may move a job between queues, but not take it out of all of them
    reason: Forbidden
    expression: >-
      variables.changed.all(part, !('spec.job_queue_name' in part)) ||
      variables.after.spec.?job_queue_name.orValue('') != ''
  - message: scalewarden may change a job's state only to abort it before it ends
    reason: Forbidden
    expression: >-
      variables.changed.all(part, !('status.state' in part)) ||
      (variables.after.status.?state.orValue('') == 'aborted' &&
       variables.before.status.?state.orValue('') in ['scheduling', 'triggered', 'pending'])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scalewarden
spec:
  policyName: scalewarden
  validationActions: [Deny]
---
# RBAC cannot limit create to one name, and a new ConfigMap beside Prow's could
# fill an optional mount of Prow's own.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scalewarden-configmaps
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups: ['']
      apiVersions: [v1]
      resources: [configmaps]
      operations: [CREATE]
  matchConditions:
  - name: is-scalewarden
    expression: request.userInfo.username.matches('^system:serviceaccount:[^:]+:scalewarden$')
  validations:
  - message: scalewarden may create only its own ConfigMap, scalewarden-pools
    reason: Forbidden
    expression: object.metadata.name == 'scalewarden-pools'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scalewarden-configmaps
spec:
  policyName: scalewarden-configmaps
  validationActions: [Deny]
