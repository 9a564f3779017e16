"""Kicker ratings: field goal probability above the average kicker's, pooled over seasons."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.kicking.ability import update_abilities
from footy_assets.kicking.kicks import KICKER, build_kick_features, select_kicks
from footy_assets.kicking.model import FieldGoalModel, compute_probabilities
from footy_assets.stats.scores import Z90

MIN_RANKED_ATTEMPTS = 10  # field goals in a full season; prorated by week in a season in progress
_SEASON_WEEKS = 17


def rate_kickers(season: int, plays: pd.DataFrame, players: pd.DataFrame, model: FieldGoalModel) -> AssetOutput:
    """Return `kicker_ratings` for `season`, or a note if its plays name no kickers.

    A kicker's effect θ on the log odds starts from `model`'s prior, which holds his earlier seasons, and is updated
    with his regular-season field goals and extra points. His rating is the mean of p(θ) − p(0) over all of the
    league's field goal attempts in `season`, so it does not depend on which kicks he was given.

    Args:
        season: The season of `plays`.
        plays: Plays with `kicks.PLAY_COLUMNS`.
        players: `player_id` and `name`.
        model: The field goal model.
    """
    kicks = select_kicks(plays[plays["season_type"] == "REG"]).dropna(subset=KICKER).sort_values("week", kind="stable")
    is_field_goal = ~kicks["extra_point"].to_numpy()
    if not is_field_goal.any():
        return AssetOutput(note=f"{season} has no regular-season field goal attempts with a kicker_player_id.")
    log_odds, is_good = model.compute_log_odds(build_kick_features(kicks), season), kicks["is_good"].to_numpy()
    indices, ids = pd.factorize(kicks[KICKER], sort=True)
    effects, sds = update_abilities(*model.get_kicker_priors(ids, season), indices, log_odds, is_good)
    expected = compute_probabilities(log_odds)

    def convert_to_probability(effect: np.ndarray) -> np.ndarray:
        probabilities = compute_probabilities(log_odds[is_field_goal] + effect[:, None])
        return probabilities.mean(axis=1) - expected[is_field_goal].mean()

    table = (
        kicks.assign(attempt=is_field_goal, made=is_good * is_field_goal, expected=expected * is_field_goal)
        .groupby(KICKER)
        .agg(
            short_name=("kicker_player_name", "last"),
            team=("posteam", "last"),
            attempts=("attempt", "sum"),
            made=("made", "sum"),
            expected=("expected", "sum"),
            extra_points=("extra_point", "sum"),
        )
        .rename_axis("player_id")
    )
    names = players.set_index("player_id")["name"].reindex(table.index).astype(object)
    names = names.where(names.notna(), table.pop("short_name"))
    low, high = convert_to_probability(effects - Z90 * sds), convert_to_probability(effects + Z90 * sds)
    table = table.astype({"made": int}).assign(
        season=season,
        name=names.where(names.notna(), table.index),
        raw=(table["made"] - table["expected"]) / table["attempts"].where(table["attempts"] > 0),
        rating=convert_to_probability(effects),
        low=low,
        high=high,
        sd=(high - low) / (2 * Z90),
    )
    is_ranked = table["attempts"] >= MIN_RANKED_ATTEMPTS * min(kicks["week"].max() / _SEASON_WEEKS, 1)
    table["rank"] = table["rating"].where(is_ranked).rank(ascending=False, method="min").astype("Int64")
    return AssetOutput({"kicker_ratings": table.reset_index()})
