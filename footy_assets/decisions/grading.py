"""Grade a season's real fourth downs and tries."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.decisions import attempts
from footy_assets.decisions.attempts import GO, Result, label_attempts
from footy_assets.decisions.fourth_down import evaluate_fourth_down_states
from footy_assets.decisions.models import DecisionModels
from footy_assets.decisions.two_point import evaluate_two_point_states
from footy_assets.kicking.conditions import get_altitude
from footy_assets.tables.decisions import FOURTH_DOWNS, TWO_POINT_TRIES
from footy_assets.tables.schema import Table
from footy_assets.wp.plays import select_live_plays
from footy_assets.wp.states import Phase

UNKNOWN_COACH = "Unknown"
_DELIBERATE_SAFETY_SECONDS = 300
_OPTIONAL_COLUMNS = ("stadium_id", "roof", "wind", "temp", "kicker_player_id", "home_coach", "away_coach")
PLAY_COLUMNS = (*attempts.PLAY_COLUMNS, "week", "qtr", "home_team", "defteam", *_OPTIONAL_COLUMNS)


def prepare_decisions(plays: pd.DataFrame, games: pd.DataFrame) -> pd.DataFrame:
    """Return `label_attempts` of `plays` (`PLAY_COLUMNS`) and `games`, with the coach, the kicker and the altitude.

    The kicker is the last one who attempted a field goal or an extra point for the team in that season, or its first.
    """
    plays = plays.assign(**{name: np.nan for name in _OPTIONAL_COLUMNS if name not in plays})
    live = select_live_plays(plays, games).reset_index(drop=True)
    kickers = live.kicker_player_id.astype("string").where(live.play_type.isin(["field_goal", "extra_point"]))
    team_season = [live.season, live.posteam]
    coach = live.home_coach.astype("string").where(live.posteam_type == "home", live.away_coach.astype("string"))
    return label_attempts(
        live.assign(
            kicker_player_id=kickers.groupby(team_season).ffill().groupby(team_season).bfill(),
            altitude=get_altitude(live.home_team, live.location, live.stadium_id),
            team=live.posteam,
            opponent=live.defteam,
            coach=coach.fillna(UNKNOWN_COACH),
        )
    )


def select_fourth_downs(decisions: pd.DataFrame) -> pd.DataFrame:
    """Return the fourth downs of `decisions` that are graded.

    A kick that a penalty repeats is left out, so that it counts once. So is a late safety by a team that still leads
    after it, which is deliberate and not one of the options.
    """
    is_deliberate_safety = (
        (decisions.result == Result.SAFETY)
        & (decisions.decision == GO)
        & (decisions.score_differential > 2)
        & (decisions.game_half == "Half2")
        & (decisions.half_seconds_remaining <= _DELIBERATE_SAFETY_SECONDS)
    )
    is_repeated_kick = (decisions.result == Result.REPLAY) & (decisions.decision != GO)
    return decisions[
        (decisions.phase == Phase.SNAP) & (decisions.down == 4) & ~is_repeated_kick & ~is_deliberate_safety
    ]


def grade_fourth_downs(plays: pd.DataFrame, games: pd.DataFrame, models: DecisionModels) -> AssetOutput:
    """Return the table `fourth_downs` for one season's `plays` (`PLAY_COLUMNS`) and `games`."""
    rows = select_fourth_downs(prepare_decisions(plays, games))
    rows = rows.assign(is_converted=rows.is_converted.astype("boolean"))
    return _build_output(FOURTH_DOWNS, rows, evaluate_fourth_down_states(rows, models, rows.decision))


def grade_two_point_tries(plays: pd.DataFrame, games: pd.DataFrame, models: DecisionModels) -> AssetOutput:
    """Return the table `two_point_tries` for one season's `plays` (`PLAY_COLUMNS`) and `games`."""
    rows = prepare_decisions(plays, games)
    rows = rows[rows.phase == Phase.TRY]
    is_good = rows.two_point_conv_result.eq("success") | rows.extra_point_result.eq("good")
    return _build_output(
        TWO_POINT_TRIES, rows.assign(is_good=is_good), evaluate_two_point_states(rows, models, rows.decision)
    )


def _build_output(table: Table, rows: pd.DataFrame, advice: pd.DataFrame) -> AssetOutput:
    graded = rows.assign(**advice.astype({"recommendation": object}))
    return AssetOutput({table.name: graded[[column.name for column in table.columns]].reset_index(drop=True)})
