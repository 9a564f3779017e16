"""Pass tracking, and the defenders' closing ratings."""

from dataclasses import replace

from footy_assets.tables.schema import SEASON, Column, Table

PLAY = ["old_game_id", "play_id"]
FLIGHT = [*PLAY, "nfl_id"]  # one player, from the throw until the ball comes down
GROUPS = ("CB", "S", "LB")
ALIGNMENTS = ("X", "Z", "slot", "tight end", "backfield")
EFFECT_COLUMNS = {factor: f"{factor}_effect" for factor in ("reaction", "speed", "path")}
PROFILE_SPLITS = ("coverage", "depth", "location", "alignment")
_NON_NEGATIVE, _ANGLE_RANGE = (0, None), (0, 180)


def _define_double(name: str, description: str, between: tuple[float | None, float | None] | None = None) -> Column:
    return Column(name, "DOUBLE", description, between=between)


def _define_required_double(
    name: str, description: str, between: tuple[float | None, float | None] | None = None
) -> Column:
    return replace(_define_double(name, description, between), required=True)


_PLAY = (
    SEASON,
    Column("old_game_id", "BIGINT", "The tracking files' game id."),
    Column("play_id", "BIGINT", "The play's id within its game."),
)
_NFL_ID = Column("nfl_id", "BIGINT", "The tracking files' player id.")
_GSIS_ID = Column("gsis_id", "VARCHAR", "nflverse's player id, where nflverse links the two.")
_NAME = Column("name", "VARCHAR", "The player's name.")
_TEAM = Column("team", "VARCHAR", "The defense.", required=True)
_GROUP = Column("position_group", "VARCHAR", "CB, S or LB, which includes linemen; empty for others.", one_of=GROUPS)
_LISTED_POSITION = Column("position", "VARCHAR", "As the tracking files list it.")
_TARGET_ALIGNMENT = Column(
    "target_alignment",
    "VARCHAR",
    "Where the targeted receiver lined up: X (widest, on the line), Z (widest, off it), slot, tight end or backfield.",
    one_of=ALIGNMENTS,
)
_IS_DEFENDER = Column("is_defender", "BOOLEAN", "False for the offense.", required=True)
_HEIGHT = _define_double("height", "Inches.")
_PASS_LENGTH = _define_required_double("pass_length", "Yards that the ball flew past the line of scrimmage.")
_POSITION = (
    _define_required_double("x", "Yards along the field, from the back of the offense's own end zone."),
    _define_required_double("y", "Yards across the field, from the sideline on the offense's right."),
)
_COVERAGE = Column("coverage", "VARCHAR", "The defense's call: man or zone.", one_of=("man", "zone"))
_CONTEXT = (
    Column("week", "BIGINT", "The week of the season."),
    _TEAM,
    Column("description", "VARCHAR", "The play in words."),
    Column("pass_result", "VARCHAR", "C is complete, I incomplete and IN intercepted."),
    Column("route", "VARCHAR", "The targeted receiver's route."),
    _COVERAGE,
    _define_required_double("ball_x", "Where the ball came down, as x in flight_frames."),
    _define_required_double("ball_y", "Where the ball came down, as y in flight_frames."),
)
_SITUATION = (
    _define_required_double("start_distance", "Yards from the landing spot at the throw.", _NON_NEGATIVE),
    _define_required_double("flight_time", "Seconds that the ball was in the air.", _NON_NEGATIVE),
    _define_required_double(
        "orientation_angle", "Degrees between where he faced at the throw and the landing spot.", _ANGLE_RANGE
    ),
    _define_required_double(
        "movement_angle", "Degrees between where he was moving at the throw and the landing spot.", _ANGLE_RANGE
    ),
    _define_required_double("release_speed", "Yards a second at the throw.", _NON_NEGATIVE),
    _define_required_double("release_acceleration", "Yards a second squared at the throw."),
    Column("players_in_path", "BIGINT", "Others within 2 yards of his line to the spot, at the throw.", required=True),
    Column("players_near_ball", "BIGINT", "Others within 5 yards of the spot at the throw.", required=True),
    _HEIGHT,
    _PASS_LENGTH,
    _define_required_double("approach_speed", "Yards a second toward the spot at the throw; negative if away."),
    _define_required_double("downfield_speed", "Yards a second toward his own goal line at the throw."),
    _define_required_double("downfield_distance", "Yards that the spot lies behind him; negative if in front of him."),
    _define_required_double("sideline_distance", "Yards from the spot to the nearer sideline; negative if outside."),
    _define_double("target_distance", "Yards from the targeted receiver at the throw.", _NON_NEGATIVE),
    _define_double("target_ball_distance", "The targeted receiver's yards from the spot at the throw.", _NON_NEGATIVE),
    _define_double("other_receiver_distance", "Yards from the nearest other receiver at the throw.", _NON_NEGATIVE),
    Column("defenders_nearer_target", "BIGINT", "Teammates nearer than he to the targeted receiver at the throw."),
    Column("defenders_nearer_ball", "BIGINT", "Teammates nearer than he to the spot at the throw.", required=True),
)
_OUTCOME = (
    Column("approached", "BOOLEAN", "He ended closer to the spot than he began.", required=True),
    _define_double(
        "arrival_time", "Seconds to get within 2.2 yards; empty if he began there or never approached.", _NON_NEGATIVE
    ),
    Column("arrival_observed", "BOOLEAN", "He really arrived; if false, arrival_time is extrapolated.", required=True),
    _define_required_double("end_distance", "Yards from the spot when the ball came down.", _NON_NEGATIVE),
    _define_required_double("yards_closed", "start_distance less end_distance."),
    _define_double(
        "reaction_time", "Seconds until he first moved within 45° of the spot; empty if he never did.", _NON_NEGATIVE
    ),
    _define_required_double(
        "reaction_score", "1 for reacting on the first frame, less 0.1 a frame, to 0. Higher is better.", (0, 1)
    ),
    _define_required_double("speed", "Mean yards a second during the flight. Higher is better.", _NON_NEGATIVE),
    _define_required_double("path_yards", "Yards run during the flight.", _NON_NEGATIVE),
    _define_required_double(
        "excess_yards", "Yards run beyond the straight line from start to end. Lower is better.", _NON_NEGATIVE
    ),
    _define_required_double("excess_pct", "excess_yards as a percentage of path_yards. Lower is better.", (0, 100)),
    _define_required_double(
        "off_line_yards",
        "The straight line from start to end, less yards_closed: 0 if it points at the spot. Lower is better.",
        _NON_NEGATIVE,
    ),
)
_EXPECTATIONS = (
    _define_double(
        "expected_time", "Arrival time predicted by a model that never saw this game, in seconds.", _NON_NEGATIVE
    ),
    _define_double("ctve", "Closing Time vs Expected: arrival_time less expected_time, in seconds. Lower is better."),
    _define_double("ctve_pct", "ctve as a percentage of expected_time. Lower is better.", (-100, None)),
    _define_double(
        "anticipation", "Seconds that his two angles at the throw took off expected_time. Higher is better."
    ),
    _define_double("yards_closed_over_expected", "yards_closed less a held-out model's prediction. Higher is better."),
    _define_double(
        "reaction_effect",
        "Yards gained by turning toward the ball: expected less actual off_line_yards. Higher is better.",
    ),
    _define_double("speed_effect", "Yards gained by speed: path_yards less expected. Higher is better."),
    _define_double(
        "path_effect", "Yards gained by a straight path: expected less actual excess_yards. Higher is better."
    ),
)
MEAN_COLUMNS = [
    *("start_distance", "flight_time", "approached", "arrival_time", "arrival_observed"),
    *("reaction_score", "speed", "path_yards", "excess_yards", "excess_pct", "off_line_yards"),
    *(column.name for column in _EXPECTATIONS),
]
_MEANS = tuple(
    _define_double(
        column.name, f"{'Share' if column.type == 'BOOLEAN' else 'Mean'} of his flights: {column.description}"
    )
    for column in (*_SITUATION, *_OUTCOME, *_EXPECTATIONS)
    if column.name in MEAN_COLUMNS
)
_RATING = (
    _define_double("rating", "Yards closed over expected on a flight, pooled toward his group. Higher is better."),
    _define_double("low", "The lower end of the rating's 90% interval."),
    _define_double("high", "The upper end of the rating's 90% interval."),
)
_FLIGHTS = Column("plays", "BIGINT", "His tracked flights.", required=True, between=(1, None))

