"""Team offense and defense, each adjusted for the opponents that it met and for home advantage."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.ratings.covariates import encode_home_advantage
from footy_assets.ratings.held_out import score_held_out_games
from footy_assets.ratings.plays import can_be_rated
from footy_assets.stats.multilevel import fit_multilevel
from footy_assets.stats.scores import Score

FORMULA = "epa ~ home + (1|posteam) + (1|defteam)"


def rate_teams(season: int, plays: pd.DataFrame) -> AssetOutput:
    """Return `team_ratings` and its `model_scores` for `season`, from `FORMULA` fitted to `plays`."""
    plays = plays[plays["is_dropback"] | plays["is_designed_run"]].dropna(subset=["epa", "posteam", "defteam"])
    plays = plays.assign(home=encode_home_advantage(plays))[
        ["game_id", "season_type", "posteam", "defteam", "home", "epa"]
    ]
    plays_by_type = {season_type: plays[plays["season_type"] == season_type] for season_type in ("REG", "POST")} | {
        "ALL": plays
    }
    ratings = [
        _rate_offense_and_defense(rows).assign(season_type=season_type)
        for season_type, rows in plays_by_type.items()
        if can_be_rated(rows, "posteam")
    ]
    if not ratings:
        return AssetOutput(note=f"{season} has too few games to adjust teams for their opponents.")
    scores = score_held_out_games("team_ratings", season, plays_by_type["REG"], _predict_held_out)
    return AssetOutput(
        {
            "team_ratings": pd.concat(ratings).assign(season=season),
            "model_scores": pd.DataFrame(scores, columns=Score._fields),
        }
    )


def flip_rating_sign(ratings: pd.DataFrame) -> pd.DataFrame:
    """Return `ratings` with EPA allowed converted to EPA saved, so that higher is better."""
    return ratings.assign(rating=-ratings["rating"], low=-ratings["high"], high=-ratings["low"])


def _rate_offense_and_defense(plays: pd.DataFrame) -> pd.DataFrame:
    fit = fit_multilevel(FORMULA, plays)
    offense, defense = fit.above_average("posteam"), flip_rating_sign(fit.above_average("defteam"))
    return offense.add_prefix("off_").join(defense.add_prefix("def_"), how="inner").rename_axis("team").reset_index()


def _predict_held_out(train: pd.DataFrame, test: pd.DataFrame) -> dict[str, pd.Series]:
    """Predict without home advantage, so that the score measures the ratings alone."""
    league_mean = train["epa"].mean()
    fit = fit_multilevel(FORMULA, train)
    raw = adjusted = league_mean
    for side in ("posteam", "defteam"):
        raw = raw + test[side].map(train.groupby(side)["epa"].mean() - league_mean).fillna(0)
        adjusted = adjusted + test[side].map(fit.above_average(side)["rating"]).fillna(0)
    return {"raw mean": raw, "adjusted": adjusted}
