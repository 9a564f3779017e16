"""Fourth-down advice compared with nfl4th's results, and with the cost of its win probability model.

`python -m benchmarks.decisions DATA` prints the held-out figures that docs/decisions.md quotes.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost as xgb

from benchmarks.timing import Result, measure_median_seconds, measure_seconds
from footy_assets.decisions import grading
from footy_assets.decisions.attempts import FIELD_GOAL, GO, KICK, PUNT, label_attempts
from footy_assets.decisions.evaluate import score_outcome_model
from footy_assets.decisions.fit import fit_decision_model
from footy_assets.decisions.fourth_down import evaluate_fourth_down_states
from footy_assets.decisions.grid import CLOCK_POINTS, compute_fourth_down_grid
from footy_assets.decisions.models import DecisionModels
from footy_assets.decisions.train import train_outcome_model
from footy_assets.decisions.two_point import evaluate_two_point_states
from footy_assets.kicking import training as kicking
from footy_assets.wp.calibration import REFIT_COUNT, get_game_seconds
from footy_assets.wp.plays import select_live_plays
from footy_assets.wp.states import Phase, build_states
from footy_assets.wp.train import train_model

NFL4TH_STATES_PER_DECISION = 150
NFL4TH_CLEAR_BOOST = 2  # percentage points
LAST_TRAINING_SEASON, LAST_SEASON = 2020, 2024
WP_COLUMNS = {GO: "go_wp", FIELD_GOAL: "fg_wp", PUNT: "punt_wp", KICK: "kick_wp"}


def run(data: Path) -> Iterator[Result]:
    plays, games = load_plays(data, range(2019, LAST_SEASON + 1))
    yield Result(
        "Train the decision model on six seasons", measure_seconds(lambda: fit_decision_model(plays, games)), goal=60
    )
    models, season = train_models(plays, games), plays[plays.season == LAST_SEASON]
    fourth_downs = grading.select_fourth_downs(grading.prepare_decisions(season, games))
    booster = xgb.Booster(model_file=data / "nflfastr_models" / "wp_model_spread.ubj")
    inputs = build_nflfastr_inputs(fourth_downs)
    yield Result(
        "Value a season's fourth downs, without refits",
        measure_median_seconds(lambda: evaluate_fourth_down_states(fourth_downs, replace(models, uses_refits=False))),
        "nflfastR's booster",
        measure_median_seconds(lambda: booster.inplace_predict(inputs, validate_features=False), repeats=3),
        goal=3,
    )
    yield Result(
        "Grade a season's fourth downs, with refits",
        measure_median_seconds(lambda: grading.grade_fourth_downs(season, games, models), repeats=3),
    )
    yield Result(
        "Compute the report's fourth-down grid",
        measure_seconds(lambda: [len(compute_fourth_down_grid(models, point)) for point in CLOCK_POINTS]),
    )


def load_plays(data: Path, seasons: Sequence[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the plays of `seasons` and the schedule, from nflverse's files under `data`."""
    source, frames = data / "nflverse_history", []
    columns = sorted({*grading.PLAY_COLUMNS, *kicking.PLAY_COLUMNS} - {"play_order"})
    for season in seasons:
        plays = pd.read_parquet(source / "pbp" / f"play_by_play_{season}.parquet", columns=columns)
        posteam = plays.posteam.mask(plays.posteam == "")
        frames.append(plays.assign(play_order=plays.groupby("game_id").cumcount() + 1, posteam=posteam))
    return pd.concat(frames, ignore_index=True), pd.read_parquet(source / "schedules" / "games.parquet")


def train_models(plays: pd.DataFrame, games: pd.DataFrame) -> DecisionModels:
    """Return the three models, fitted to `plays`."""
    live = select_live_plays(plays, games)
    outcomes = train_outcome_model(label_attempts(live), REFIT_COUNT)
    return DecisionModels(train_model(live), kicking.fit_field_goal_model(plays), outcomes)


def build_nflfastr_inputs(fourth_downs: pd.DataFrame) -> np.ndarray:
    """Return the booster's inputs for 150 first downs after each of `fourth_downs`, at varied yard lines."""
    states = build_states(fourth_downs, LAST_SEASON)[:, None]
    game_seconds = get_game_seconds(states)
    decay = np.exp(-4 * (1 - game_seconds / 3600))
    columns = np.broadcast_arrays(
        *(states.receives_kickoff > 0, states.spread * decay, states.home > 0, states.seconds, game_seconds),
        *(states.lead / decay, states.lead, 1, 10, np.linspace(10, 99, NFL4TH_STATES_PER_DECISION)),
        *(states.timeouts, states.opp_timeouts),
    )
    return np.stack(columns, axis=-1, dtype=np.float32).reshape(-1, len(columns))


