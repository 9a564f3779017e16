"""Two parts of passing, each pooled: completing a given throw, and gaining from depth."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.covariates import build_throw_covariates
from footy_assets.ratings.held_out import score_held_out_games
from footy_assets.ratings.passers import PASSER
from footy_assets.ratings.plays import (
    PLAYER_COLUMNS,
    QUALIFYING_PLAYS,
    can_be_rated,
    count_games_per_team,
    get_player_names,
    has_named_targets,
    rank_qualified,
    select_regular_season,
    summarize_players,
)
from footy_assets.stats.multilevel import MultilevelFit, fit_multilevel
from footy_assets.stats.scores import Score

RECEIVER, DEFENSE, SLOPE = PLAYER_COLUMNS["receiver"], "defteam", f"{PASSER}[depth]"
# One season barely identifies these variances, so they are held at the means of the seasons' estimates up to 2014.
_COMPLETION_VARIANCES = {PASSER: 0.15**2, RECEIVER: 0.14**2, DEFENSE: 0.11**2}  # log odds
_EPA_VARIANCES = {PASSER: 0.12**2, SLOPE: 0.042**2, DEFENSE: 0.06**2, "residual": 1.235**2}
# A pass's residual variance is proportional to 1 + air yards / this. Unweighted, the noise of deep passes is
# attributed to the passers, and the standard deviation of their slopes doubles.
_VARIANCE_DOUBLING_YARDS = 16
_DEPTH_UNIT_YARDS = 10
_NO_EFFECT_VARIANT = "without the passer's effect"


def rate_passer_skills(season: int, passes: pd.DataFrame, players: pd.DataFrame) -> AssetOutput:
    """Return `passer_skills` and its `model_scores` for `season`, or a note if it has too few `passes`.

    completion  complete_pass ~ throw covariates + (1|passer) + (1|receiver) + (1|defense), binomial
    deep_slope  epa ~ throw covariates + (1 + depth||passer) + (1|defense), with depth in tens of air yards

    A skill is omitted if the season lacks its columns. `players` supplies names.
    """
    passes = select_regular_season(passes).dropna(subset=[PASSER, DEFENSE])
    results = {"completion": _rate_completions(season, passes), "deep_slope": _rate_deep_slopes(season, passes)}
    tables, scores = [], []
    for skill, result in results.items():
        if result is not None:
            table, skill_scores = result
            rank = rank_qualified(
                table["rating"], table["plays"], QUALIFYING_PLAYS["passer"], count_games_per_team(passes)
            )
            tables.append(table.assign(skill=skill, rank=rank, name=get_player_names(table.index, players)))
            scores += skill_scores
    if not tables:
        return AssetOutput(note=f"{season} has too few regular-season passes to rate passers' skills.")
    skills = pd.concat(tables).rename(columns={"plays": "passes"}).rename_axis("player_id").reset_index()
    return AssetOutput(
        {"passer_skills": skills.assign(season=season), "model_scores": pd.DataFrame(scores, columns=Score._fields)}
    )


def _rate_completions(season: int, passes: pd.DataFrame) -> tuple[pd.DataFrame, list[Score]] | None:
    """Return each passer's completion probability above the average passer's, and the held-out scores."""
    groups = [PASSER, RECEIVER, DEFENSE] if has_named_targets(passes) else [PASSER, DEFENSE]
    passes = passes.dropna(subset=["complete_pass", *groups])  # a pass with no receiver was thrown away
    if not can_be_rated(passes, *groups) or passes["complete_pass"].nunique() < 2:
        return None
    throws = build_throw_covariates(passes)
    rows = throws.join(passes[["complete_pass", "game_id", *groups]])

    def fit_model(train: pd.DataFrame) -> MultilevelFit:
        # An indicator whose passes all have one outcome, as can happen in a week or two, has no finite coefficient.
        terms = [name for name in throws if not _has_separation(train[name], train["complete_pass"])]
        formula = " + ".join(["complete_pass ~ 1", *terms, *(f"(1|{group})" for group in groups)])
        variances = {group: _COMPLETION_VARIANCES[group] for group in groups}
        return fit_multilevel(formula, train, family="binomial", variances=variances)

    def predict(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, pd.Series]:
        fit = fit_model(train)
        return {_NO_EFFECT_VARIANT: fit.predict(test.assign(**{PASSER: None})), "pooled": fit.predict(test)}

    fit = fit_model(rows)
    probabilities = fit.predict(rows)
    ratings = fit.above_average(PASSER) * (probabilities * (1 - probabilities)).mean()  # from log odds
    scores = score_held_out_games(
        "passer_skills completion", season, rows, predict, "complete_pass", _NO_EFFECT_VARIANT
    )
    return summarize_players(passes, PASSER, "complete_pass").join(ratings), scores


def _has_separation(covariate: pd.Series, outcomes: pd.Series) -> bool:
    ranges = covariate.groupby(outcomes).agg(["min", "max"])
    return bool(ranges["min"].max() >= ranges["max"].min())


def _rate_deep_slopes(season: int, passes: pd.DataFrame) -> tuple[pd.DataFrame, list[Score]] | None:
    """Return each passer's EPA per 10 air yards above the league's slope, and the held-out scores."""
    passes = passes.dropna(subset="epa")
    if "air_yards" not in build_throw_covariates(passes):
        return None
    passes = passes.dropna(subset="air_yards")
    if not can_be_rated(passes, PASSER, DEFENSE):
        return None
    throws = build_throw_covariates(passes)
    # Centred, so that the intercept is the passer's level at the average depth, and nearly independent of his slope.
    throws["depth"] = (throws.pop("air_yards") - passes["air_yards"].mean()) / _DEPTH_UNIT_YARDS
    rows = throws.join(passes[["epa", "game_id", PASSER, DEFENSE]])
    rows["weight"] = 1 / (1 + passes["air_yards"].clip(lower=0) / _VARIANCE_DOUBLING_YARDS)
    formula = " + ".join(["epa ~ 1", *throws, f"(1 + depth||{PASSER})", f"(1|{DEFENSE})"])

    def predict(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, pd.Series]:
        fit = fit_multilevel(formula, train, weights="weight", variances=_EPA_VARIANCES)
        predicted = fit.predict(test)
        slope_part = test[PASSER].map(fit.effects[SLOPE]["effect"]).fillna(0) * test["depth"]
        return {_NO_EFFECT_VARIANT: predicted - slope_part, "pooled": predicted}

    deviations = rows["depth"] - rows.groupby(PASSER)["depth"].transform("mean")
    squares, products = ((deviations * values).groupby(rows[PASSER]).sum() for values in (deviations, rows["epa"]))
    table = summarize_players(passes, PASSER).assign(raw=products / squares.where(squares > 1e-9))
    ratings = fit_multilevel(formula, rows, weights="weight", variances=_EPA_VARIANCES).above_average(SLOPE)
    return table.join(ratings), score_held_out_games(
        "passer_skills deep_slope", season, rows, predict, "epa", _NO_EFFECT_VARIANT
    )
