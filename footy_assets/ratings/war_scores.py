"""How well WAR explains a team's wins and predicts a player's next season, beside simpler measures."""

import pandas as pd

from footy_assets.ratings.backtest import format_season_range
from footy_assets.ratings.replacement import is_replacement
from footy_assets.ratings.war import WAR_COLUMNS, summarize_team_seasons
from footy_assets.stats.scores import Score

_MIN_PLAYS = 30  # in the first of two seasons
_MIN_ROWS = 10
_PLAYS_ALONE = "plays alone"
# Each variant's column, and its baseline.
_VARIANTS = {
    _PLAYS_ALONE: ("plays", None),
    "one-season pooling": ("one_season_war", None),
    "WAR": ("war", _PLAYS_ALONE),
}


def score_war(
    war: pd.DataFrame, ratings: pd.DataFrame, unpooled: pd.DataFrame, levels: pd.DataFrame, games: pd.DataFrame
) -> list[Score]:
    """Return WAR's scores over the completed seasons of the schedule `games`.

    `war`, `ratings`, `unpooled` and `levels` are `player_war`, `player_ratings`, `unpooled_ratings` and
    `replacement_levels`. The scores are the R² of team wins on the team's sum, and by position the correlation with
    the next season's value: plays × (unpooled rating − replacement level) / points per win, or 0 with no plays.
    """
    teams = summarize_team_seasons(games)
    war = war[war["season"].isin(teams.index.get_level_values("season"))]
    if war.empty:
        return []
    players = war.join(_compute_comparison_values(ratings, unpooled, levels), on=["season", "player_id"])

    columns = [column for column, _ in _VARIANTS.values()]
    team_sums = players.groupby(["season", "team"])[columns].sum().join(teams, how="inner")
    split = f"{format_season_range(players['season'])}, team wins"
    scores = _score_variants("player_war", "r_squared", split, team_sums, "wins", exponent=2)

    following = players[["season", "player_id", "value"]].assign(season=players["season"] - 1)
    pairs = players[(players["plays"] >= _MIN_PLAYS) & players["season"].isin(following["season"])]
    pairs = pairs.drop(columns="value").merge(following, how="left").fillna({"value": 0})
    for position, rows in pairs[pairs["position"] != "other"].groupby("position"):
        split = f"{format_season_range(pd.concat([rows['season'], rows['season'] + 1]))}, each season to the next"
        scores += _score_variants(f"player_war {position}", "correlation", split, rows, "value", exponent=1)
    return scores


def _compute_comparison_values(ratings: pd.DataFrame, unpooled: pd.DataFrame, levels: pd.DataFrame) -> pd.DataFrame:
    """Return by season and player his unpooled `value`, and the baseline `one_season_war`, both in wins.

    The baseline pools a regular toward his position's mean and a replacement toward replacement level, with
    variances from one season, and credits no residual.
    """
    rows = pd.concat(group.assign(is_replacement=is_replacement(group)) for _, group in ratings.groupby("season"))
    rows = rows[rows["role"].isin(WAR_COLUMNS)]
    rows = rows.merge(unpooled[["season", "role", "id", "one_season_rating", "one_season_reliability"]])
    rows = rows.merge(levels[["season", "role", "position", "level"]], how="left").fillna({"level": 0})
    wins_per_unit = rows["plays"] / rows["season"].map(levels.groupby("season")["points_per_win"].first())
    value = wins_per_unit * (rows["unpooled"] - rows["level"])
    baseline = wins_per_unit * (rows["one_season_rating"] - rows["level"])
    baseline = baseline.mask(rows["is_replacement"], rows["one_season_reliability"] * value)
    return pd.DataFrame({"value": value, "one_season_war": baseline}).groupby([rows["season"], rows["id"]]).sum()


def _score_variants(model: str, metric: str, split: str, rows: pd.DataFrame, target: str, exponent: int) -> list[Score]:
    if len(rows) < _MIN_ROWS:
        return []
    return [
        Score(model, variant, metric, split, rows[column].corr(rows[target]) ** exponent, len(rows), baseline, "higher")
        for variant, (column, baseline) in _VARIANTS.items()
        if rows[column].std() > 0 and rows[target].std() > 0
    ]