TRACKED_PASSES = Table(
    "tracked_passes",
    "One row for each tracked pass: its landing spot and its labels.",
    key=tuple(PLAY),
    columns=(*_PLAY, *_CONTEXT, _PASS_LENGTH),
    published=False,
)

RELEASE_POSITIONS = Table(
    "release_positions",
    "One row for each player on each tracked pass, at the throw.",
    key=tuple(FLIGHT),
    columns=(
        *(*_PLAY, _NFL_ID, _NAME, _IS_DEFENDER, _HEIGHT, *_POSITION),
        _LISTED_POSITION,
        _define_double("snap_x", "As x, in the play's first frame."),
        _define_double("snap_y", "As y, in the play's first frame."),
        _define_double("s", "Yards a second."),
        _define_double("a", "Yards a second squared."),
        _define_double("dir", "Where he is moving, in degrees clockwise from +y."),
        _define_double("o", "Where he faces, in degrees clockwise from +y."),
    ),
    published=False,
)

FLIGHT_FRAMES = Table(
    "flight_frames",
    "One row for each tracked player and tenth of a second while a pass is in the air. The offense moves toward +x.",
    key=(*FLIGHT, "frame_id"),
    columns=(
        *_PLAY,
        _NFL_ID,
        Column("frame_id", "BIGINT", "Tenths of a second since the throw."),
        _IS_DEFENDER,
        *_POSITION,
    ),
    summary_columns=(*FLIGHT, "frame_id", "x", "y"),
)

