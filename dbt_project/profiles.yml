# footy builds each season in a scratch database, in which it has put that season's raw tables under the schema `raw`.
footy:
  target: season
  outputs:
    season:
      type: duckdb
      path: "{{ env_var('FOOTY_DBT_DATABASE', 'season.duckdb') }}"
      threads: 1
      settings:
        # Sums in a fixed order, so that equal inputs give equal bytes.
        threads: 1
        # Over 400 columns this optimization takes longer than the queries that it would speed up.
        disabled_optimizers: filter_pushdown
