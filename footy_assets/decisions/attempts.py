"""Label real plays with the option that the team chose and the result that followed."""

from enum import IntEnum

import numpy as np
import pandas as pd

from footy_assets.wp import plays as wp_plays
from footy_assets.wp.states import Phase

GO, FIELD_GOAL, PUNT, KICK = "go", "field_goal", "punt", "kick"
PLAY_COLUMNS = (*wp_plays.PLAY_COLUMNS, "yards_gained", "touchdown", "td_team", "defteam_score_post")
FINAL_PLAY_SECONDS = 5  # a pass snapped with this many seconds or fewer is the last play of its half
_MAX_FAKE_TRY_YARDLINE = 5

# Patterns of play descriptions. They identify a play that a penalty nullified, for which `play_type` is `no_play`.
_NULLIFIED_PLAY_PATTERNS = {
    PUNT: r" punts | punt is BLOCKED",
    FIELD_GOAL: r"yard field goal",
    GO: r" pass | sacked| scrambles| up the middle| (?:left|right) (?:end|tackle|guard)",
}
_PUNT_FORMATION, _FIELD_GOAL_FORMATION = r"\(punt formation\)|fake punt", r"\(field goal formation\)|fake field goal"


class Result(IntEnum):
    """What a play led to, from the side of the team that snapped the ball."""

    UNKNOWN = 0  # the half ended, or a kickoff followed a field goal
    FIRST_DOWN = 1
    STOPPED = 2  # short of the line to gain, or the opponent took possession
    REPLAY = 3  # a penalty repeats the down
    TOUCHDOWN = 4
    OPPONENT_TOUCHDOWN = 5
    SAFETY = 6


def label_attempts(live_plays: pd.DataFrame) -> pd.DataFrame:
    """Return the third downs, fourth downs, tries and last plays of a half in `live_plays`, with their results.

    `live_plays` comes from `select_live_plays`, with `PLAY_COLUMNS`. The added columns are:

    - `decision`: `go`, `field_goal`, `punt` or `kick`. Kneels, spikes and fouls before the snap have none, and are
      dropped.
    - `is_fake`: a pass or run from a kicking formation.
    - `result`: a `Result`, read from the next snap, so that it includes returns, fumbles and penalties.
    - `end_yardline`: the next snap's distance in yards from the goal line that this play's offense attacks.
    - `is_converted`: 1 or 0 for `go`; NaN for a kick or a replayed down.
    - `elapsed_seconds`, `is_timeout_called`: the game clock used, and whether a timeout was, until the next play.
    """
    is_late_snap = (live_plays.phase == Phase.SNAP) & (live_plays.half_seconds_remaining <= FINAL_PLAY_SECONDS)
    is_selected = (live_plays.down >= 3) | (live_plays.phase == Phase.TRY) | is_late_snap
    timeouts = live_plays.posteam_timeouts_remaining + live_plays.defteam_timeouts_remaining
    next_columns = ["phase", "posteam", "down", "yardline_100", "half_seconds_remaining"]
    by_half = live_plays[next_columns].assign(timeouts=timeouts).groupby([live_plays.game_id, live_plays.game_half])
    plays, following = live_plays[is_selected], by_half.shift(-1)[is_selected]

    has_next_snap, keeps_ball = following.phase == Phase.SNAP, following.posteam == plays.posteam
    is_touchdown = plays.touchdown.eq(1) & plays.td_team.notna()
    is_replay = keeps_ball & (following.down == plays.down)
    conditions = {
        Result.TOUCHDOWN: is_touchdown & (plays.td_team == plays.posteam),
        Result.OPPONENT_TOUCHDOWN: is_touchdown,
        Result.SAFETY: (plays.phase == Phase.SNAP) & (plays.defteam_score_post - plays.defteam_score == 2),
        Result.FIRST_DOWN: has_next_snap & keeps_ball & (following.down == 1),
        Result.REPLAY: has_next_snap & is_replay,
        Result.STOPPED: has_next_snap,
    }
    result = np.select(list(conditions.values()), list(conditions), Result.UNKNOWN)
    decision, is_fake = _classify_decisions(plays)
    is_converted = np.select(
        [plays.phase == Phase.TRY, result == Result.UNKNOWN],
        [plays.two_point_conv_result.eq("success"), plays.yards_gained >= plays.ydstogo],
        np.isin(result, [Result.FIRST_DOWN, Result.TOUCHDOWN]),
    )
    return plays.assign(
        decision=decision,
        is_fake=is_fake,
        result=result,
        end_yardline=following.yardline_100.where(keeps_ball, 100 - following.yardline_100).where(has_next_snap),
        is_converted=np.where((decision == GO) & (result != Result.REPLAY), is_converted, np.nan),
        elapsed_seconds=plays.half_seconds_remaining - following.half_seconds_remaining,
        is_timeout_called=following.timeouts < timeouts[is_selected],
    )[decision != ""]


def _classify_decisions(plays: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return each play's decision ("" for none), and whether it was a fake kick."""

    def match_descriptions(pattern: str, is_candidate: pd.Series) -> np.ndarray:
        matches = np.zeros(len(plays), bool)
        descriptions = plays.desc[is_candidate].astype("string")
        matches[is_candidate.to_numpy()] = descriptions.str.contains(pattern, case=False, na=False)
        return matches

    is_nullified, is_scrimmage = plays.play_type.eq("no_play"), plays.play_type.isin(["pass", "run"])
    could_be_fake = (is_scrimmage | is_nullified) & (plays.down == 4)
    in_punt_formation = match_descriptions(_PUNT_FORMATION, could_be_fake)
    in_field_goal_formation = match_descriptions(_FIELD_GOAL_FORMATION, could_be_fake)
    # nflverse records a fumbled snap or hold as a run, although the team had chosen to kick.
    is_aborted = match_descriptions("aborted", is_scrimmage & (in_punt_formation | in_field_goal_formation))
    # Likewise it records a fumbled extra point as a two-point attempt. No team fakes from a long distance.
    is_two_point = plays.two_point_conv_result.notna()
    is_aborted_try = match_descriptions(r"\(kick formation\)", is_two_point) & (
        (plays.yardline_100 > _MAX_FAKE_TRY_YARDLINE) | match_descriptions("aborted|fumble|muff|bobble", is_two_point)
    )
    cases = [
        (is_two_point & ~is_aborted_try, GO),
        (plays.extra_point_result.notna() | is_aborted_try, KICK),
        (plays.play_type.eq("punt") | (is_aborted & in_punt_formation), PUNT),
        (plays.play_type.eq("field_goal") | is_aborted, FIELD_GOAL),
        (is_scrimmage, GO),
        # The lookahead skips a foul before the snap, whose name can contain "pass" or "punt".
        *(
            (match_descriptions(f"(?:{pattern})(?=.*penalty)", is_nullified), decision)
            for decision, pattern in _NULLIFIED_PLAY_PATTERNS.items()
        ),
    ]
    decisions = np.select([condition for condition, _ in cases], [decision for _, decision in cases], "")
    return decisions, (decisions == GO) & (in_punt_formation | in_field_goal_formation)
