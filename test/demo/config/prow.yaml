plank:
  job_queue_capacities:
    scale-hold: 0
    scale: 1
  default_decoration_config_entries:
  - config:
      timeout: 8h
      grace_period: 15m
      gcs_configuration: {bucket: 'gs://ci-logs', path_strategy: explicit}
      gcs_credentials_secret: ''
      utility_images:
        clonerefs: example.com/clonerefs
        initupload: example.com/initupload
        entrypoint: example.com/entrypoint
        sidecar: example.com/sidecar
presubmits:
  example/project:
  - name: pull-project-scale
    job_queue_name: scale-hold
    error_on_eviction: true
    decorate: true
    spec:
      containers:
      - image: example.com/scale-test
        command: [run-scale-test.sh]
