"""End-to-end validation of the punting models: fitted to 2020's tracking, and scored on the punts of 2018 and 2019.

`python -m benchmarks.punt_validation DATA` prints the figures that docs/punting.md quotes. DATA holds `bdb2022/`,
`nflverse_history/` and `bdb2022_landings.parquet`, which has nearly every punt's formation and landing spot.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from footy_assets.field.geometry import MIDDLE, compute_lateral_offset, compute_yardline_100
from footy_assets.punting.aiming import Punter, PuntSituation
from footy_assets.punting.arrivals import train_arrival_models
from footy_assets.punting.batches import FINAL_FIT, PuntBatch, iter_training_masks
from footy_assets.punting.bounce import fit_bounce_model
from footy_assets.punting.condition_fitting import fit_weather_model
from footy_assets.punting.conditions import INDOOR_ROOFS
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.formation import order_by_role
from footy_assets.punting.landing_values import LandingEvaluator
from footy_assets.punting.landings import LandingTable
from footy_assets.punting.legs import fit_execution_model, infer_aims
from footy_assets.punting.outcomes import train_outcome_models
from footy_assets.punting.play_by_play import PLAY_COLUMNS, select_full_swings, select_punts
from footy_assets.punting.punts import build_punts
from footy_assets.punting.rules import MIN_FULL_SWING_YARDLINE, SNAP_ACROSS, classify_hash, compute_sideline_crossing
from footy_assets.punting.simulation import Simulator, load_simulators, simulate_punts
from footy_assets.punting.state_values import YARD_LINES, StateValues
from footy_assets.punting.stored import MODELS_FILE, TABLE_FILE
from footy_assets.sources.punt_tracking import ingest_punts, list_punt_files
from footy_assets.sources.tracking_files import TrackingSource
from footy_assets.stats.scores import compute_log_loss, compute_log_losses
from footy_assets.tables.punting import PUNT_KEY

TRAINING_SEASON, TEST_SEASONS = 2020, (2018, 2019)
RESULTS = {"touchback": "Touchback", "fair_catch": "Fair Catch", "return": "Return", "out_of_bounds": "Out of Bounds"}
_BAND_EDGES = (0, 50, 60, 70, 80, 99)  # yardline_100
_DIRECTION_EDGES = (-np.inf, -17, -9, 9, 17, np.inf)  # yards from the middle, positive toward the far sideline
_DIRECTION_LABELS = ("near, over 17", "near, 9 to 17", "middle", "far, 9 to 17", "far, over 17")
_DRAW_COUNT = 48
_WEATHER_SEASONS = (2015, 2016, 2017, 2020, 2021, 2022, 2023, 2024)
_ZERO_VALUES = StateValues(*np.zeros((3, len(YARD_LINES))), 0, 0)  # only probabilities are compared


@dataclass(frozen=True)
class FittedModels:
    """The models of TRAINING_SEASON. The dictionaries have an entry for each fold's fit, and for FINAL_FIT."""

    table: LandingTable
    simulators: dict[str, Simulator]
    training_punts: dict[str, pd.DataFrame]
    executions: dict[str, ExecutionModel]


def fit_models(plays: pd.DataFrame, moments: pd.DataFrame) -> FittedModels:
    """Return the models fitted to TRAINING_SEASON alone, from `punt_plays` and `punt_moments`."""
    plays = plays[plays.season == TRAINING_SEASON]
    tables = build_punts(TRAINING_SEASON, plays, moments).tables
    punts, positions = tables["punts"].sort_values(PUNT_KEY, ignore_index=True), tables["punt_positions"]
    files = [train(punts, positions).files[MODELS_FILE] for train in (train_outcome_models, train_arrival_models)]
    training_punts = {fit: punts[is_training] for fit, is_training in iter_training_masks(punts)}
    return FittedModels(
        LandingTable.from_bytes(simulate_punts(punts, positions, plays, *files).files[TABLE_FILE]),
        load_simulators(*files),
        training_punts,
        {fit: fit_execution_model(sample, plays) for fit, sample in training_punts.items()},
    )


