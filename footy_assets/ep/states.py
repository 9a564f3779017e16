"""The columns of a game state, their defaults, and their encoding as model inputs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from footy_assets.field.rules import (
    TIMEOUTS_PER_HALF,
    OvertimeFormat,
    get_overtime_format,
    get_overtime_seconds,
    get_overtime_timeouts,
)

REQUIRED = ("down", "ydstogo", "yardline_100")
# In overtime, the clock and the timeouts default to those at its start, by the rules of the state's season.
DEFAULTS: dict[str, Any] = {
    "half_seconds_remaining": 900,
    "game_half": "Half1",
    "posteam_timeouts_remaining": TIMEOUTS_PER_HALF,
    "defteam_timeouts_remaining": TIMEOUTS_PER_HALF,
    "posteam_type": None,  # neither at home nor away
    "location": "Home",
    "roof": "outdoors",
    "season": None,  # the latest training season
    "season_type": "REG",
}
STATE_COLUMNS = (*REQUIRED, *DEFAULTS)
HALF_SECONDS = 1800
CURRENT_ERA_SEASONS = 4  # the latest training seasons, which all have age 0

ModelInputs = Mapping[str, np.ndarray]


def compute_season_age(season: np.ndarray, training_seasons: Sequence[int]) -> np.ndarray:
    """Return the years from `season` to the current era, with `season` clipped to the range of `training_seasons`."""
    era_start = max(training_seasons) - CURRENT_ERA_SEASONS + 1
    return np.maximum(era_start - np.maximum(season, min(training_seasons)), 0)


def build_model_inputs(states: pd.DataFrame, training_seasons: Sequence[int]) -> dict[str, np.ndarray]:
    """Return float32 arrays by input name, from nflverse's columns in `states`. Missing values take `DEFAULTS`.

    `training_seasons` sets the default season and `age`, which is in decades.
    """

    def get_numbers(name: str, default: Any = np.nan) -> np.ndarray:
        values = states[name].to_numpy(np.float32, na_value=np.nan) if name in states else np.full(len(states), np.nan)
        return np.where(np.isnan(values), default, values)

    def encode_categories(name: str, **codes: int) -> np.ndarray:
        """Return the code of each value in column `name`, and 0 for a value not in `codes`."""
        if name not in states:
            return np.zeros(len(states))
        indices, categories = pd.factorize(states[name])
        return np.array([*(codes.get(category, 0) for category in categories), 0])[indices]

    half = encode_categories("game_half", Half2=1, Overtime=2)
    is_overtime, is_playoff = half == 2, encode_categories("season_type", POST=1) == 1
    season = get_numbers("season", max(training_seasons))
    overtime_format = get_overtime_format(season, is_playoff)
    default_seconds = np.where(
        is_overtime, get_overtime_seconds(season, is_playoff), DEFAULTS["half_seconds_remaining"]
    )
    # nflverse counts overtime's timeouts from the regular season's two, in the playoffs too.
    max_timeouts = np.where(is_overtime, get_overtime_timeouts(is_playoff=False), TIMEOUTS_PER_HALF)
    inputs = {
        "down": get_numbers("down"),
        "distance": get_numbers("ydstogo"),
        "yardline": get_numbers("yardline_100"),
        # Playoff overtime goes on into another period, so its clock never runs out.
        "seconds": np.where(
            is_overtime & is_playoff, HALF_SECONDS, get_numbers("half_seconds_remaining", default_seconds)
        ),
        "first_half": half == 0,
        "second_half": half == 1,
        "overtime": is_overtime,
        "playoff_overtime": is_overtime & is_playoff,
        "sudden_death": is_overtime & (overtime_format == OvertimeFormat.SUDDEN_DEATH),
        "both_possess": is_overtime & (overtime_format == OvertimeFormat.BOTH_POSSESS),
        "timeouts_used": np.maximum(max_timeouts - get_numbers("posteam_timeouts_remaining", max_timeouts), 0),
        "opp_timeouts_used": np.maximum(max_timeouts - get_numbers("defteam_timeouts_remaining", max_timeouts), 0),
        "home": encode_categories("posteam_type", home=1, away=-1) * (1 - encode_categories("location", Neutral=1)),
        "indoors": encode_categories("roof", dome=1, closed=1),
        "age": compute_season_age(season, training_seasons) / 10,
    }
    return {name: values.astype(np.float32) for name, values in inputs.items()}


def describe_assumptions(states: pd.DataFrame) -> str:
    """Return a comma-separated description of the defaults that apply to at least one of `states`."""
    has_overtime = "game_half" in states and states.game_half.eq("Overtime").any()
    timeouts = "3 timeouts (2 in regular-season overtime)" if has_overtime else "3 timeouts"
    descriptions = {
        "half_seconds_remaining": "15:00 left" + (" (in overtime, the season's full period)" if has_overtime else ""),
        "game_half": "first half",
        "posteam_timeouts_remaining": timeouts,
        "defteam_timeouts_remaining": f"{timeouts} for the defense",
        "posteam_type": "neither team at home",
        "roof": "outdoors",
    }
    return ", ".join(text for name, text in descriptions.items() if name not in states or states[name].isna().any())
