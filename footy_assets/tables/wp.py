"""Win probability: the model's calibration, and every play's probability."""

from footy_assets.tables.schema import SEASON, Column, Table

_PROBABILITY, _CHANGE = (0, 1), (-1, 1)

PLAY_WIN_PROBABILITIES = Table(
    "play_win_probabilities",
    "One row for each play: the win probability before it and the probability it added, by footy's own model. "
    "A tie counts as half a win, and the offense on a kickoff is the receiving team.",
    key=("game_id", "play_order"),
    columns=(
        SEASON,
        Column("game_id", "VARCHAR", "nflverse's game id."),
        Column("play_id", "BIGINT", "The play's id within its game."),
        Column("play_order", "BIGINT", "The play's position in its game, from 1."),
        Column("own_wp", "DOUBLE", "The offense's win probability, between even teams.", between=_PROBABILITY),
        Column("own_wpa", "DOUBLE", "The change in own_wp; higher is better for the offense.", between=_CHANGE),
        Column(
            "own_home_wp", "DOUBLE", "own_wp for the home team; rows with no offense have it.", between=_PROBABILITY
        ),
        Column("own_vegas_wp", "DOUBLE", "The offense's win probability, given the spread.", between=_PROBABILITY),
        Column("own_vegas_wpa", "DOUBLE", "The change in own_vegas_wp.", between=_CHANGE),
        Column("own_home_vegas_wp", "DOUBLE", "own_vegas_wp for the home team.", between=_PROBABILITY),
        Column("own_tie_prob", "DOUBLE", "The probability that the game ends in a tie.", between=_PROBABILITY),
    ),
    summary_columns=("game_id", "play_id", "own_wp", "own_vegas_wp", "own_wpa"),
    order_by="abs(own_wpa) desc nulls last, game_id, play_order",
)

WP_CALIBRATION = Table(
    "wp_calibration",
    "One row for each variant, period and band of predictions: the win probability of held-out snaps, and the results.",
    key=("variant", "period", "band"),
    columns=(
        Column("variant", "VARCHAR", "Whether the spread is an input.", one_of=("with_spread", "without_spread")),
        Column("period", "VARCHAR", "The part of the game."),
        Column("band", "DOUBLE", "The band's lower edge; bands are 0.1 wide."),
        Column("predicted", "DOUBLE", "The mean win probability in the band.", required=True, between=_PROBABILITY),
        Column("observed", "DOUBLE", "The share won; near predicted is good.", required=True, between=_PROBABILITY),
        Column("low", "DOUBLE", "The lower end of a 90% interval for observed.", required=True),
        Column("high", "DOUBLE", "Its upper end.", required=True),
        Column("snaps", "BIGINT", "Snaps in the band.", required=True, between=(1, None)),
        Column("games", "BIGINT", "Games that have a snap in the band.", required=True, between=(1, None)),
        Column("split", "VARCHAR", "Which games were held out and scored.", required=True),
    ),
    ascending=(("low", "observed", "high"),),
    summary_columns=("variant", "period", "predicted", "observed", "games"),
)
