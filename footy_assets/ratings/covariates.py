"""Numeric covariates with missing values imputed, so that a missing covariate never drops a play."""

import numpy as np
import pandas as pd

_MIN_NON_NULL_FRACTION = 0.5  # share of a season's plays that must have a covariate for it to be used


def build_throw_covariates(passes: pd.DataFrame) -> pd.DataFrame:
    """Return the lecture's six covariates for each row of `passes`. The reference levels are away and left."""
    return _select_and_impute(
        passes[["air_yards"]].assign(
            home=_encode_indicator(passes["posteam_type"], "home"),
            **passes[["shotgun", "no_huddle", "qb_hit"]],
            pass_location_middle=_encode_indicator(passes["pass_location"], "middle"),
            pass_location_right=_encode_indicator(passes["pass_location"], "right"),
        )
    )


def build_pre_snap_covariates(plays: pd.DataFrame) -> pd.DataFrame:
    """Return down, distance, yard line, venue and formation for each row of `plays`.

    The score is excluded because it is partly an outcome of the players being rated.
    """
    return _select_and_impute(
        plays[["yardline_100", "shotgun", "no_huddle"]].assign(
            home=encode_home_advantage(plays),
            log_distance=np.log(plays["ydstogo"].clip(lower=1)),
            **{f"down_{down}": _encode_indicator(plays["down"], down) for down in (2, 3, 4)},
        )
    )


def encode_home_advantage(plays: pd.DataFrame) -> pd.Series:
    """Return for each row of `plays` 1 if the offense is at home, -1 if away, and 0 at a neutral site."""
    sign = 2 * _encode_indicator(plays["posteam_type"], "home") - 1
    return sign.where(plays["location"] != "Neutral").fillna(0.0)


def _encode_indicator(column: pd.Series, value: object) -> pd.Series:
    return (column == value).astype(float).where(column.notna())


def _select_and_impute(covariates: pd.DataFrame) -> pd.DataFrame:
    """Keep the columns that vary and have `_MIN_NON_NULL_FRACTION` of their values; impute the mean for nulls."""
    numeric = covariates.astype(float)
    usable = numeric.loc[:, (numeric.notna().mean() >= _MIN_NON_NULL_FRACTION) & (numeric.max() > numeric.min())]
    return usable.fillna(usable.mean())
