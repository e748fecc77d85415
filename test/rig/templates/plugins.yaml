plugins:
  example/project:
    plugins: [{{if not .CreateJobs}}trigger{{end}}]
{{- if not .App}}
external_plugins:
  example/project:
  - name: scalewarden
    endpoint: {{.PluginURL}}
    events: [issue_comment, pull_request, pull_request_review, pull_request_review_comment, push, status]
{{- end}}
