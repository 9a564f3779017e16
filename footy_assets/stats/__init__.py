"""The multilevel solver, cross-validation folds by game, and prediction scores."""
