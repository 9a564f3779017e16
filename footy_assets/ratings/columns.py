"""The input columns and seasons of each rating. Asset definitions import this module, so it imports nothing."""

HISTORY_SEASONS = 8  # earlier seasons that priors and projections use; a carry of 0.8 leaves a sixth of the oldest

_PLAY_CONTEXT = ("game_id", "play_order", "season_type", "week", "posteam")
_VENUE = ("posteam_type", "location")
_PRE_SNAP = (*_VENUE, "down", "ydstogo", "yardline_100", "shotgun", "no_huddle")
_PLAY_TYPE_FLAGS = ("is_pass", "is_dropback", "is_designed_run")
_THROW = ("air_yards", "posteam_type", "shotgun", "no_huddle", "qb_hit", "pass_location")
_PLAYER_IDS = ("dropback_player_id", "receiver_player_id", "rusher_player_id")

PASSES = (*_PLAY_CONTEXT, *_THROW, "passer_player_id", "epa", "wpa")
SKILL_PASSES = (*_PLAY_CONTEXT, *_THROW, "passer_player_id", "receiver_player_id", "defteam", "complete_pass", "epa")
OWN_VALUES = ("game_id", "play_order", "own_epa")
OWN_WIN_PROBABILITIES = ("game_id", "play_order", "own_wpa")
ROLE_PLAYS = (*_PLAY_CONTEXT, *_PLAY_TYPE_FLAGS, *_PLAYER_IDS, "complete_pass", "desc", "epa")
PLAYER_PLAYS = (*ROLE_PLAYS, *_PRE_SNAP, "defteam")
TEAM_PLAYS = (*_PLAY_CONTEXT, *_VENUE, *_PLAY_TYPE_FLAGS, "defteam", "epa")
PASSER_PLAYS = (*_PLAY_CONTEXT, "is_pass", "is_dropback", "dropback_player_id", "epa")
NAMES = ("player_id", "name", "position")
CAREERS = ("player_id", "position", "years_exp", "draft_number")
ROSTER = (*NAMES, "team", "is_rostered", "status", "years_exp", "draft_number")
RAW_ROSTER = ("gsis_id", "full_name", "position", "team", "status", "years_exp", "draft_number")
PASSER_WEEKS = ("season", "basis", "player_id", "team", "plays", "total", "squares", "years_exp", "draft_number")
RESULTS = ("season", "game_type", "home_team", "away_team", "result")
PUNT_COLUMNS = (
    *("game_id", "play_order", "season_type", "week", "posteam", "play_type", "yardline_100"),
    *("punter_player_id", "punt_blocked", "touchback", "kick_distance", "return_yards"),
)
