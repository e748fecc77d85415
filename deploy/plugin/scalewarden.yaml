# An example. `scalewarden init` writes one from your Prow config, and
# docs/configuration.md lists every key.
pools:
  scale-5k:
    queue: scale-5k
    holdQueue: scale-5k-hold
    # Change this to enforce once the bot's reports look right.
    mode: observe
    rules: One run at a time. A run takes about 8 hours.
buckets: [gs://example-ci-logs]
deck:
  url: https://prow.example.com
repos:
  example/project: {}
