name: footy
version: "1.0.0"
profile: footy

flags:
  send_anonymous_usage_stats: false

vars:
  # A season counts as complete once its final is played and this fraction of its games is stored.
  min_complete_season_fraction: 0.8

models:
  footy:
    # DuckDB plans each query of a view again, back to the 400 columns of the plays, so the narrow models are tables.
    +materialized: table
    staging:
      +materialized: view
    marts:
      plays:
        +materialized: view
      passes:
        +materialized: view