CLOSING_FEATURES = Table(
    "closing_features",
    "One row for each tracked defender on each pass: his situation at the throw, and what he did.",
    key=tuple(FLIGHT),
    columns=(
        *(*_PLAY, _NFL_ID, _NAME, _LISTED_POSITION, _GROUP, _COVERAGE, _TARGET_ALIGNMENT),
        *(*_SITUATION, *_OUTCOME),
    ),
    published=False,
    summary_columns=(
        "name",
        "start_distance",
        "flight_time",
        "movement_angle",
        "arrival_time",
        "reaction_score",
        "speed",
    ),
)

CLOSING_EXPECTATIONS = Table(
    "closing_expectations",
    "One row for each tracked defender on each pass: how he did against the held-out models.",
    key=tuple(FLIGHT),
    columns=(*_PLAY, _NFL_ID, *_EXPECTATIONS),
    published=False,
)

CLOSING_PLAYS = Table(
    "closing_plays",
    "One row for each tracked defender on each pass: how quickly he closed on the ball against expectation, and why.",
    key=tuple(FLIGHT),
    columns=(
        *(*_PLAY, _NFL_ID),
        Column("game_id", "VARCHAR", "nflverse's game id, where the schedule has the game."),
        Column("game_type", "VARCHAR", "REG or a playoff round, where the schedule has the game."),
        Column("play_order", "BIGINT", "With game_id, the key of the play in plays, where that is loaded."),
        *(_GSIS_ID, _NAME, _LISTED_POSITION, _GROUP, *_CONTEXT, _TARGET_ALIGNMENT),
        *(*_SITUATION, *_OUTCOME, *_EXPECTATIONS),
    ),
    summary_columns=("old_game_id", "play_id", "name", "team", "ctve", "yards_closed_over_expected"),
    order_by="yards_closed_over_expected DESC NULLS LAST, old_game_id, play_id, nfl_id",
)

