# A Prometheus rule file. For the Prometheus Operator, it is the spec of a PrometheusRule.
# It expects the bot's metrics port to be scraped as job="scalewarden", and plank's to be scraped too.
groups:
- name: scalewarden
  rules:
  - alert: ProwJobsHeldTooLong
    # These are plank's own figures, so this fires even when the bot is gone. They do not name
    # the queue: a job has waited all along, and no run of it has started meanwhile.
    # Plank empties the gauge as it refills it, and max_over_time bridges that gap.
    expr: |
      sum by (job_name) (max_over_time(prowjobs{state="triggered"}[5m])) > 0
      unless sum by (job_name) (max_over_time(prowjobs{state="pending"}[5m])) > 0
    for: 24h
    labels: {severity: warning}
    annotations:
      summary: '{{ $labels.job_name }} has waited for a day, and no run of it has started.'
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#prowjobsheldtoolong

  - alert: ScalewardenDown
    expr: absent(up{job="scalewarden"} == 1)
    for: 10m
    labels: {severity: critical}
    annotations:
      summary: No copy of scalewarden is up, so no held job starts.
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#scalewardendown

  - alert: ScalewardenJobsStranded
    expr: max by (queue, reason) (scalewarden_stranded_jobs) > 0
    for: 10m
    labels: {severity: critical}
    annotations:
      summary: 'Nothing will start the jobs in {{ $labels.queue }} until an operator acts: {{ $labels.reason }}.'
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#scalewardenjobsstranded

  - alert: ScalewardenPoolBlocked
    expr: max by (pool, state) (scalewarden_pool_state{state=~"janitor-stuck|unknown|fault"}) == 1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: 'Pool {{ $labels.pool }} takes no job: its state is {{ $labels.state }}.'
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#scalewardenpoolblocked

  - alert: ScalewardenPoolContended
    expr: max by (pool) (scalewarden_pool_contended_jobs) > 0
    for: 5m
    labels: {severity: info}
    annotations:
      summary: 'A job went into pool {{ $labels.pool }}, which had no room for it.'
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#scalewardenpoolcontended

  - alert: ScalewardenConfigBroken
    expr: min by (source) (scalewarden_config_ok) == 0
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: 'The {{ $labels.source }} file does not load. The bot runs on its last good version, and would not survive a restart.'
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#scalewardenconfigbroken

  - alert: ScalewardenGitHubFailing
    expr: |
      sum(rate(scalewarden_github_requests_total{code=~"error|401|403|429|5.."}[15m]))
        / sum(rate(scalewarden_github_requests_total[15m])) > 0.25
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: Over a quarter of scalewarden's requests to GitHub fail.
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#scalewardengithubfailing

  - alert: ScalewardenWebhooksRefused
    expr: |
      sum by (code) (rate(scalewarden_webhooks_total{code!~"2.."}[15m]))
        / ignoring (code) group_left sum(rate(scalewarden_webhooks_total[15m])) > 0.1
    for: 15m
    labels: {severity: warning}
    annotations:
      summary: 'scalewarden answers over a tenth of its webhooks with {{ $labels.code }}.'
      runbook_url: https://github.com/scalewarden/scalewarden/blob/main/docs/runbook.md#scalewardenwebhooksrefused
