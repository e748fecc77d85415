# How the jobs that share a pool look in Prow's job config.
presubmits:
  example/project:
  - name: pull-project-scale
    job_queue_name: scale-5k-hold
    # Otherwise plank restarts an evicted pod, with no admission.
    error_on_eviction: true
    spec:
      containers:
      - image: example.com/scale-test
        command: [./run-scale-test.sh]
periodics:
- name: ci-project-scale
  cron: 0 3 * * *
  # A periodic stays in the real queue, so that it runs even when the bot does not.
  job_queue_name: scale-5k
  error_on_eviction: true
  spec:
    containers:
    - image: example.com/scale-test
      command: [./run-scale-test.sh]
