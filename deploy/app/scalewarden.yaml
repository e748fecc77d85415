# An example. docs/configuration.md lists every key.
buckets: [gs://example-ci-logs]
deck:
  url: https://prow.example.com
# Optional: a /test that would share a pool with a running job gets a warning.
pools:
  scale-5k:
    capacity: 1
    match:
      jobs: ['scale.*5000']
