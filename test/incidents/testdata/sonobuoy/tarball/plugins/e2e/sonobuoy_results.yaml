name: e2e
status: unknown
