"""Altair charts. Each is defined once, for the report, the Dagster UI and the command line."""
