plank:
  job_queue_capacities: {real: 2, hold: 0}
deck:
  hidden_repos: [security]
presets:
- labels: {preset-scale: "true"}
  env: [{name: BOSKOS_RESOURCE_TYPE, value: scale-project}]
periodics:
- name: ci-nightly
  cron: 1 17 * * *
  labels: {preset-scale: "true"}
  spec: {containers: [{image: example}]}
- name: ci-hourly
  interval: 1h
  spec: {containers: [{image: example}]}
presubmits:
  example/project:
  - name: pull-unit
    always_run: true
    branches: [^main$]
    spec: {containers: [{image: example}]}
