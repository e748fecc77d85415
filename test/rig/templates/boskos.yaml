resources:
- type: scale-project
  state: dirty
  names:
  {{- range .Capacity}}
  - project-{{.}}
  {{- end}}
