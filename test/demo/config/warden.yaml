# The demo adds its own addresses, as buckets and publicURL.
pools:
  scale:
    queue: scale
    holdQueue: scale-hold
    mode: enforce
    nodes: 5000
    rules: One run at a time. A run takes about 8 hours.
    admins: {users: [you]}
repos:
  # The demo's Prow has no trigger plugin, so the bot answers /test itself.
  example/project: {createJobs: true}