def load_landings(path: Path, plays: pd.DataFrame, seasons: Sequence[int]) -> tuple[pd.DataFrame, PuntBatch]:
    """Return the kicked punts of `seasons` in the file at `path`, with the columns of `punts`, and as a batch."""
    rows = pd.read_parquet(path).rename(columns={"gameId": "old_game_id", "playId": "play_id"}).merge(plays)
    rows = rows[rows.season.isin(seasons)].assign(nfl_id=0, hang_time=lambda frame: frame.hangTime)
    punts = rows.assign(
        snap_across=compute_lateral_offset(rows.y_fb),
        distance=rows.yardline_100 - compute_yardline_100(rows.x_land),
        across=compute_lateral_offset(rows.y_land),
    ).dropna(subset="hang_time")
    labels = ["punt", *(f"p{index}" for index in range(10)), *(f"r{index}" for index in range(11))]
    players = pd.concat(
        punts[PUNT_KEY].assign(
            nfl_id=nfl_id,
            side=label[0],
            moment=moment,  # the file has no positions at arrival, and the batch reads none
            to_goal=compute_yardline_100(punts[f"x_{label}"]),
            across=compute_lateral_offset(punts[f"y_{label}"]),
        )
        for nfl_id, label in enumerate(labels)
        for moment in ("snap", "arrival")
    )
    punts = punts.assign(hash=classify_hash(punts.snap_across)).reset_index(drop=True)
    return punts, PuntBatch.from_tables(punts, order_by_role(players, punts))


