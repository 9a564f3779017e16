"""Build `punts` from a season's key moments: the snap, landing spot, outcome and sample weight of each punt."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput, CheckResult
from footy_assets.field.geometry import FRAMES_PER_SECOND, MIDDLE
from footy_assets.punting.formation import PLAYER_COUNT, order_by_role
from footy_assets.punting.rules import SAVE_ZONE_YARDS, TOUCHBACK_YARD_LINE, classify_hash, compute_sideline_crossing
from footy_assets.punting.stored import COVERAGE_CHECK, USABLE_CHECK
from footy_assets.tables.punting import BLOCKED, FAKE, KICKED_RESULTS, PUNT_KEY

_MAX_UNUSABLE_FRACTION = 0.25  # of the kicked punts; real files lose under 1%
_SNAP_TOLERANCE = 12  # yards between the ball and the listed line; a late first frame finds it with the punter
_FIELDED_OUTCOMES = {"Return": "return", "Fair Catch": "fair_catch", "Muffed": "muff"}


def build_punts(season: int, plays: pd.DataFrame, moments: pd.DataFrame) -> AssetOutput:
    """Return `punts`, `punt_positions` and `rejected_plays` for `season`, from `punt_plays` and `punt_moments`."""
    plays = plays[plays.season == season]
    tracked = _add_flight(plays, moments[moments.side == "football"])
    # Inverse coverage weights, because the tracking may be a sample that is biased by result.
    tracked["weight"] = tracked.result.map(plays.result.value_counts() / tracked.result.value_counts())
    positions = order_by_role(moments[moments.side != "football"], tracked)
    reason = _find_rejection_reasons(tracked, positions)
    punts = _add_outcome(tracked[reason.isna()])
    rejected = tracked.assign(source="punt_tracking", game_id=None, reason=reason).dropna(subset="reason")
    return AssetOutput(
        {"punts": punts, "punt_positions": positions.merge(punts[PUNT_KEY]), "rejected_plays": rejected},
        check_results=[_check_usable_fraction(season, punts, rejected), _check_result_coverage(season, plays, punts)],
        metadata={"largest weight": round(float(punts.weight.max()), 2)} if len(punts) else {},
    )


def _add_flight(plays: pd.DataFrame, ball: pd.DataFrame) -> pd.DataFrame:
    punts = plays.merge(ball[PUNT_KEY].drop_duplicates())
    snap, kick, arrival, stop = (
        punts[PUNT_KEY].merge(ball[ball.moment == moment].drop_duplicates(PUNT_KEY), how="left")
        for moment in ("snap", "kick", "arrival", "stop")
    )
    return punts.assign(
        snap_error=(snap.to_goal - punts.yardline_100).abs(),
        snap_across=snap.across,
        hash=classify_hash(snap.across),
        distance=punts.yardline_100 - arrival.to_goal,
        across=arrival.across,
        hang_time=punts.hang_time.fillna((arrival.frame - kick.frame) / FRAMES_PER_SECOND),
        roll_across=stop.across.clip(-MIDDLE, MIDDLE) - arrival.across,
    )


def _find_rejection_reasons(punts: pd.DataFrame, positions: pd.DataFrame) -> pd.Series:
    """Return the first reason that each punt is unusable, or null."""
    players = positions.groupby(PUNT_KEY).size().reindex(pd.MultiIndex.from_frame(punts[PUNT_KEY]))
    is_possible = punts.distance.between(1, 90) & punts.across.between(-50, 50) & punts.hang_time.between(1, 7)
    conditions = {
        "a fake or a broken play": punts.result == FAKE,
        "blocked": punts.result == BLOCKED,
        "its result is missing": ~punts.result.isin(KICKED_RESULTS),
        "the ball is not tracked at its arrival": punts[["distance", "across", "hang_time"]].isna().any(axis=1),
        "the ball is not snapped at the listed yard line": ~(
            (punts.snap_error <= _SNAP_TOLERANCE)
            & (punts.snap_across.abs() < MIDDLE)
            & punts.yardline_100.between(1, 99)
        ),
        "its flight is impossible": ~is_possible,
        "its official length is missing": punts.kick_length.isna() & (punts.result != "Touchback"),
        "eleven a side, with the punter, are not tracked at the snap and the arrival": players.to_numpy()
        != PLAYER_COUNT,
    }
    failures = pd.DataFrame(conditions, index=punts.index)
    return failures.idxmax(axis=1).where(failures.any(axis=1))


def _add_outcome(punts: pd.DataFrame) -> pd.DataFrame:
    to_goal = punts.yardline_100 - punts.distance
    is_out = punts.across.abs() >= MIDDLE
    crossing = punts.yardline_100 - compute_sideline_crossing(punts.snap_across, punts.distance, punts.across)
    untouched = np.select([is_out & (crossing > 0), to_goal <= 0], ["out_of_bounds", "end_zone"], "lands")
    outcome = punts.result.map(_FIELDED_OUTCOMES).fillna(pd.Series(untouched, index=punts.index))

    # The official length is only ever a target: on a punt that lands, it includes the roll.
    is_touchback = punts.result == "Touchback"
    stop = (punts.yardline_100 - punts.kick_length).mask(is_touchback, 0)
    end = stop + punts.return_yards.fillna(0).where(outcome == "return", 0)
    lands = outcome == "lands"
    return punts.assign(
        outcome=outcome,
        roll=(to_goal - stop).where(lands),
        roll_across=punts.roll_across.where(lands),
        is_roll_censored=((punts.result != "Downed") | (stop <= SAVE_ZONE_YARDS)).astype("boolean").where(lands),
        end_to_goal=end.mask(end <= 0, TOUCHBACK_YARD_LINE).clip(upper=100),
        is_muff_lost=(outcome == "muff") & punts.is_turned_over,
    )


def _check_usable_fraction(season: int, punts: pd.DataFrame, rejected: pd.DataFrame) -> CheckResult:
    unusable = rejected[~rejected.result.isin([FAKE, BLOCKED])]
    kicked_count = len(punts) + len(unusable)
    if len(unusable) <= _MAX_UNUSABLE_FRACTION * kicked_count:
        return CheckResult(USABLE_CHECK, True)
    example = unusable[unusable.reason == unusable.reason.mode()[0]].iloc[0]
    message = (
        f"{len(unusable)} of the {kicked_count} tracked punts of {season} cannot be used, most often because "
        f"{example.reason} (game {example.old_game_id}, play {example.play_id}). "
        "Check that FOOTY_PUNT_TRACKING holds the Big Data Bowl 2022 files as they were published."
    )
    return CheckResult(USABLE_CHECK, False, message, blocking=True)


def _check_result_coverage(season: int, plays: pd.DataFrame, punts: pd.DataFrame) -> CheckResult:
    missing_results = [
        result for result in KICKED_RESULTS if (plays.result == result).any() and result not in set(punts.result)
    ]
    message = (
        f"No usable punt of {season} ended in: {', '.join(missing_results)}. Weights cannot replace a result that is "
        "never tracked, so the aims will understate it. Use the whole tracking file."
    )
    return CheckResult(COVERAGE_CHECK, not missing_results, message if missing_results else "")
