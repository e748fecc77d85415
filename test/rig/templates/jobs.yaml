{{define "pod"}}
    decorate: true
    spec:
      nodeName: node-a
      containers:
      - image: example.com/scale-test
        command: [sh, run.sh, --gcp-project=scale-project]
{{- end -}}
presubmits:
  example/project:
  - name: pull-scale
    job_queue_name: scale-hold
    error_on_eviction: true
    {{- template "pod"}}
  - name: pull-scale-serial
    job_queue_name: scale-hold
    max_concurrency: 1
    error_on_eviction: true
    {{- template "pod"}}
  - name: pull-scale-revived
    job_queue_name: scale-hold
    {{- template "pod"}}
  - name: pull-scale-unqueued
    error_on_eviction: true
    {{- template "pod"}}
{{- with .PeriodicQueue}}
periodics:
  - name: ci-scale
    interval: 24h
    job_queue_name: {{.}}
    error_on_eviction: true
    {{- template "pod"}}
{{- end}}
