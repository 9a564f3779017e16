"""Partial pooling of punters' full swings toward the league's."""

import numpy as np
import pandas as pd

from footy_assets.stats.multilevel import fit_multilevel
from footy_assets.stats.scores import Z90


def estimate_punter_effects(swings: pd.DataFrame, column: str, punters: pd.Index) -> pd.DataFrame:
    """Return each punter's pooled difference from the mean of `swings[column]` as `effect`, and its posterior `sd`.

    The model is `column ~ 1 + (1|punter)`, where `punters.name` is the id column of `swings`. A punter with no swing
    gets the prior.
    """
    id_column = str(punters.name)
    measured = swings.dropna(subset=column)
    if not 2 <= measured[id_column].nunique() < len(measured):
        return pd.DataFrame({"effect": 0.0, "sd": 0.0}, index=punters)
    fit = fit_multilevel(f"{column} ~ 1 + (1|{id_column})", measured)
    prior = {"effect": 0, "sd": np.sqrt(fit.variances[id_column])}
    effects = fit.effects[id_column].reindex(punters).fillna(prior)
    return effects.assign(effect=effects.effect + fit.fixed.estimate["Intercept"] - measured[column].mean())


def estimate_legs(
    swings: pd.DataFrame, punters: pd.Index, league_leg: float, league_leg_se: float, league_spread: float
) -> pd.DataFrame:
    """Return `full_swings`, `raw`, `leg`, `low`, `high` and `spread` for each of `punters`, from `swings.flight`.

    The mean swing is placed at `league_leg` yards, whose standard error `league_leg_se` widens each 90% interval.
    `spread` is `league_spread` times the ratio of the punter's pooled mean absolute error to the league's.
    """
    flights = swings.groupby(punters.name).flight
    # Bessel's correction, because errors are measured from the punter's own mean. One swing measures no error.
    count = flights.transform("size").where(lambda size: size > 1)
    swings = swings.assign(error=(swings.flight - flights.transform("mean")).abs() * np.sqrt(count / (count - 1)))
    legs, errors = (estimate_punter_effects(swings, column, punters) for column in ("flight", "error"))
    margin = Z90 * np.hypot(legs.sd, league_leg_se)
    return pd.DataFrame(index=punters).assign(
        full_swings=flights.size().reindex(punters, fill_value=0),
        raw=league_leg + flights.mean() - swings.flight.mean(),
        leg=league_leg + legs.effect,
        low=league_leg + legs.effect - margin,
        high=league_leg + legs.effect + margin,
        spread=league_spread * (1 + (errors.effect / swings.error.mean()).fillna(0)),
    )
