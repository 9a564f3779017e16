"""Expected points: the labels, the model's calibration and curves, and every play's value."""

from footy_assets.tables.schema import SEASON, Column, Table

NEXT_SCORE = {
    "td": "the offense's touchdown",
    "fg": "the offense's field goal",
    "safety": "a safety for the offense",
    "no_score": "none",
    "opp_td": "the opponent's touchdown",
    "opp_fg": "the opponent's field goal",
    "opp_safety": "a safety for the opponent",
}
_GAME_ID = Column("game_id", "VARCHAR", "nflverse's game id.")
_PLAY_ORDER = Column("play_order", "BIGINT", "The play's position in its game's order.")

NEXT_SCORES = Table(
    "next_scores",
    "One row for each play that has an offense: the next score in the same half, which the EP model learns to predict.",
    key=("game_id", "play_order"),
    columns=(
        SEASON,
        _GAME_ID,
        _PLAY_ORDER,
        Column("next_score", "VARCHAR", "From the offense's side.", required=True, one_of=tuple(NEXT_SCORE)),
        Column("is_scoring_play", "BOOLEAN", "Whether that score came on this play.", required=True),
    ),
    allows_extra_columns=True,
)

PLAY_VALUES = Table(
    "play_values",
    "One row for each play: expected points before it and the points it added, by footy's own model.",
    key=("game_id", "play_order"),
    columns=(
        SEASON,
        _GAME_ID,
        Column("play_id", "BIGINT", "The play's id within its game."),
        _PLAY_ORDER,
        Column("own_ep", "DOUBLE", "The offense's expected points before the play.", between=(-7, 7)),
        Column("own_epa", "DOUBLE", "Expected points added; higher is better for the offense.", between=(-14, 14)),
        *(
            Column(f"{outcome}_prob", "DOUBLE", f"The chance that the half's next score is {text}.", between=(0, 1))
            for outcome, text in NEXT_SCORE.items()
        ),
    ),
    summary_columns=("game_id", "play_id", "own_ep", "own_epa", "td_prob", "fg_prob"),
    order_by="own_epa desc nulls last, game_id, play_order",
)

EP_CALIBRATION = Table(
    "ep_calibration",
    "One row for each outcome and band of predictions: what the EP model said of held-out snaps, and what happened.",
    key=("outcome", "band"),
    columns=(
        Column("outcome", "VARCHAR", "A next score, or `points` for EP itself.", one_of=(*NEXT_SCORE, "points")),
        Column("band", "DOUBLE", "The band's lower edge; bands are 0.05 wide for a chance and 0.5 for points."),
        Column("predicted", "DOUBLE", "The mean prediction in the band.", required=True),
        Column("observed", "DOUBLE", "The share or mean points that followed; near predicted is good.", required=True),
        Column("snaps", "BIGINT", "Snaps in the band.", required=True, between=(1, None)),
        Column("split", "VARCHAR", "Which games were held out and scored.", required=True),
    ),
    summary_columns=("outcome", "predicted", "observed", "snaps", "split"),
)

EP_CURVES = Table(
    "ep_curves",
    "One row for each down and yard line: EP with ten yards or goal to go, and 15 minutes left in the first half.",
    key=("down", "yardline_100"),
    columns=(
        Column("down", "BIGINT", "The down.", between=(1, 4)),
        Column("ydstogo", "BIGINT", "Yards to go for a first down.", required=True),
        Column("yardline_100", "BIGINT", "Yards from the opponent's goal line.", between=(1, 99)),
        Column("ep", "DOUBLE", "The offense's expected points.", required=True, between=(-7, 7)),
    ),
)
