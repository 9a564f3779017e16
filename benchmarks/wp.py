"""The win probability model compared with nflfastR's, on nflverse_history.

`python -m benchmarks.wp DATA` prints the figures that docs/win-probability.md quotes.
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost as xgb

from benchmarks.timing import Result, measure_median_seconds, measure_seconds
from benchmarks.wp_monotonicity import measure_violations, sample_states
from footy_assets.wp.calibration import get_game_seconds
from footy_assets.wp.evaluate import compute_binary_log_losses, predict_variants, select_periods
from footy_assets.wp.fit import fit_wp_model
from footy_assets.wp.model import WpModel
from footy_assets.wp.play_probabilities import compute_play_win_probabilities
from footy_assets.wp.plays import PLAY_COLUMNS, PLAY_KEY, select_live_plays
from footy_assets.wp.states import FIRST_HALF, GameStates, Phase, build_states
from footy_assets.wp.train import train_model

ALL_SEASONS, FIVE_SEASONS, TEST_SEASONS = range(1999, 2021), range(2016, 2021), range(2021, 2025)
PEER_COLUMNS = {"with_spread": "vegas_wp", "without_spread": "wp"}
RESAMPLE_COUNT = 2000


def run(data: Path) -> Iterator[Result]:
    plays, games = load_plays(data, FIVE_SEASONS), load_games(data)
    yield Result(
        "Train and score win probability on five seasons", measure_seconds(lambda: fit_wp_model(plays, games)), goal=30
    )
    live_plays = select_live_plays(plays, games)
    model = train_model(live_plays)
    snaps = build_states(live_plays[live_plays.phase == Phase.SNAP], model.latest_season)
    booster = xgb.Booster({"nthread": 1}, model_file=data / "nflfastr_models" / "wp_model_spread.ubj")
    inputs = build_nflfastr_inputs(snaps)
    yield Result(
        "Predict win probability for five seasons",
        measure_median_seconds(lambda: model.predict_wp(snaps)),
        "nflfastR's model",
        measure_median_seconds(lambda: booster.predict(xgb.DMatrix(inputs), validate_features=False), repeats=1),
        goal=3,
    )


def load_plays(data: Path, seasons: Iterable[int]) -> pd.DataFrame:
    """Return the plays of `seasons` as published, with nflverse's own win probabilities."""
    columns = [*(name for name in PLAY_COLUMNS if name != "play_order"), *PEER_COLUMNS.values()]
    paths = [data / "nflverse_history" / "pbp" / f"play_by_play_{season}.parquet" for season in seasons]
    plays = pd.concat((pd.read_parquet(path, columns=columns) for path in paths), ignore_index=True)
    return plays.assign(play_order=plays.groupby("game_id").cumcount() + 1, posteam=plays.posteam.replace("", None))


def load_games(data: Path) -> pd.DataFrame:
    return pd.read_parquet(data / "nflverse_history" / "schedules" / "games.parquet")


def build_nflfastr_inputs(snaps: GameStates) -> np.ndarray:
    game_seconds = get_game_seconds(snaps)
    decay = np.exp(-4 * (1 - game_seconds / 3600))
    receives_kickoff = (snaps.receives_kickoff == 1) & (snaps.half == FIRST_HALF)
    context = [receives_kickoff, snaps.spread * decay, snaps.home == 1, snaps.seconds, game_seconds, snaps.lead / decay]
    situation = [snaps.lead, snaps.down, snaps.ydstogo, snaps.yardline_100, snaps.timeouts, snaps.opp_timeouts]
    return np.column_stack([*context, *situation]).astype(np.float32)


def compare_log_losses(model: WpModel, snaps: pd.DataFrame) -> pd.DataFrame:
    """Return our log loss and nflverse's, and their difference with a 90% interval from a bootstrap of games."""
    periods, outcomes = select_periods(snaps), snaps.outcome.to_numpy()
    subsets = {"regulation": ~periods["overtime"], **{name: periods[name] for name in ("last two minutes", "overtime")}}
    rows = {}
    for variant, wp in predict_variants(model, snaps).items():
        ours = compute_binary_log_losses(outcomes, wp)
        peer = compute_binary_log_losses(outcomes, snaps[PEER_COLUMNS[variant]].to_numpy(float))
        for name, mask in subsets.items():
            game = snaps.game_id[mask].factorize()[0]
            draws = np.random.default_rng(0).integers(game.max() + 1, size=(RESAMPLE_COUNT, game.max() + 1))
            differences = np.bincount(game, (ours - peer)[mask])[draws].sum(1) / np.bincount(game)[draws].sum(1)
            means = [values[mask].mean() for values in (ours, peer, ours - peer)]
            rows[variant, name] = (mask.sum(), *means, *np.quantile(differences, [0.05, 0.95]))
    return pd.DataFrame(rows, ["snaps", "footy", "nflverse", "difference", "low", "high"]).T


def print_swings(model: WpModel, plays: pd.DataFrame, games: pd.DataFrame) -> None:
    """Print the largest WPA of a routine punt, and the largest error of a game's summed WPA."""
    table = compute_play_win_probabilities(plays, games, model).tables["play_win_probabilities"]
    plays = plays.merge(table.drop(columns=["season", "play_id"]), on=PLAY_KEY)
    punts = plays[plays.play_type.eq("punt") & plays.desc.str.contains("fair catch|Touchback", na=False)]
    for name, subset in {"overtime": punts[punts.game_half == "Overtime"], "any period": punts}.items():
        largest = subset.loc[subset.own_wpa.abs().idxmax()]
        print(f"Fair catch or touchback, {name}, of {len(subset)}: {largest.own_wpa:+.3f} in {largest.game_id}")
    totals = (plays.own_wpa * plays.posteam_type.map({"home": 1, "away": -1})).groupby(plays.game_id).sum()
    results = (1 + np.sign(games.set_index("game_id").result[totals.index])) / 2
    errors = totals - (results - plays.groupby("game_id").own_home_wp.first())
    print(f"Largest error of a game's summed WPA, of {len(errors)}: {errors.abs().max():.1e}")


def main(data: Path) -> None:
    games, test_plays = load_games(data), load_plays(data, TEST_SEASONS)
    test_snaps = select_live_plays(test_plays, games).query(f"phase == {Phase.SNAP:d}")
    train_plays = select_live_plays(load_plays(data, ALL_SEASONS), games)
    for seasons in (FIVE_SEASONS, ALL_SEASONS):
        model = train_model(train_plays[train_plays.season.isin(seasons)])
        print(f"Trained on {seasons[0]} to {seasons[-1]}")
        print(compare_log_losses(model, test_snaps).round(4).to_string())
    print_swings(model, test_plays, games)
    for name, snaps in {"all snaps": test_snaps, "overtime": test_snaps[test_snaps.game_half == "Overtime"]}.items():
        predicted = model.predict_tie_probability(build_states(snaps, model.latest_season)).mean()
        print(f"Ties, {name}: predicted {predicted:.4f}, observed {(snaps.outcome == 0.5).mean():.4f}")
    print("Largest fall along a line:", measure_violations(model.predict_wp, sample_states(5000)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
