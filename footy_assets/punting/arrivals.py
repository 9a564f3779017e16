"""Train the models of player positions at arrival, and compute their energy score on held-out games."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from footy_assets.asset_output import AssetOutput
from footy_assets.punting.autoencoder import COORDINATE_COUNT, LATENT_SIZE, Autoencoder, fit_autoencoders
from footy_assets.punting.batches import (
    FINAL_FIT,
    SPLIT,
    PuntBatch,
    get_positions,
    iter_training_masks,
    mirror_positions,
)
from footy_assets.punting.boosting import BoostedModel
from footy_assets.punting.formation import BLOCKERS, PLAYER_COUNT, RETURNER
from footy_assets.punting.linear_positions import LinearGaussian
from footy_assets.punting.outcomes import describe_insufficient_data, encode_outcomes
from footy_assets.punting.returner import ReturnerModel
from footy_assets.punting.stored import MODELS_FILE
from footy_assets.stats.scores import Score
from footy_assets.stats.serialization import serialize_arrays

_SCORING_DRAW_COUNT = 64
_PLOT_DRAW_COUNT = 4


@dataclass(frozen=True)
class ArrivalModel:
    """The joint model of all 22 arrival positions."""

    others: Autoencoder
    returner: ReturnerModel

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "ArrivalModel":
        """Return the model stored in `arrays`, one fit of the deserialized model file."""
        others, returner = arrays["others"], arrays["returner"]
        return cls(
            Autoencoder(others["warp_yards"], LinearGaussian(**others["linear"]), others["decoder"]),
            ReturnerModel(BoostedModel(**returner["bands"]), returner["gaps"]),
        )

    def draw(self, batch: PuntBatch, draw_count: int) -> np.ndarray:
        """Return positions (punt, 22, 2) for `batch`, in which each punt is repeated `draw_count` times in a row.

        Every punt gets the same variates (common random numbers).
        """
        noise, uniform = generate_variates(len(batch), draw_count)
        return np.concatenate([self.others.draw(batch, noise), self.returner.draw(batch, uniform)[:, None]], axis=1)


def generate_variates(row_count: int, draw_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `row_count` rows of antithetic normals and stratified uniforms, with a period of `draw_count` rows."""
    generator = np.random.default_rng(0)
    half = generator.standard_normal((draw_count // 2, LATENT_SIZE + COORDINATE_COUNT), dtype=np.float32)
    half /= np.sqrt((half**2).mean(axis=0))
    noise = np.stack([half, -half], axis=1).reshape(draw_count, -1)
    uniform = (np.arange(draw_count, dtype=np.float32) + 0.5) / draw_count
    order = generator.permutation(draw_count)
    return np.tile(noise[order], (row_count // draw_count, 1)), np.tile(uniform[order], row_count // draw_count)


def compute_energy_scores(samples: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """Return E|X − y| − E|X − X′| / 2 per punt, for independent `samples` (punt, draw, coordinate) and `actual` y."""
    to_actual = np.linalg.norm(samples - actual[:, None], axis=2).mean(axis=1)
    between_samples = np.linalg.norm(samples - np.roll(samples, 1, axis=1), axis=2).mean(axis=1)
    return to_actual - between_samples / 2


@threadpool_limits.wrap(1, "blas")  # a fixed summation order makes the fit independent of the core count
def train_arrival_models(punts: pd.DataFrame, positions: pd.DataFrame) -> AssetOutput:
    """Fit an `ArrivalModel` for each training mask to the tables `punts` and `positions` (`punt_positions`).

    Returns the model file, `model_scores` and `punt_draws`, or only a note if there are too few punts.
    """
    if note := describe_insufficient_data(punts):
        return AssetOutput(note=note)
    batch, arrivals = PuntBatch.from_tables(punts, positions), get_positions("arrival", punts, positions)
    weights, games = punts.weight.to_numpy(), punts.old_game_id.to_numpy()
    training_masks = dict(iter_training_masks(punts))
    # Augment the data with mirror images.
    augmented, others = (
        batch.append_mirror_images(),
        np.concatenate([arrivals, mirror_positions(arrivals)])[:, :RETURNER],
    )
    augmented_masks = {fit: np.tile(is_training, 2) for fit, is_training in training_masks.items()}
    autoencoders = fit_autoencoders(augmented, others, np.tile(weights, 2), np.tile(games, 2), augmented_masks)
    models = {}
    for fit, is_training in training_masks.items():
        in_field = is_training & (encode_outcomes(punts) >= 0)
        models[fit] = ArrivalModel(
            autoencoders[fit],
            ReturnerModel.fit(batch[in_field], arrivals[in_field], weights[in_field], games[in_field]),
        )

    energy = {"linear-Gaussian": np.zeros(len(punts)), "autoencoder": np.zeros(len(punts))}
    generator = np.random.default_rng(0)
    folds = {fit: np.flatnonzero(~is_training) for fit, is_training in training_masks.items() if fit != FINAL_FIT}
    for fit, rows in folds.items():
        repeated = batch[rows.repeat(_SCORING_DRAW_COUNT)]
        noise = generator.standard_normal((len(repeated), LATENT_SIZE + COORDINATE_COUNT), dtype=np.float32)
        baseline = LinearGaussian.fit(
            augmented[augmented_masks[fit]], others[augmented_masks[fit]], np.tile(weights[training_masks[fit]], 2)
        )
        for variant, draw in zip(energy, (baseline.draw, autoencoders[fit].draw), strict=True):
            samples = draw(repeated, noise).reshape(len(rows), _SCORING_DRAW_COUNT, -1)
            energy[variant][rows] = compute_energy_scores(samples, arrivals[rows, :RETURNER].reshape(len(rows), -1))
    scores = [
        Score(
            "punt_positions",
            variant,
            "energy_score",
            SPLIT,
            np.average(values, weights=weights),
            len(punts),
            baseline_name,
        )
        for (variant, values), baseline_name in zip(energy.items(), (None, "linear-Gaussian"), strict=True)
    ]

    fit, rows = next(iter(folds.items()))
    median_index = rows[np.abs(batch.distance[rows] - np.median(batch.distance)).argmin()]
    return AssetOutput(
        {
            "model_scores": pd.DataFrame(scores),
            "punt_draws": _build_scenes(
                models[fit], punts.iloc[median_index], batch[np.array([median_index])], arrivals[median_index]
            ),
        },
        {MODELS_FILE: serialize_arrays({fit: asdict(model) for fit, model in models.items()})},
        metadata={f"energy score, {score.variant}": round(score.value, 3) for score in scores},
    )


def _build_scenes(model: ArrivalModel, punt: pd.Series, kick: PuntBatch, arrival: np.ndarray) -> pd.DataFrame:
    """Return the rows of `punt_draws` for one punt: the paper's Figure 3."""
    samples = model.draw(kick[np.zeros(_PLOT_DRAW_COUNT, dtype=int)], _PLOT_DRAW_COUNT)
    scenes = {"snap": kick.formation[0], "real arrival": arrival}
    scenes |= {f"simulated arrival {number}": players for number, players in enumerate(samples, 1)}
    roles = np.repeat(["kicking", "receiving", "returner", "ball"], [BLOCKERS.start, RETURNER - BLOCKERS.start, 1, 1])
    frames = []
    for scene, players in scenes.items():
        downfield, across = np.vstack([players, [0, punt.snap_across] if scene == "snap" else kick.landing]).T
        columns = {
            "slot": range(PLAYER_COUNT + 1),
            "role": roles,
            "to_goal": punt.yardline_100 - downfield,
            "across": across,
        }
        frames.append(pd.DataFrame(columns).assign(scene=scene, old_game_id=punt.old_game_id, play_id=punt.play_id))
    return pd.concat(frames, ignore_index=True)
