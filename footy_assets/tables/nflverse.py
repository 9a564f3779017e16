"""nflverse's schedule, teams, players and rosters."""

from footy_assets.tables.pbp import GAME_CONTEXT_COLUMNS
from footy_assets.tables.schema import SEASON, Column, Table

GAMES = Table(
    "games",
    "One row for each scheduled game since 1999, with nflverse's other schedule columns under their own names.",
    key=("game_id",),
    columns=(
        Column("game_id", "VARCHAR", "nflverse's game id."),
        SEASON,
        Column("game_type", "VARCHAR", "REG, or the playoff round: WC, DIV, CON or SB.", required=True),
        Column("week", "BIGINT", "The week, counting on through the playoffs.", required=True),
        Column("gameday", "VARCHAR", "The day, as YYYY-MM-DD."),
        Column("away_team", "VARCHAR", "The visitors."),
        Column("away_score", "DOUBLE", "Their final score.", between=(0, None)),
        Column("home_team", "VARCHAR", "The home team."),
        Column("home_score", "DOUBLE", "Its final score.", between=(0, None)),
        Column("result", "DOUBLE", "The home team's margin; empty until the game is over."),
        Column("location", "VARCHAR", "Home or Neutral."),
        Column("old_game_id", "BIGINT", "The game's id in the tracking files."),
        *GAME_CONTEXT_COLUMNS,
    ),
    allows_extra_columns=True,
    summary_columns=("game_id", "gameday", "away_team", "away_score", "home_team", "home_score"),
)

_TEAM_DETAIL_COLUMNS = (
    Column("team_name", "VARCHAR", "The franchise's name today."),
    Column("team_color", "VARCHAR", "Its first colour, as #RRGGBB."),
    Column("team_color2", "VARCHAR", "Its second colour."),
)
TEAMS = Table(
    "teams",
    "One row for each franchise.",
    key=("team",),
    columns=(Column("team", "VARCHAR", "The franchise's one code, in every season."), *_TEAM_DETAIL_COLUMNS),
)
TEAM_FILE = Table(
    "team_file",
    "One row for each team code, past or present, as nflverse lists them.",
    key=("team_abbr",),
    columns=(
        Column("team_abbr", "VARCHAR", "The code."),
        Column("team", "VARCHAR", "Its name in a stored file."),
        *_TEAM_DETAIL_COLUMNS,
    ),
    published=False,
)

PLAYERS = Table(
    "players",
    "One row for each player whom nflverse knows.",
    key=("gsis_id",),
    columns=(
        Column("gsis_id", "VARCHAR", "The player's id in play-by-play."),
        Column("nfl_id", "BIGINT", "His id in the tracking files."),
        Column("display_name", "VARCHAR", "His name."),
        Column("position", "VARCHAR", "His latest position."),
        Column("birth_date", "VARCHAR", "His date of birth, as YYYY-MM-DD."),
        Column("rookie_season", "BIGINT", "His first season."),
        Column("draft_year", "BIGINT", "The year in which he was drafted."),
        Column("draft_pick", "BIGINT", "His overall draft pick; empty if undrafted."),
    ),
)

RAW_ROSTERS = Table(
    "raw_rosters",
    "One row for each player on a roster in the season.",
    key=("gsis_id",),
    columns=(
        SEASON,
        Column("gsis_id", "VARCHAR", "The player's id in play-by-play."),
        Column("full_name", "VARCHAR", "His name."),
        Column("team", "VARCHAR", "His last team of the season."),
        Column("position", "VARCHAR", "His position."),
        Column("status", "VARCHAR", "His last status, such as ACT, RES or CUT."),
        Column("week", "DOUBLE", "The last week in which he was listed."),
        Column("years_exp", "DOUBLE", "Seasons in the league before this one."),
        Column("rookie_year", "DOUBLE", "His first season."),
        Column("draft_number", "DOUBLE", "His overall draft pick; empty if undrafted."),
    ),
    published=False,
)
