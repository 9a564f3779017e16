"""The fitted field goal model, which predicts with NumPy alone."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from footy_assets.errors import NotBuiltError
from footy_assets.kicking.conditions import (
    FEATURE_NAMES,
    Features,
    build_features,
    fill_missing,
    get_extra_point_distance,
)
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

MODEL_FILE = "model.npz"
RANGE_LIMIT_PENALTY = 2.0  # log odds per unit of `Features.range_limit`; an assumption, not an estimate
_RANGE_LIMIT_LOG_SD = 0.5  # of that penalty, over parameter draws
_MISSING_IDS = ("", "None", "nan", "<NA>")  # the text of each kind of missing value
_LAYOUT_VERSION = 1


@dataclass(frozen=True)
class FieldGoalModel:
    """The probability that a place kick is good. A blocked kick is a miss.

    log odds = level[season] + β · linear features − falloff[season] × long_range − 2 × range_limit + kicker[season]

    The log odds never increase with distance. A kicker's effect in a season comes from earlier seasons only.
    """

    seasons: tuple[int, ...]  # the training seasons
    coefficients: np.ndarray  # β, then `level` and then `falloff` for each season from the first to the last + 1
    coefficient_root: np.ndarray  # R, where RR' is the posterior covariance of `coefficients`
    kicker_ids: np.ndarray  # sorted
    kicker_means: np.ndarray  # preseason effects against the average kicker, by kicker and season; the last row is
    kicker_sds: np.ndarray  # that of a kicker with no earlier attempts

    @property
    def latest_season(self) -> int:
        """The season after the last training season. Any later one is predicted as this one."""
        return max(self.seasons) + 1

    def predict(
        self,
        kick_distance: ArrayLike,
        season: ArrayLike | None = None,
        roof: ArrayLike | None = None,
        wind: ArrayLike | None = None,
        temp: ArrayLike | None = None,
        altitude: ArrayLike | None = None,
        kicker_player_id: ArrayLike | None = None,
        extra_point: ArrayLike = False,
    ) -> np.ndarray:
        """Return the probability of each kick. Arguments broadcast together; None or NaN selects the default.

        Args:
            kick_distance: Yards, which is `yardline_100` + `SNAP_TO_KICK_YARDS`. NaN gives NaN.
            season: The default is `latest_season`.
            roof: nflverse's "outdoors", "open", "dome" or "closed". The default is outdoors.
            wind: Miles an hour, ignored indoors. The default is 8.
            temp: Degrees Fahrenheit, ignored indoors. The default is 60.
            altitude: Feet. The default is sea level.
            kicker_player_id: A GSIS id. The default is the average kicker. An unseen id is a newcomer.
            extra_point: Whether the kick is a try.
        """
        features = build_features(kick_distance, roof, wind, temp, altitude, extra_point)
        return compute_probabilities(self.compute_log_odds(features, season, kicker_player_id))

    def predict_extra_point(self, season: ArrayLike | None = None, **conditions: Any) -> np.ndarray:
        """Return the probability of an extra point from `season`'s distance. `conditions` are those of `predict`."""
        distance = get_extra_point_distance(fill_missing(season, self.latest_season))
        return self.predict(distance, season, extra_point=True, **conditions)

    def predict_draws(
        self,
        kick_distance: ArrayLike,
        draw_count: int = 50,
        seed: int = 0,
        season: ArrayLike | None = None,
        kicker_player_id: ArrayLike | None = None,
        **conditions: Any,
    ) -> np.ndarray:
        """Return `predict` under each of `draw_count` posterior draws of the parameters, along a new first axis.

        The draws depend only on `seed` and `draw_count`, so they are consistent between calls.
        """
        features = build_features(kick_distance, **conditions)
        season_indices, kicker_indices = self._get_season_indices(season), self._get_kicker_indices(kicker_player_id)
        is_named = _is_named(kicker_player_id)
        means, sds = (
            table[kicker_indices, season_indices] * is_named for table in (self.kicker_means, self.kicker_sds)
        )
        generator, draws = np.random.default_rng(seed), []
        for _ in range(draw_count):
            errors = self.coefficient_root @ generator.standard_normal(self.coefficient_root.shape[1])
            penalty = RANGE_LIMIT_PENALTY * generator.lognormal(sigma=_RANGE_LIMIT_LOG_SD)
            kicker_effects = means + sds * generator.standard_normal(len(self.kicker_sds))[kicker_indices]
            log_odds = _combine_features(features, season_indices, self.coefficients + errors, penalty)
            draws.append(compute_probabilities(log_odds + kicker_effects))
        return np.array(draws)

    def compute_log_odds(
        self, features: Features, season: ArrayLike | None, kicker_player_id: ArrayLike | None = None
    ) -> np.ndarray:
        """Return the log odds of kicks with `features`. The other arguments are those of `predict`."""
        season_indices, kicker_indices = self._get_season_indices(season), self._get_kicker_indices(kicker_player_id)
        log_odds = _combine_features(features, season_indices, self.coefficients, RANGE_LIMIT_PENALTY)
        return log_odds + self.kicker_means[kicker_indices, season_indices] * _is_named(kicker_player_id)

    def get_kicker_priors(self, kicker_player_id: ArrayLike, season: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the mean and SD of each kicker's effect before `season`, in log odds. An unseen id is a newcomer."""
        indices = self._get_kicker_indices(kicker_player_id), self._get_season_indices(season)
        return self.kicker_means[indices], self.kicker_sds[indices]

    def to_bytes(self) -> bytes:
        """Return the content of `MODEL_FILE`."""
        return serialize_arrays({"layout_version": _LAYOUT_VERSION, **vars(self)})

    @classmethod
    def from_bytes(cls, content: bytes | None) -> "FieldGoalModel":
        """Return the model that `to_bytes` wrote. Raises NotBuiltError if `content` is None or has another layout."""
        if content is None:
            raise NotBuiltError(
                "There is no field goal model yet, because it needs a completed season. "
                "Load one, as in `footy backfill 2020-2024`, or try `footy demo`."
            )
        arrays = deserialize_arrays(content)
        if arrays.pop("layout_version", None) != _LAYOUT_VERSION or set(arrays) != {item.name for item in fields(cls)}:
            raise NotBuiltError("The stored field goal model is from another version of footy. Run `footy rebuild`.")
        return cls(**arrays | {"seasons": tuple(arrays["seasons"].tolist())})

    def _get_season_indices(self, season: ArrayLike | None) -> np.ndarray:
        first, last = min(self.seasons), self.latest_season
        return np.clip(fill_missing(season, last), first, last).astype(int) - first

    def _get_kicker_indices(self, kicker_player_id: ArrayLike | None) -> np.ndarray:
        """Return each id's index in `kicker_ids`, or -1, which is the newcomer's row."""
        ids = np.asarray(kicker_player_id).astype(str)
        return np.where(np.isin(ids, self.kicker_ids), np.searchsorted(self.kicker_ids, ids), -1)


def compute_probabilities(log_odds: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + exp(−`log_odds`)) with at least one dimension, without overflow."""
    return np.atleast_1d(1 / (1 + np.exp(-np.maximum(log_odds, -500))))


def _is_named(kicker_player_id: ArrayLike | None) -> np.ndarray:
    return ~np.isin(np.asarray(kicker_player_id).astype(str), _MISSING_IDS)


def _combine_features(
    features: Features, season_indices: np.ndarray, coefficients: np.ndarray, range_limit_penalty: float
) -> np.ndarray:
    slopes, by_season = np.split(coefficients, [len(FEATURE_NAMES)])
    levels, falloffs = np.split(by_season, 2)
    # The two clips make the log odds non-increasing in distance, whatever the data or the draw.
    slopes = np.append(min(slopes[0], 0), slopes[1:])
    falloff = np.maximum(falloffs, 0)[season_indices] * features.long_range
    return levels[season_indices] + features.linear @ slopes - falloff - range_limit_penalty * features.range_limit
