"""Tables that many assets add rows to."""

from footy_assets.tables.schema import SEASON, Column, Table

MODEL_SCORES = Table(
    "model_scores",
    "One row for each model, variant, metric and split: scores on games that the model never saw, beside baselines.",
    key=("model", "variant", "metric", "split"),
    columns=(
        Column("model", "VARCHAR", "What is predicted."),
        Column("variant", "VARCHAR", "The method, a stage of it, or a baseline."),
        Column("metric", "VARCHAR", "The measure, such as log_loss or rmse."),
        Column("split", "VARCHAR", "Which games were held out and scored."),
        Column("value", "DOUBLE", "The score.", required=True),
        Column("n", "BIGINT", "Rows scored.", required=True, between=(1, None)),
        Column("baseline", "VARCHAR", "The variant that this row should beat; empty for a baseline or a plain figure."),
        Column("better", "VARCHAR", "Which direction is good.", one_of=("lower", "higher", "neither")),
    ),
    summary_columns=("model", "variant", "metric", "split", "value"),
)

REJECTED_PLAYS = Table(
    "rejected_plays",
    "One row for each play that was set aside, with the reason.",
    key=(),
    latest_columns=(),
    columns=(
        Column("source", "VARCHAR", "pbp, pass_tracking or punt_tracking.", required=True),
        SEASON,
        Column("game_id", "VARCHAR", "nflverse's game id, where known."),
        Column("old_game_id", "BIGINT", "The tracking files' game id, where known."),
        Column("play_id", "BIGINT", "The play's id within its game."),
        Column("reason", "VARCHAR", "Why the play could not be used.", required=True),
    ),
    summary_columns=("source", "game_id", "old_game_id", "play_id", "reason"),
    order_by="source, season, game_id, old_game_id, play_id, reason",
)
