"""The footy command."""
