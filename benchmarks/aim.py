"""The aim surface by convolution, beside the paper's 1,000 draws for each aim.

`python -m benchmarks.aim HOME` prints the agreement and the findings that docs/punting.md quotes.
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.processes import FOOTY, build_environment, time_command
from benchmarks.timing import Result, measure_median_seconds, measure_seconds
from footy_assets.api.aim import load_aim_model
from footy_assets.punting.aim_model import AimModel
from footy_assets.punting.aiming import Punter, PuntSituation
from footy_assets.punting.bounce import BounceModel
from footy_assets.punting.execution import CELL_ACROSS, CELL_DISTANCE
from footy_assets.punting.landings import HANG_TIME_KNOTS, compute_interpolation_weights
from footy_assets.storage.home import Home

AimGrid = tuple[np.ndarray, np.ndarray, np.ndarray]  # distances, lateral offsets, hang times
AIMS = (np.linspace(20, 54.5, 70), np.linspace(-25.5, 25.5, 52), np.linspace(3.4, 5.2, 10))  # 36,400
DRAW_COUNT = 1000
PAPER_COVARIANCE = np.diag([5.0, 7.9, 0.28]) ** 2
_HANG_CELLS = np.arange(HANG_TIME_KNOTS[0], HANG_TIME_KNOTS[-1] + 0.01, 0.02)
_FINDINGS = ((40, 0, None), (40, 1, None), (40, 0.1, None), (80, 1, None), (80, 1, 4), (80, 1, 5))  # line, ε, hang


def run(data: Path) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as home:
        variables = build_environment(home=home, nflverse=data / "nflverse", punt_tracking=data / "bdb2022")
        yield time_command("footy backfill 2020, with punt tracking", [*FOOTY, "backfill", 2020], variables, goal=240)
        yield compare_with_sampling(load_aim_model(Home.open(home).store))


def compare_with_sampling(model: AimModel) -> Result:
    """Time both methods on one lookup table of `model`. Raises if they disagree by more than the sampling error.

    The paper has one Σ0, so every effort gets the full swing's. The convolution still computes the whole mixture.
    """
    situation = _set_covariance(model, model.execution.covariances[-1]).create_situation(60, "left")
    z_scores = compute_z_scores(situation, AIMS)
    if not z_scores.std() < 1.1:
        raise AssertionError(f"Convolution and sampling differ by {z_scores.std():.2f} standard errors.")
    print(f"{np.mean(abs(z_scores) < 2):.1%} of aims are within two standard errors", file=sys.stderr)
    return Result(
        "Expected EPA of 36,400 aims",
        measure_median_seconds(lambda: compute_surface(situation, AIMS)),
        "1,000 draws for each",
        measure_seconds(lambda: sample_surface(situation, AIMS)),
        goal=50,
    )


def compute_surface(situation: PuntSituation, aims: AimGrid) -> np.ndarray:
    """Return a league-average punter's expected EPA for each of `aims`, by convolution."""
    punter = Punter(situation.execution.leg, situation.execution.hang_time)
    return situation.compute_expectations(["epa"], punter, *aims)["epa"]


def sample_surface(situation: PuntSituation, aims: AimGrid) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean EPA of random full swings at each of `aims`, and its standard error: the paper's method."""
    table = (situation.cells["epa"] @ compute_interpolation_weights(_HANG_CELLS, HANG_TIME_KNOTS).T).astype(np.float32)
    axes = (CELL_DISTANCE, CELL_ACROSS, _HANG_CELLS)
    step = np.array([axis[1] - axis[0] for axis in axes])
    centers = (np.stack(np.meshgrid(*aims, indexing="ij")).reshape(3, -1).T - [axis[0] for axis in axes]) / step + 0.5
    cholesky = (np.linalg.cholesky(situation.execution.covariances[-1]) / step[:, None]).astype(np.float32)
    generator, means, sds = np.random.default_rng(0), [], []
    for block in np.array_split(centers.astype(np.float32), max(len(centers) // 50, 1)):  # sized for the CPU cache
        errors = cholesky @ generator.standard_normal((3, len(block) * DRAW_COUNT), dtype=np.float32)
        cells = (errors.reshape(3, -1, DRAW_COUNT) + block.T[:, :, None]).astype(np.intp)
        values = table.take(np.ravel_multi_index(tuple(cells), table.shape, mode="clip"))
        means.append(values.mean(axis=1))
        sds.append(values.std(axis=1))
    shape = [len(axis) for axis in aims]
    return np.concatenate(means).reshape(shape), np.concatenate(sds).reshape(shape) / DRAW_COUNT**0.5


def compute_z_scores(situation: PuntSituation, aims: AimGrid) -> np.ndarray:
    """Return the sampled less the convolved EPA of `aims` in standard errors: standard normal, if the two agree."""
    means, standard_errors = sample_surface(situation, aims)
    return (means - compute_surface(situation, aims)) / standard_errors


def _set_covariance(model: AimModel, covariance: np.ndarray) -> AimModel:
    return replace(model, execution=replace(model.execution, covariances=np.stack([covariance] * 3)))


def main(home: Path) -> None:
    store = Home.open(home).store
    model = load_aim_model(store)
    print(compare_with_sampling(model))
    for yardline, epsilon, hang_time in _FINDINGS:
        situation = model.create_situation(yardline, "middle")
        print(yardline, epsilon, situation.find_best_aim(model.create_league_punter(epsilon), hang_time))

    with_paper_covariance = _set_covariance(model, PAPER_COVARIANCE)
    # The paper also values a roll at its mean, and has neither saves nor muffs.
    paper_table = replace(model.table, bounce=BounceModel(1e-3, 1e-3, 0), muffs_per_catch=0)
    variants = {
        "footy": model,
        "with the paper's Σ0": with_paper_covariance,
        "and its rolls": replace(with_paper_covariance, table=paper_table),
    }
    targets, middle = np.arange(6, 14), np.zeros(1)
    print("From opp 40, down the middle, at the", targets)
    for name, variant in variants.items():
        aims = (40.0 - targets, middle, np.array([model.execution.hang_time]))
        print(name, compute_surface(variant.create_situation(40, "middle"), aims).ravel().round(3))
    real = store.read_table("punts").query("35 <= yardline_100 <= 45")
    print(len(real), "real punts landed on average at", np.average(real.yardline_100 - real.distance, 0, real.weight))
    aims = (np.array([model.execution.leg]), middle, np.array([4.0, 5.0]))
    print("From own 20, down the middle, at 4 and 5 s", compute_surface(model.create_situation(80, "middle"), aims))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