def print_next_snap_calibration(graded: pd.DataFrame, live: pd.DataFrame, models: DecisionModels) -> None:
    """Print each chosen option's mean predicted win probability less the model's own at the next play."""
    wp = pd.Series(models.wp.predict_wp(build_states(live, LAST_SEASON)), live.index)
    following = live.assign(wp=wp).groupby("game_id")[["wp", "posteam"]].shift(-1)
    next_wp = following.wp.where(following.posteam == live.posteam, 1 - following.wp).fillna(live.outcome)
    for (phase, decision), rows in graded.groupby(["phase", "decision"]):
        errors = (rows[WP_COLUMNS[decision]] - next_wp[rows.index]).dropna()
        print(f"{Phase(phase).name:<5}{decision:<11} n={len(errors):<6} {errors.mean():+.4f} ± {errors.sem():.4f}")


def print_nfl4th_agreement(fourth_downs: pd.DataFrame, data: Path) -> None:
    """Print the agreement on going or kicking where nfl4th's call is clear, and the 30 largest disagreements."""
    peer = pd.read_parquet(data / "peers" / "nfl4th_2014_2023.parquet").astype({"play_id": float})
    rows = fourth_downs.merge(peer.dropna(subset="go_boost"), on=["game_id", "play_id"], suffixes=("", "_nfl4th"))
    print(f"Go on {(rows.go_boost > 0).mean():.1%} of {len(rows)}; nfl4th {(rows.go_boost_nfl4th > 0).mean():.1%}")
    rows = rows[rows.go_boost_nfl4th.abs() > NFL4TH_CLEAR_BOOST]
    differs = (rows.go_boost > 0) != (rows.go_boost_nfl4th > 0)
    print(f"Agreement {1 - differs.mean():.1%} of {len(rows)}; {(differs & ~rows.is_toss_up).sum()} confident others")
    largest = rows.loc[(rows.go_boost - rows.go_boost_nfl4th)[differs].abs().nlargest(30).index]
    headers = {
        **{"game_id": "game", "qtr": "qtr", "half_seconds_remaining": "seconds", "score_differential": "lead"},
        **{"posteam_timeouts_remaining": "own", "defteam_timeouts_remaining": "opp", "posteam_spread": "spread"},
        **{"ydstogo": "to_go", "yardline_100": "yardline", "first_down_prob": "convert", "fg_make_prob": "make"},
        **{name + suffix: name + suffix for suffix in ("", "_nfl4th") for name in ("go_wp", "fg_wp", "punt_wp")},
    }
    print(largest[list(headers)].rename(columns=headers).round(2).to_string(index=False))


def main(data: Path) -> None:
    plays, games = load_plays(data, range(1999, LAST_SEASON + 1))
    scores = score_outcome_model(label_attempts(select_live_plays(plays, games)))
    print(pd.DataFrame(scores).drop(columns=["baseline", "better"]).round(4).to_string(index=False))

    is_training = plays.season <= LAST_TRAINING_SEASON
    models, held_out = train_models(plays[is_training], games), plays[~is_training]
    decisions = grading.prepare_decisions(held_out, games)
    fourth_downs, tries = grading.select_fourth_downs(decisions), decisions[decisions.phase == Phase.TRY]
    fourth_downs = fourth_downs.assign(**evaluate_fourth_down_states(fourth_downs, models, fourth_downs.decision))
    tries = tries.assign(**evaluate_two_point_states(tries, models, tries.decision))
    live = select_live_plays(held_out, games).reset_index(drop=True)
    print_next_snap_calibration(pd.concat([fourth_downs, tries]), live, models)
    for name, rows in (("Fourth downs", fourth_downs), ("Tries", tries)):
        grades = rows.grade.value_counts(normalize=True).round(3).to_dict()
        print(f"{name}: {len(rows)}, toss-ups {rows.is_toss_up.mean():.1%}, grades {grades}")
    print_nfl4th_agreement(fourth_downs, data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
