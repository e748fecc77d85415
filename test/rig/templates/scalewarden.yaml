pools:
  scale:
    queue: {{.WardenQueue}}
    holdQueue: scale-hold
    mode: {{.Mode}}
    match: {projects: [scale-project]}
    admins: {users: [admin-a]}
{{- if .BoskosURL}}
    boskosType: scale-project
boskos: {url: '{{.BoskosURL}}'}
{{- end}}
buckets: ['gs://ci-logs']
deck: {url: '{{.DeckURL}}'}
publicURL: {{.PluginURL}}
repos:
  example/project: {createJobs: {{.CreateJobs}}}