CLOSING_LEADERBOARD = Table(
    "closing_leaderboard",
    "One row for each defender and regular season: his closing ratings within his position group.",
    key=("season", "nfl_id"),
    columns=(
        *(SEASON, _NFL_ID, _GSIS_ID, _NAME, replace(_TEAM, description="The team that he played for most."), _GROUP),
        _FLIGHTS,
        Column("ctve_plays", "BIGINT", "His flights that have a CTvE.", required=True),
        Column(
            "qualified", "BOOLEAN", "His plays reach 15 and his group's 25th percentile, linemen aside.", required=True
        ),
        *_RATING,
        Column("rank", "BIGINT", "By rating among his group's qualified players; 1 is best.", between=(1, None)),
        _define_double("ctve_rating", "ctve_pct, pooled toward his group. Lower is better."),
        _define_double("ctve_low", "The lower end of ctve_rating's 90% interval."),
        _define_double("ctve_high", "The upper end of ctve_rating's 90% interval."),
        Column("ctve_rank", "BIGINT", "By ctve_rating among his group's qualified players; 1 is best."),
        Column("profile", "VARCHAR", "His effects that are positive and in his group's top third, or the reverse."),
        *_MEANS,
    ),
    ascending=(("low", "rating", "high"), ("ctve_low", "ctve_rating", "ctve_high")),
    summary_columns=("name", "team", "position_group", "plays", "rating", "low", "high", "ctve_rating"),
    order_by="qualified DESC, rank NULLS LAST, rating DESC NULLS LAST, season, nfl_id",
)

CLOSING_SPLITS = Table(
    "closing_splits",
    "One row for each defender, regular season and kind of pass: his closing rating there.",
    key=("season", "nfl_id", "split", "value"),
    columns=(
        *(SEASON, _NFL_ID, _GSIS_ID, _NAME, _TEAM, _GROUP),
        Column("split", "VARCHAR", "How passes are divided.", one_of=(*PROFILE_SPLITS, "route")),
        Column(
            "value", "VARCHAR", "man or zone; a route; short, intermediate or deep; sideline or middle; an alignment."
        ),
        _FLIGHTS,
        _define_double("raw", "His mean yards closed over expected on these flights. Higher is better."),
        replace(_RATING[0], description="raw, pooled toward his group and his other passes. Higher is better."),
        *_RATING[1:],
    ),
    ascending=(("low", "rating", "high"),),
    summary_columns=("name", "split", "value", "plays", "rating", "low", "high"),
    order_by="rating DESC NULLS LAST, season, nfl_id, split, value",
)

CLOSING_PROFILE_SPLITS = Table(
    "closing_profile_splits",
    "One row for each regular season, position group, profile label and kind of pass: how those defenders close there.",
    key=("season", "position_group", "profile", "split", "value"),
    columns=(
        *(SEASON, _GROUP),
        Column("profile", "VARCHAR", "One label, such as strong speed, as earned in the defender's other games."),
        Column("split", "VARCHAR", "How passes are divided.", one_of=PROFILE_SPLITS),
        Column("value", "VARCHAR", "As in closing_splits."),
        Column("players", "BIGINT", "Qualified defenders with these flights.", required=True),
        replace(_FLIGHTS, description="Their flights on this kind of pass."),
        replace(_RATING[0], description="Their mean yards closed over expected, less the group's. Higher is better."),
        *_RATING[1:],
        _define_double("difference", "rating less the same on their other passes: above 0, this kind suits them."),
        _define_double("difference_low", "The lower end of the difference's 90% interval."),
        _define_double("difference_high", "The upper end of the difference's 90% interval."),
    ),
    ascending=(("low", "rating", "high"), ("difference_low", "difference", "difference_high")),
    summary_columns=("position_group", "profile", "value", "plays", "rating", "low", "high"),
)