def predict_forecasts(simulator: Simulator, batch: PuntBatch) -> np.ndarray:
    """Return the forecast of each punt in `batch`, from its real formation and landing."""
    chunks = np.array_split(np.arange(len(batch)), 1 + len(batch) // 500)
    return np.vstack([simulator.predict(batch[rows.repeat(_DRAW_COUNT)], _DRAW_COUNT) for rows in chunks])


def predict_from_landings(models: FittedModels, fit: str, punts: pd.DataFrame, forecasts: np.ndarray) -> pd.DataFrame:
    """Return the probability of each of RESULTS for each of `punts`, from its `forecasts` under `fit`."""
    bounce = fit_bounce_model(models.training_punts[fit], models.simulators[fit].outcomes["punt_roll"].scale)
    evaluator = LandingEvaluator(replace(models.table, bounce=bounce), _ZERO_VALUES)
    flights = punts[["yardline_100", "snap_across", "distance", "across"]].to_numpy(float).T
    return pd.DataFrame(evaluator.evaluate(*flights, forecasts)[1])[list(RESULTS)]


def predict_from_aims(models: FittedModels, punts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return, for each fit's execution model, the probability of each of RESULTS from the aim of each of `punts`.

    The aim is the training punts' mean flight for that yard line, hash and intended direction; the landing is not used.
    """
    evaluator = LandingEvaluator(models.table, _ZERO_VALUES)
    punts = punts.assign(snap_across=punts.hash.map(SNAP_ACROSS), intended=punts.intended.fillna("middle"))
    aims = {fit: infer_aims(train, punts) for fit, train in models.training_punts.items()}
    predictions = {fit: np.zeros((len(punts), len(RESULTS))) for fit in aims}
    for (yardline, hash_name), group in punts.groupby(["yardline_100", "hash"]):
        cells = PuntSituation(evaluator, models.executions[FINAL_FIT], yardline, hash_name).cells
        for fit, execution in models.executions.items():
            situation = PuntSituation(evaluator, execution, yardline, hash_name)
            vars(situation)["cells"] = cells  # fills the cached property, which does not depend on the execution model
            for rows in group.groupby("intended").groups.values():
                punter, aim = Punter(execution.leg, execution.hang_time), aims[fit][rows[0]][:, None]
                expectations = situation.compute_expectations(list(RESULTS), punter, *aim)
                predictions[fit][rows] = [probability.item() for probability in expectations.values()]
    return {fit: pd.DataFrame(values, columns=list(RESULTS)) for fit, values in predictions.items()}


def compare_rates(punts: pd.DataFrame, *stages: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Return real and predicted rates for each band and result, with the z-score of their difference.

    Each of `stages` holds one stage's predictions by fit, and the first one's FINAL_FIT is scored. The variance is
    binomial, plus each stage's training error by the delete-a-fold jackknife: (K − 1) / K · Σ (rate_k − mean)².
    """
    bands = pd.cut(punts.yardline_100, _BAND_EDGES)

    def compute_band_means(values: pd.DataFrame) -> pd.Series:
        return values.groupby(bands, observed=True).mean().stack()

    real = compute_band_means(pd.DataFrame({name: punts.result == result for name, result in RESULTS.items()}))
    predicted = compute_band_means(stages[0][FINAL_FIT])
    counts = bands.value_counts().reindex(real.index.get_level_values(0)).to_numpy()
    pooled = (real + predicted) / 2
    variance = pooled * (1 - pooled) / counts
    for stage in stages:
        folds = pd.DataFrame({fit: compute_band_means(values) for fit, values in stage.items() if fit != FINAL_FIT})
        variance += (folds.shape[1] - 1) * folds.var(axis=1, ddof=0)
    se = np.sqrt(variance)
    return pd.DataFrame({"n": counts, "real": real, "predicted": predicted, "se": se, "z": (predicted - real) / se})


def describe_log_loss(train: pd.DataFrame, punts: pd.DataFrame, forecasts: np.ndarray) -> str:
    """Return the log loss of `forecasts` on the `punts` that landed in the field, beside the base rates of `train`."""
    is_scored = (punts.Type.notna() & (punts.result != "Muffed")).to_numpy()
    classes = punts.result.map({"Fair Catch": 0, "Return": 1}).fillna(2).to_numpy(int)[is_scored]
    losses = compute_log_losses(classes, forecasts[is_scored, :3])
    base_rates = train.groupby("outcome").weight.sum()[["fair_catch", "return", "lands"]].to_numpy()
    base_loss = compute_log_loss(classes, np.tile(base_rates / base_rates.sum(), (len(classes), 1)))
    se = losses.std() / len(losses) ** 0.5
    return f"Log loss from the snap on {len(losses)} punts: {losses.mean():.3f} ± {se:.3f}; base rate {base_loss:.3f}"


def compare_direction_costs(models: FittedModels, punts: pd.DataFrame) -> pd.DataFrame:
    """Return the real and simulated mean distance of full swings from a hash, by how far across they landed.

    Each simulated punt is aimed at the limit of the league's leg, in the real punt's intended direction. The file ends
    a flight at the sideline, so simulated flights end there too.
    """
    punts = _select_deep_punts(punts).query("hash != 'middle'").dropna(subset="intended")
    execution, snap = models.executions[FINAL_FIT], punts.snap_across.to_numpy()[:, None]
    aimed_across = infer_aims(models.training_punts[FINAL_FIT], punts)[:, [1]]
    errors = np.random.default_rng(0).multivariate_normal(np.zeros(3), execution.covariances[-1], (len(punts), 200))
    across = aimed_across + errors[..., 1]
    distance = execution.compute_max_distance(execution.leg, aimed_across - snap) + errors[..., 0]
    flights = {
        "real": (punts.distance.to_numpy()[:, None], punts.across.to_numpy()[:, None]),
        "simulated": (compute_sideline_crossing(snap, distance, across), across.clip(-MIDDLE, MIDDLE)),
    }
    means = {}
    for name, (distances, offsets) in flights.items():
        directions = pd.cut((-offsets * np.sign(snap)).ravel(), _DIRECTION_EDGES, labels=_DIRECTION_LABELS)
        means[name] = pd.Series(distances.ravel()).groupby(directions, observed=False).mean()
    return pd.DataFrame(means)


def load_plays(directory: Path, seasons: Sequence[int]) -> pd.DataFrame:
    """Return PLAY_COLUMNS and `old_game_id` of `seasons`, from nflverse's files in `directory`."""
    columns = ["old_game_id", *(name for name in PLAY_COLUMNS if name != "play_order")]
    files = [directory / "pbp" / f"play_by_play_{season}.parquet" for season in seasons]
    plays = pd.concat((pd.read_parquet(path, columns=columns) for path in files), ignore_index=True)
    return plays.assign(play_order=plays.index, old_game_id=plays.old_game_id.astype("int64"))


def compare_weather(models: FittedModels, directory: Path, punts: pd.DataFrame) -> pd.DataFrame:
    """Return the real and predicted mean and SD of the full swings in `punts`, by weather.

    The model is fitted to _WEATHER_SEASONS in `directory`. It predicts changes, which are added to the real moments of
    all the full swings.
    """
    training_punts = select_punts(load_plays(directory, _WEATHER_SEASONS))
    weather = fit_weather_model(select_full_swings(training_punts, models.executions[FINAL_FIT]))
    games = load_plays(directory, TEST_SEASONS).groupby("old_game_id")[["roof", "wind", "temp"]].first()
    swings = _select_deep_punts(punts).join(games, on="old_game_id")
    yards, variances = weather.predict(swings.roof.isin(INDOOR_ROOFS), swings.wind, swings.temp)
    rows = {}
    for condition in ("wind <= 5", "wind > 15", "temp <= 40", "60 < temp <= 80"):
        is_selected = swings.eval(condition).to_numpy()
        rows[condition] = {
            "n": is_selected.sum(),
            "real": swings.distance[is_selected].mean(),
            "predicted": swings.distance.mean() + yards[is_selected].mean(),
            "real SD": swings.distance[is_selected].std(),
            "predicted SD": np.sqrt(swings.distance.var() + variances[is_selected].mean()),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


def _select_deep_punts(punts: pd.DataFrame) -> pd.DataFrame:
    """Return the `punts` from behind the own 40, except those that the file wrongly lands behind the line."""
    return punts[(punts.yardline_100 >= MIN_FULL_SWING_YARDLINE) & (punts.distance > 0)]


def print_validation(models: FittedModels, punts: pd.DataFrame, batch: PuntBatch) -> None:
    forecasts = {fit: predict_forecasts(simulator, batch) for fit, simulator in models.simulators.items()}
    from_landings = {fit: predict_from_landings(models, fit, punts, values) for fit, values in forecasts.items()}
    comparisons = {
        "real formations and landings": compare_rates(punts, from_landings),
        "real aims": compare_rates(punts, predict_from_aims(models, punts), from_landings),
    }
    for title, rates in comparisons.items():
        print(f"From {title}: {(~(rates.z.abs() > 2)).sum()} of {len(rates)} cells are within two standard errors")
        print(rates.round(3).to_string(), end="\n\n")
    print(describe_log_loss(models.training_punts[FINAL_FIT], punts, forecasts[FINAL_FIT]), end="\n\n")
    print(compare_direction_costs(models, punts).round(1).to_string())


def main(data: Path) -> None:
    source = TrackingSource(data / "bdb2022", "DATA")
    tables = ingest_punts(TRAINING_SEASON, list_punt_files(source, TRAINING_SEASON)).tables
    plays = tables["punt_plays"]
    models = fit_models(plays, tables["punt_moments"])
    punts, batch = load_landings(data / "bdb2022_landings.parquet", plays, TEST_SEASONS)
    print_validation(models, punts, batch)
    print(compare_weather(models, data / "nflverse_history", punts).round(1).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
