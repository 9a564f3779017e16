"""Punts, punters' legs, and where to aim."""

from footy_assets.tables.schema import SEASON, Column, Table

PUNT_KEY = ["old_game_id", "play_id"]
KICKED_RESULTS = ("Return", "Fair Catch", "Downed", "Out of Bounds", "Touchback", "Muffed")
BLOCKED, FAKE = "Blocked Punt", "Non-Special Teams Result"
RESULTS = (*KICKED_RESULTS, BLOCKED, FAKE)
CHOICES = ("fair_catch", "return", "lands")  # what can become of a punt that comes down in the field, muffs aside
ENDINGS = ("fair_catch", "return", "muff", "downed", "out_of_bounds", "touchback", "blocked")
HASHES = ("left", "middle", "right")

_IDS = (
    Column("old_game_id", "BIGINT", "The tracking files' game id."),
    Column("play_id", "BIGINT", "The play's id within its game."),
)
_PUNTER = (
    Column("nfl_id", "BIGINT", "The punter's id in the tracking files."),
    Column("name", "VARCHAR", "The punter's name."),
    Column("team", "VARCHAR", "The kicking team."),
)
_YARDLINE = Column("yardline_100", "BIGINT", "Yards from the snap to the goal line.", required=True, between=(1, 99))
_HASH = Column("hash", "VARCHAR", "Where the ball is snapped, as the punter sees it.", required=True, one_of=HASHES)
_ACROSS = "yards from the middle of the field, positive to the punter's right; the sidelines are at ±26.67."
_INTENDED = Column("intended", "VARCHAR", "The direction that PFF judged the punter to intend.", one_of=HASHES)
_RETURN = Column("return_yards", "DOUBLE", "Official return yards.")
_LEG = (
    Column("raw", "DOUBLE", "Their plain mean, on the scale of `leg`."),
    Column(
        "leg",
        "DOUBLE",
        "Mean yards flown on a full swing, pooled: a straight punt's yards past the line; higher is better.",
        required=True,
    ),
    Column("low", "DOUBLE", "The low end of a 90% interval for `leg`.", required=True),
    Column("high", "DOUBLE", "The high end of that interval.", required=True),
)
_SPREAD = Column("spread", "DOUBLE", "SD of a full swing's yards, pooled; lower is better.", required=True)

PUNT_PLAYS = Table(
    "punt_plays",
    "One row for each punt in the download's small files, of any season, tracked or not.",
    key=tuple(PUNT_KEY),
    columns=(
        SEASON,
        *_IDS,
        *_PUNTER,
        Column("yardline_100", "BIGINT", _YARDLINE.description),
        Column("result", "VARCHAR", "The official result.", one_of=RESULTS),
        Column("hang_time", "DOUBLE", "Seconds in the air, by PFF."),
        _INTENDED,
        Column("kick_length", "DOUBLE", "Official yards past the line of scrimmage, any roll included."),
        _RETURN,
        Column("is_turned_over", "BOOLEAN", "The kicking team recovered a muff or a fumble.", required=True),
    ),
    published=False,
    summary_columns=("old_game_id", "play_id", "name", "yardline_100", "result", "hang_time"),
)

PUNT_MOMENTS = Table(
    "punt_moments",
    "One row for each tracked punt, key moment, and player or ball.",
    key=(),
    columns=(
        *_IDS,
        Column("moment", "VARCHAR", "When.", required=True, one_of=("snap", "kick", "arrival", "stop")),
        Column("frame", "BIGINT", "The frame of that moment, at ten a second.", required=True),
        Column("side", "VARCHAR", "home, away or football.", required=True),
        Column("nfl_id", "BIGINT", "The player; empty for the ball."),
        Column("to_goal", "DOUBLE", "Yards to the receiving team's goal line."),
        Column("across", "DOUBLE", f"In {_ACROSS}"),
    ),
    published=False,
)

PUNTS = Table(
    "punts",
    "One row for each tracked punt: where it was snapped, where it came down, and what became of it.",
    key=tuple(PUNT_KEY),
    columns=(
        SEASON,
        *_IDS,
        *_PUNTER,
        _YARDLINE,
        _HASH,
        Column("snap_across", "DOUBLE", f"The snap, in {_ACROSS}", required=True, between=(-27, 27)),
        _INTENDED,
        Column("distance", "DOUBLE", "Yards past the line of scrimmage, in the air.", required=True, between=(0, 100)),
        Column("across", "DOUBLE", f"Where it came down, in {_ACROSS}", required=True, between=(-60, 60)),
        Column("hang_time", "DOUBLE", "Seconds in the air.", required=True, between=(0, 10)),
        Column("result", "VARCHAR", "The official result.", required=True, one_of=KICKED_RESULTS),
        Column(
            "outcome",
            "VARCHAR",
            "What happened as it came down. `lands` is a bounce in bounds with no return, whatever the result.",
            required=True,
            one_of=(*CHOICES, "muff", "out_of_bounds", "end_zone"),
        ),
        _RETURN,
        Column("roll", "DOUBLE", "Yards that a punt which landed went on downfield; negative if it came back."),
        Column("roll_across", "DOUBLE", "Yards that it rolled to the punter's right."),
        Column("is_roll_censored", "BOOLEAN", "A sideline, the goal line or a save just short of it ended the roll."),
        Column(
            "end_to_goal",
            "DOUBLE",
            "Yards from the receivers' goal line to the ball after the play, before penalties; 100 is a touchdown.",
            required=True,
            between=(0, 100),
        ),
        Column("is_muff_lost", "BOOLEAN", "The kicking team recovered a muff.", required=True),
        Column(
            "weight",
            "DOUBLE",
            "Punts of this season and result for each one tracked; 1 on complete data. Use it in every average.",
            required=True,
            between=(1, None),
        ),
    ),
    summary_columns=("name", "yardline_100", "distance", "across", "hang_time", "outcome"),
)

