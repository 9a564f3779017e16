"""What each stored table holds. Checks, Dagster's schemas, the warehouse, `footy show` and the docs read it."""
