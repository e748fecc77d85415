# warden.yaml: the operator's config for scalewarden, inferred from Prow's.
# Every pool observes: the bot reports contention and delays no job.
# After an edit, run: scalewarden check-config FILE

# The environments that jobs must take turns in.
pools:
  # Jobs in this pool: 3.
  scale:
    mode: observe # observe, enforce or paused
    # The queue that jobs run in. Its capacity in plank's config is the pool's.
    queue: scale
    # The queue that presubmits wait in, once init's patch is applied.
    holdQueue: scale-hold
    capacity: 1
    # A job with one of these uses the pool, whatever its queue.
    match:
      projects:
      - large
    # rules: What contributors should know. /pool shows it.
    # admins: {teams: [ORG/TEAM]}
    # requireLabel: scale-approved
  # Jobs in this pool: 1.
  scale-account:
    mode: observe # observe, enforce or paused
    # The queue that jobs run in. Its capacity in plank's config is the pool's.
    queue: scale-account
    # The queue that presubmits wait in, once init's patch is applied.
    holdQueue: scale-account-hold
    # How many runs fit at once. Until this is set, any second run counts as contention.
    # capacity: 1
    # A job with one of these uses the pool, whatever its queue.
    match:
      presets:
      - preset-scale-account
    # rules: What contributors should know. /pool shows it.
    # admins: {teams: [ORG/TEAM]}
    # requireLabel: scale-approved
  # Jobs in this pool: 2.
  small:
    mode: observe # observe, enforce or paused
    # It has no queue, so Boskos alone says whether there is room.
    boskosType: small
    # rules: What contributors should know. /pool shows it.
    # admins: {teams: [ORG/TEAM]}
    # requireLabel: scale-approved

# The only places that artifacts are read from.
buckets:
- gs://example-logs

# The repositories to serve. With none, every one that sends events is served.
repos:
  example/project: {}

# Prow's web interface, for links to runs.
deck:
  url: https://prow.example.com

# Boskos, which the bot only reads. Without it, an observed pool's projects are not
# counted, and a pool with a boskosType that enforces releases nothing.
# boskos: {url: http://boskos.test-pods.svc.cluster.local}

# Where browsers reach this bot, for links to the pool pages.
# publicURL: https://scalewarden.example.com
