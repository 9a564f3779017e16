"""dbt's marts. Their columns are described and tested beside their SQL, in dbt_project/models/marts."""

from footy_assets.tables.schema import Table

# `footy show` derives clock and score, and prints desc below each row.
_PLAY_SUMMARY_COLUMNS = ("game_id", "play_id", "clock", "posteam", "score", "down", "ydstogo", "epa", "desc")

PLAYS = Table(
    "plays",
    "One row for each play, with nflverse's columns under their own names.",
    key=("game_id", "play_order"),
    allows_extra_columns=True,
    summary_columns=_PLAY_SUMMARY_COLUMNS,
)
PASSES = Table(
    "passes",
    "One row for each pass attempt, with the columns of plays.",
    key=("game_id", "play_order"),
    allows_extra_columns=True,
    summary_columns=("game_id", "play_id", "posteam", "clock", "score", "air_yards", "epa", "desc"),
    subset_of=("plays", "is_pass"),
)
TEAM_EFFICIENCY = Table(
    "team_efficiency",
    "One row for each season, part of the season (REG, POST or ALL) and team.",
    key=("season", "season_type", "team"),
    default_filters=(("season_type", "REG"),),
    allows_extra_columns=True,
    summary_columns=("team", "season_type", "off_epa", "def_epa", "success_rate", "off_rating", "def_rating"),
    order_by="season desc, season_type desc, off_epa desc",
    joined_table="team_ratings",
)
TEAM_GAMES = Table(
    "team_games",
    "One row for each game and offense.",
    key=("game_id", "team"),
    allows_extra_columns=True,
    summary_columns=("season", "week", "team", "opponent", "plays", "epa_per_play", "success_rate", "cpoe"),
    order_by="season desc, week desc, epa_per_play desc",
)
PASSER_GAMES = Table(
    "passer_games",
    "One row for each game and player who dropped back in it.",
    key=("game_id", "player_id"),
    allows_extra_columns=True,
    summary_columns=("season", "week", "name", "team", "opponent", "plays", "epa_per_play", "cpoe"),
    order_by="season desc, week desc, plays * epa_per_play desc",
)
SEASON_PLAYERS = Table(
    "season_players",
    "One row for each season and player who was on a roster or named in a play.",
    key=("season", "player_id"),
    allows_extra_columns=True,
    summary_columns=("season", "player_id", "name", "position", "team"),
)
GAME_COVERAGE = Table(
    "game_coverage",
    "One row for each game of a loaded season, whether or not its plays are stored.",
    key=("season", "game_id"),
    allows_extra_columns=True,
    summary_columns=("game_id", "game_type", "has_result", "has_plays", "is_score_sound"),
)
SEASON_COVERAGE = Table(
    "season_coverage",
    "One row for each loaded season.",
    key=("season",),
    latest_columns=(),
    allows_extra_columns=True,
    summary_columns=("season", "games_played", "games_held", "last_week", "last_gameday", "is_complete"),
)
