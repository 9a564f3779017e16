"""File names and check names of the punting assets."""

MODELS_FILE = "models.npz"  # of punt_outcome_models, and of punt_arrival_models
TABLE_FILE = "landings.npz"  # of punt_simulation
EXECUTION_FILE = "execution.npz"  # of punter_legs
CONDITIONS_FILE = "conditions.npz"  # of punt_conditions
ROSTER_FILE = "roster.npz"  # of recent_punter_legs
AIM_MODEL_FILE = "aim_model.npz"  # of punt_aims

USABLE_CHECK = "tracked_punts_are_usable"
COVERAGE_CHECK = "every_result_is_tracked"
VALUE_CHECK = "predicted_value_matches_real"
