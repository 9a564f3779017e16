"""Rules that find plays which cannot have happened as recorded, or which are recorded twice."""

import numpy as np
import pandas as pd

from footy_assets.tables.pbp import RAW_PBP

MAX_REPEAT_CLOCK_DIFFERENCE = 2  # seconds; two entries of one snap differ by no more
_CARRIER_COLUMNS = ["passer_player_id", "rusher_player_id"]
_STATE_COLUMNS = ["game_id", "qtr", "posteam", "down", "ydstogo", "yardline_100"]
_OUTCOME_COLUMNS = ["play_type", "half_seconds_remaining", "yards_gained", "penalty", "touchdown"]
_GAME_CONSTANT_COLUMNS = ["week", "season_type", "home_team", "away_team"]


def find_invalid_plays(plays: pd.DataFrame) -> pd.Series:
    """Return, for each row of `plays`, the first reason why its values are impossible, or None."""
    offense, defense = plays["posteam"], plays["defteam"]
    violations = {"the offense is also the defense": offense.notna() & (offense == defense)}
    is_snap = plays["play_type"].isin(["pass", "run"])
    for side, team in (("offense", offense), ("defense", defense)):
        is_other_team = team.notna() & (team != plays["home_team"]) & (team != plays["away_team"])
        violations[f"the {side} is not a team of this game"] = is_other_team
        violations[f"a run or pass has no {side}"] = team.isna() & is_snap
    violations["the passer or rusher plays for the other team"] = _has_opposing_ball_carrier(plays)
    for column in RAW_PBP.columns:
        values = plays[column.name]
        if column.required:
            violations[f"{column.name} is empty"] = values.isna()
        if column.between:
            low, high = column.between
            is_below, is_above = values < (-np.inf if low is None else low), values > (np.inf if high is None else high)
            violations[f"{column.name} is impossible"] = is_below | is_above
        if column.one_of:
            violations[f"{column.name} is impossible"] = values.notna() & ~values.isin(column.one_of)
    violations["the week or teams differ from the rest of the game"] = _has_other_value_than_game(plays)
    return _select_first_reason(violations, plays.index)


def find_repeated_plays(plays: pd.DataFrame) -> pd.Series:
    """Return, for each row of `plays` (in game order), why it is a second entry of another row's play, or None."""
    is_repeat = _has_repeated_description(plays) | _is_repeated_snap(plays)
    is_superseded = _is_superseded(plays.loc[~is_repeat, [*_STATE_COLUMNS, *_OUTCOME_COLUMNS]])
    violations = {
        "it repeats an earlier play": is_repeat,
        "the next row is another entry of the same snap": is_superseded.reindex(plays.index, fill_value=False),
    }
    return _select_first_reason(violations, plays.index)


def _select_first_reason(violations: dict[str, pd.Series], index: pd.Index) -> pd.Series:
    reason_index = np.select(list(violations.values()), range(len(violations)), default=len(violations))
    return pd.Series(np.array([*violations, None], dtype=object)[reason_index], index=index)


def _has_opposing_ball_carrier(plays: pd.DataFrame) -> pd.Series:
    """Flag plays whose passer or rusher had the ball for the opponent on at least 75% of his snaps in that game."""
    carrier = plays["passer_player_id"].where(plays["passer_player_id"].notna(), plays["rusher_player_id"])
    is_home = plays["posteam"] == plays["home_team"]
    home_fraction = is_home.groupby([plays["game_id"], carrier]).transform("mean").astype(float)
    return (is_home - home_fraction).abs() >= 0.75


def _has_other_value_than_game(plays: pd.DataFrame) -> pd.Series:
    """Flag rows whose _GAME_CONSTANT_COLUMNS are not the most frequent combination in their game."""
    variants = plays.groupby(["game_id", *_GAME_CONSTANT_COLUMNS], dropna=False).ngroup()
    counts = pd.DataFrame({"game_id": plays["game_id"], "variant": variants}).value_counts().reset_index()
    return ~variants.isin(counts.drop_duplicates("game_id")["variant"])


def _has_repeated_description(plays: pd.DataFrame) -> pd.Series:
    """Flag plays with the description, state and clock of an earlier one. Equal descriptions alone are common."""
    is_play = plays[["play_type", "posteam", "desc", "half_seconds_remaining"]].notna().all(axis=1)
    is_timeout = (plays["play_type"] == "no_play") & (plays["penalty"] != 1)
    return is_play & ~is_timeout & plays.duplicated([*_STATE_COLUMNS, "half_seconds_remaining", "play_type", "desc"])


def _is_repeated_snap(plays: pd.DataFrame) -> pd.Series:
    """Flag snaps with the state, ball carrier, gain and, within the tolerance, clock of an earlier one."""
    # The spot is measured toward a fixed goal line, since a second entry can have the wrong offense.
    spot = plays["yardline_100"].where(plays["posteam"] == plays["home_team"], 100 - plays["yardline_100"])
    # Early seasons repeat one clock through a drive, in which penalties can restore a state.
    is_penalty = plays["penalty"] == 1
    clock_keys = [plays[name] for name in ("game_id", "qtr", "half_seconds_remaining")]
    earlier_penalty_count = is_penalty.groupby(clock_keys, dropna=False).cumsum() - is_penalty
    snaps = plays[["game_id", "qtr", "down", "ydstogo", "yards_gained", *_CARRIER_COLUMNS]]
    snaps = snaps.assign(spot=spot, earlier_penalty_count=earlier_penalty_count)
    is_snap = plays["down"].notna() & spot.notna() & plays["play_type"].notna() & (plays["play_type"] != "no_play")
    snaps = snaps[is_snap]
    snaps = snaps[snaps.duplicated(keep=False)]
    groups = snaps.groupby(list(snaps.columns), dropna=False).ngroup()
    ordered = pd.DataFrame({"group": groups, "clock": plays["half_seconds_remaining"][snaps.index]})
    ordered = ordered.sort_values(["group", "clock"])
    is_same_snap = (ordered["group"].diff() == 0) & (ordered["clock"].diff() <= MAX_REPEAT_CLOCK_DIFFERENCE)
    return (~is_same_snap).cumsum().sort_index().duplicated().reindex(plays.index, fill_value=False)


def _is_superseded(plays: pd.DataFrame) -> pd.Series:
    """Flag runs and passes after which neither down, distance nor spot changed, although no penalty was accepted."""
    following = plays.shift(-1)
    is_same_state = (plays[[*_STATE_COLUMNS, "play_type"]] == following[[*_STATE_COLUMNS, "play_type"]]).all(axis=1)
    is_same_clock = plays["half_seconds_remaining"] == following["half_seconds_remaining"]
    is_same_gain = (plays["yards_gained"] == following["yards_gained"]) & (plays["yards_gained"] != 0)
    has_explanation = (plays["penalty"] != 0) | (plays["touchdown"] == 1)
    return is_same_state & plays["play_type"].isin(["pass", "run"]) & ~has_explanation & (is_same_clock | is_same_gain)