PUNT_POSITIONS = Table(
    "punt_positions",
    "One row for each punt and player: where he stood at the snap, and when the ball came down.",
    key=(*PUNT_KEY, "slot"),
    columns=(
        *_IDS,
        Column(
            "slot",
            "BIGINT",
            "0 is the punter, 1 to 10 his team from left to right, 11 to 20 the blockers likewise, 21 the returner.",
            between=(0, 21),
        ),
        Column("snap_downfield", "DOUBLE", "Yards past the line of scrimmage at the snap.", required=True),
        Column("snap_across", "DOUBLE", f"At the snap, in {_ACROSS}", required=True),
        Column("arrival_downfield", "DOUBLE", "Yards past the line of scrimmage at arrival.", required=True),
        Column("arrival_across", "DOUBLE", f"At arrival, in {_ACROSS}", required=True),
    ),
    published=False,
)

PUNT_DRAWS = Table(
    "punt_draws",
    "One row for each scene and player of one held-out punt: its snap, its real arrival, and simulated arrivals.",
    key=("scene", "slot"),
    columns=(
        *_IDS,
        Column("scene", "VARCHAR", "snap, real arrival, or simulated arrival 1 to 4."),
        Column("slot", "BIGINT", "The player's index in the formation; 22 is the ball.", between=(0, 22)),
        Column("role", "VARCHAR", "His role.", required=True, one_of=("kicking", "receiving", "returner", "ball")),
        Column("to_goal", "DOUBLE", "Yards to the receiving team's goal line.", required=True),
        Column("across", "DOUBLE", f"In {_ACROSS}", required=True),
    ),
    summary_columns=("scene", "slot", "role", "to_goal", "across"),
)

PUNT_FORECASTS = Table(
    "punt_forecasts",
    "One row for each punt: what the simulation, trained without its game, expects from its landing spot and hang.",
    key=tuple(PUNT_KEY),
    columns=(
        *_IDS,
        *(Column(name, "DOUBLE", f"The chance of `{name}`.", required=True, between=(0, 1)) for name in CHOICES),
        Column("runback", "DOUBLE", "Mean yards back from the landing spot, if returned.", required=True),
        Column("roll", "DOUBLE", "Mean yards of roll with no boundary in the way, if it lands.", required=True),
    ),
    published=False,
)

PUNTER_LEGS = Table(
    "punter_legs",
    "One row for each punter in the tracking download: his full swing and spread, pooled toward the league's.",
    key=("nfl_id",),
    columns=(
        *_PUNTER,
        Column("full_swings", "BIGINT", "His punts from behind his own 40 whose flight is known.", between=(0, None)),
        *_LEG,
        Column("hang_time", "DOUBLE", "Mean seconds in the air on a full swing, pooled.", required=True),
        _SPREAD,
    ),
    ascending=(("low", "leg", "high"),),
    summary_columns=("name", "team", "full_swings", "leg", "low", "high", "hang_time", "spread"),
    order_by="leg DESC",
)

RECENT_PUNTER_LEGS = Table(
    "recent_punter_legs",
    "One row for each punter of the latest three seasons: his leg in average weather, estimated from play-by-play.",
    key=("player_id",),
    columns=(
        Column("player_id", "VARCHAR", "The punter's GSIS id."),
        *_PUNTER,
        Column("last_season", "BIGINT", "The season of his latest full swing.", required=True),
        Column("full_swings", "BIGINT", "His punts from behind his own 40, blocks excluded.", between=(1, None)),
        *_LEG,
        Column("hang_time", "DOUBLE", "His hang time in `punter_legs`, or else the league's.", required=True),
        _SPREAD,
    ),
    ascending=(("low", "leg", "high"),),
    summary_columns=("name", "team", "last_season", "full_swings", "leg", "low", "high", "spread"),
    order_by="last_season DESC, leg DESC",
)

PUNT_AIMS = Table(
    "punt_aims",
    "One row for each yard line, hash and precision: a league-average punter's best aim on fourth and 10.",
    key=("yardline_100", "hash", "epsilon"),
    columns=(
        _YARDLINE,
        _HASH,
        Column("epsilon", "DOUBLE", "Variance of execution: 1 is the league's, 0 is perfect.", between=(0, None)),
        Column("distance", "DOUBLE", "The aim, in yards past the line of scrimmage.", required=True, between=(0, 100)),
        Column("across", "DOUBLE", f"The aim, in {_ACROSS}", required=True),
        Column("hang_time", "DOUBLE", "The aim, in seconds in the air.", required=True, between=(0, 10)),
        Column("flight_length", "DOUBLE", "The aim, in yards flown; never more than the leg.", required=True),
        Column("epa", "DOUBLE", "The kicking team's expected EPA; higher is better.", required=True, between=(-14, 14)),
        Column("epa_se", "DOUBLE", "Standard error of the models' mean EPA from near this line.", between=(0, None)),
        Column("middle_cost", "DOUBLE", "EPA given up by the best aim down the middle.", required=True),
        *(
            Column(f"{name}_prob", "DOUBLE", f"The chance of `{name}`.", required=True, between=(0, 1))
            for name in ENDINGS
        ),
        Column(
            "nearby_punts",
            "BIGINT",
            "Tracked punts from within 5 yards of this line that came down within 5 of the aim or its mirror image.",
            required=True,
            between=(0, None),
        ),
    ),
    summary_columns=("yardline_100", "hash", "epsilon", "distance", "across", "hang_time", "epa", "nearby_punts"),
    order_by="abs(epsilon - 1), abs(yardline_100 - 60), yardline_100, hash",
)
