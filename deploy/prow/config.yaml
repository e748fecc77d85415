# Merge into Prow's config.yaml.
plank:
  job_queue_capacities:
    scale-5k-hold: 0 # Plank never starts a job in here. The bot moves it on.
    scale-5k: 1      # The pool's size. Plank enforces it too, as a second lock.
