"""Fourth-down and two-point decisions: outcome distributions, option values, confidence and grades."""
