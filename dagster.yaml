# Read by `dagster dev` when DAGSTER_HOME is unset. docs/running.md says how to use the home's own instance instead.
telemetry:
  enabled: false
concurrency:
  runs:
    max_concurrent_runs: 2
