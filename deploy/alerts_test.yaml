# Run with: promtool test rules deploy/alerts_test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
- name: a day-long hold fires with no bot, across a gap in plank's gauge
  interval: 1m
  input_series:
  - {series: 'prowjobs{job_name="pull-held", state="triggered"}', values: 1+0x700 stale 1+0x800}
  - {series: 'prowjobs{job_name="pull-moving", state="triggered"}', values: 3+0x1500}
  - {series: 'prowjobs{job_name="pull-moving", state="pending"}', values: 1+0x1500}
  promql_expr_test:
  - expr: count by (alertname, job_name) (ALERTS{alertstate="firing"})
    eval_time: 23h
    exp_samples:
    - {labels: '{alertname="ScalewardenDown"}', value: 1}
  - expr: count by (alertname, job_name) (ALERTS{alertstate="firing"})
    eval_time: 24h30m
    exp_samples:
    - {labels: '{alertname="ScalewardenDown"}', value: 1}
    - {labels: '{alertname="ProwJobsHeldTooLong", job_name="pull-held"}', value: 1}

- name: a healthy bot with a busy pool fires nothing
  interval: 1m
  input_series:
  - {series: 'up{job="scalewarden"}', values: 1+0x60}
  - {series: 'scalewarden_pool_state{pool="scale", state="busy"}', values: 1+0x60}
  - {series: 'scalewarden_pool_state{pool="scale", state="fault"}', values: 0+0x60}
  - {series: 'scalewarden_pool_contended_jobs{pool="scale"}', values: 0+0x60}
  - {series: 'scalewarden_config_ok{source="warden"}', values: 1+0x60}
  - {series: 'scalewarden_github_requests_total{method="GET", code="404"}', values: 0+50x60}
  - {series: 'scalewarden_github_requests_total{method="GET", code="502"}', values: 0+1x60}
  - {series: 'scalewarden_webhooks_total{code="200"}', values: 0+50x60}
  - {series: 'scalewarden_webhooks_total{code="403"}', values: 0+1x60}
  promql_expr_test:
  - {expr: ALERTS, eval_time: 1h, exp_samples: []}

- name: each of the bot's own alerts fires
  interval: 1m
  input_series:
  - {series: 'up{job="scalewarden"}', values: 1+0x60}
  - {series: 'scalewarden_stranded_jobs{queue="scale-hold", reason="refused"}', values: 2+0x60}
  - {series: 'scalewarden_pool_state{pool="scale", state="janitor-stuck"}', values: 1+0x60}
  - {series: 'scalewarden_pool_contended_jobs{pool="scale"}', values: 1+0x60}
  - {series: 'scalewarden_config_ok{source="warden"}', values: 0+0x60}
  - {series: 'scalewarden_github_requests_total{method="GET", code="401"}', values: 0+5x60}
  - {series: 'scalewarden_webhooks_total{code="403"}', values: 0+5x60}
  promql_expr_test:
  - expr: count by (alertname) (ALERTS{alertstate="firing"})
    eval_time: 1h
    exp_samples:
    - {labels: '{alertname="ScalewardenJobsStranded"}', value: 1}
    - {labels: '{alertname="ScalewardenPoolBlocked"}', value: 1}
    - {labels: '{alertname="ScalewardenPoolContended"}', value: 1}
    - {labels: '{alertname="ScalewardenConfigBroken"}', value: 1}
    - {labels: '{alertname="ScalewardenGitHubFailing"}', value: 1}
    - {labels: '{alertname="ScalewardenWebhooksRefused"}', value: 1}
