"""Asset declarations and how one partition is planned, validated and stored. Nothing here imports Dagster."""
