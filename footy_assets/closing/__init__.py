"""Closing Time vs Expected: how quickly defenders close on a thrown ball, and why."""
