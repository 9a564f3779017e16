"""Answers from a home's stored tables and models, for Python and the command line."""
