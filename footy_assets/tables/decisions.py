"""Graded fourth downs and tries, and each coach's record."""

from footy_assets.tables.schema import SEASON, Column, Table

_PROBABILITY = (0, 1)
_TEAM = Column("team", "VARCHAR", "The team that made the decision.", required=True)
_COACH = Column("coach", "VARCHAR", "Its head coach; Unknown if the source names none.", required=True)
_SITUATION = (
    SEASON,
    Column("game_id", "VARCHAR", "nflverse's game id."),
    Column("play_order", "BIGINT", "The play's position in its game, from 1."),
    Column("play_id", "BIGINT", "The play's id within its game."),
    Column("week", "BIGINT", "The week, counting on through the playoffs."),
    Column("season_type", "VARCHAR", "Regular season or playoffs.", one_of=("REG", "POST")),
    _TEAM,
    Column("opponent", "VARCHAR", "The other team."),
    _COACH,
    Column("qtr", "BIGINT", "The quarter; 5 and later are overtime."),
    Column("half_seconds_remaining", "DOUBLE", "Seconds left in the half."),
    Column("score_differential", "BIGINT", "The team's lead before the play; at a try it counts the touchdown."),
)
_GO_WP = Column("go_wp", "DOUBLE", "Win probability of going for it.", required=True, between=_PROBABILITY)


def _define_advice_columns(*options: str) -> tuple[Column, ...]:
    return (
        Column("go_boost", "DOUBLE", "`go_wp` less the best kick's, in percentage points.", required=True),
        Column("recommendation", "VARCHAR", "The option with the most win probability.", required=True, one_of=options),
        Column("confidence", "DOUBLE", "The share of refits that agree.", required=True, between=_PROBABILITY),
        Column("is_toss_up", "BOOLEAN", "Confidence is under 0.85, or the margin under 0.005.", required=True),
        Column("decision", "VARCHAR", "The option that the team chose.", required=True, one_of=options),
        Column(
            "wp_lost",
            "DOUBLE",
            "The recommendation's win probability less the decision's; lower is better. Empty for a kick out of range.",
            between=_PROBABILITY,
        ),
        Column(
            "grade",
            "VARCHAR",
            "A mistake is clearly worse than the recommendation; a toss-up is too close to call.",
            required=True,
            one_of=("correct", "toss_up", "mistake"),
        ),
    )


FOURTH_DOWNS = Table(
    "fourth_downs",
    "One row for each fourth down on which a team went for it, tried a field goal or punted, with its grade.",
    key=("season", "game_id", "play_order"),
    columns=(
        *_SITUATION,
        Column("ydstogo", "BIGINT", "Yards to a first down."),
        Column("yardline_100", "BIGINT", "Yards from the opponent's goal line."),
        _GO_WP,
        Column("fg_wp", "DOUBLE", "Win probability of a field goal; empty beyond 70 yards.", between=_PROBABILITY),
        Column("punt_wp", "DOUBLE", "Win probability of a punt; empty inside the 30.", between=_PROBABILITY),
        Column("first_down_prob", "DOUBLE", "The probability of converting.", required=True, between=_PROBABILITY),
        Column("fg_make_prob", "DOUBLE", "The probability of making the kick.", required=True, between=_PROBABILITY),
        *_define_advice_columns("go", "field_goal", "punt"),
        Column("is_converted", "BOOLEAN", "Whether going for it succeeded; empty for a kick or a repeated down."),
    ),
    summary_columns=("game_id", "team", "ydstogo", "yardline_100", "recommendation", "decision", "wp_lost"),
    order_by="season desc, wp_lost desc nulls last, game_id, play_order",
)

TWO_POINT_TRIES = Table(
    "two_point_tries",
    "One row for each try after a touchdown, for one point or two, with its grade.",
    key=("season", "game_id", "play_order"),
    columns=(
        *_SITUATION,
        _GO_WP,
        Column("kick_wp", "DOUBLE", "Win probability of kicking.", required=True, between=_PROBABILITY),
        Column("two_point_prob", "DOUBLE", "The probability of scoring two.", required=True, between=_PROBABILITY),
        Column("extra_point_prob", "DOUBLE", "The probability of scoring one.", required=True, between=_PROBABILITY),
        *_define_advice_columns("go", "kick"),
        Column("is_good", "BOOLEAN", "Whether the try scored.", required=True),
    ),
    summary_columns=("game_id", "team", "qtr", "score_differential", "recommendation", "decision", "wp_lost"),
    order_by="season desc, wp_lost desc nulls last, game_id, play_order",
)

COACH_DECISIONS = Table(
    "coach_decisions",
    "One row for each season, team and head coach: his fourth downs and tries, playoffs included.",
    key=("season", "team", "coach"),
    columns=(
        SEASON,
        _TEAM,
        _COACH,
        Column("games", "BIGINT", "Games coached.", required=True, between=(1, None)),
        Column("decisions", "BIGINT", "Fourth downs and tries.", required=True, between=(1, None)),
        Column("confident_decisions", "BIGINT", "Those whose recommendation was not a toss-up.", required=True),
        Column("followed_share", "DOUBLE", "The share of those followed; higher is better.", between=_PROBABILITY),
        Column("go_recommended", "BIGINT", "Fourth downs with a confident recommendation to go.", required=True),
        Column("go_followed_share", "DOUBLE", "The share of those followed; higher is better.", between=_PROBABILITY),
        Column("mistakes", "BIGINT", "Decisions graded as a mistake.", required=True),
        Column("wp_lost", "DOUBLE", "Wins lost by mistakes; lower is better.", required=True, between=(0, None)),
        Column("wp_lost_per_game", "DOUBLE", "`wp_lost` per game; lower is better.", required=True),
        Column("wp_lost_per_game_low", "DOUBLE", "The lower end of its 90% interval; empty after one week."),
        Column("wp_lost_per_game_high", "DOUBLE", "The upper end of its 90% interval; empty after one week."),
    ),
    ascending=(("wp_lost_per_game_low", "wp_lost_per_game", "wp_lost_per_game_high"),),
    summary_columns=("team", "coach", "decisions", "mistakes", "wp_lost", "followed_share", "go_followed_share"),
    order_by="season desc, wp_lost_per_game, team, coach",
)
