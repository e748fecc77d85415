# Merge into Prow's plugins.yaml. List the bot under the org or under the repo, not both.
external_plugins:
  example/project:
  - name: scalewarden
    events: [issue_comment, pull_request, pull_request_review, pull_request_review_comment, push, status]
