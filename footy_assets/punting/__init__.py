"""Punt aim optimization: outcome models, simulated coverage, landing values and the execution model."""
