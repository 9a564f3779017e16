"""Timings beside peers. Each module has a `run(data)` that yields results; `make bench` prints them as one table."""
