"""One module for each part of the report. Its `write` queries the warehouse and writes its pages and data."""
