prowjob_namespace: {{.Namespace}}
pod_namespace: {{.PodNamespace}}
horologium:
  # One tick, at the start: a second one could trigger again from a stale cache.
  tick_interval: 24h
plank:
  job_queue_capacities:
    scale-hold: {{.HoldCapacity}}
    scale: {{.Capacity}}
  job_url_prefix_config:
    '*': {{.DeckURL}}/view/
  default_decoration_config_entries:
  - config:
      timeout: 8h
      grace_period: 15m
      skip_cloning: true
      gcs_configuration: {bucket: 'gs://ci-logs', path_strategy: explicit}
      gcs_credentials_secret: ''
      utility_images:
        clonerefs: example.com/clonerefs
        initupload: example.com/initupload
        entrypoint: example.com/entrypoint
        sidecar: example.com/sidecar
