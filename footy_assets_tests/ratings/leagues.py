"""Leagues in which a play's EPA is exactly a sum of known skills plus noise, and how often intervals cover them.

`python -m footy_assets_tests.ratings.leagues` prints the coverage table in docs/ratings.md.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from footy_assets.ratings.players import rate_players
from footy_assets.ratings.plays import PLAYER_COLUMNS
from footy_assets.ratings.replacement import is_replacement
from footy_assets.ratings.unpooled import estimate_unpooled_ratings
from footy_assets.ratings.war import RESIDUAL_SHARE, compute_war, estimate_points_per_win
from footy_assets.tables.ratings import PLAYER_RATINGS

TEAM_COUNT = 32
NO_TEAM_NAMES = pd.DataFrame(columns=["team", "team_name"])
DEPTH_CHART = ["QB"] * 3 + ["RB"] * 4 + ["WR"] * 6 + ["TE"] * 3
# Each role's plays, down that depth chart. A quarterback plays whole games.
USAGE_PERCENTAGES = {
    "passer": [86, 11, 3] + [0] * 13,
    "receiver": [0, 0, 0, 10, 5, 2, 1, 23, 17, 11, 5, 2, 1, 15, 6, 2],
    "rusher": [0, 0, 0, 55, 28, 12, 5] + [0] * 9,
}
SKILL_SDS = {"passer": 0.12, "receiver": 0.07, "rusher": 0.07, "pass_defense": 0.06, "rush_defense": 0.05}


class SimulatedSeason(NamedTuple):
    plays: pd.DataFrame  # with `unit`, the offense's true strength on the play, and `faced`, the defense's
    players: pd.DataFrame
    skills: pd.Series  # by role and id
    games: pd.DataFrame


def simulate_season(seed, season=2024, weeks=17, team_sd=0.0, backup_gap=0.15, is_uneven=False, skill_scale=1.0):
    """Return a season with known skills, in EPA per play.

    `team_sd` adds a line and scheme to each offense, `backup_gap` makes the least used players worse, and
    `skill_scale` multiplies `SKILL_SDS`.
    """
    rng = np.random.default_rng([seed, season])
    teams = np.array([f"T{team:02d}" for team in range(TEAM_COUNT)])
    ids = np.array([[f"{team}-{index:02d}" for index in range(len(DEPTH_CHART))] for team in teams])
    skill = {
        role: rng.normal(0, skill_scale * sd, ids.shape if role in USAGE_PERCENTAGES else TEAM_COUNT)
        for role, sd in SKILL_SDS.items()
    }
    for role, shares in USAGE_PERCENTAGES.items():
        skill[role] -= backup_gap * (np.array(shares) <= (11 if role == "passer" else 5))

    # On an uneven schedule, teams mostly meet those whose defenses are about as good as their own.
    closeness = (skill["pass_defense"] + skill["rush_defense"]) * 30 * is_uneven
    pairs = np.array([np.argsort(closeness + rng.normal(size=TEAM_COUNT)) for _ in range(weeks)]).reshape(-1, 2)
    pairs = rng.permuted(pairs, axis=1)
    side = np.repeat(np.arange(pairs.size), 60)
    game, rows = side // 2, len(side)
    offense, defense = pairs.ravel()[side], pairs.ravel()[side ^ 1]

    def draw_players(role, size):
        return rng.choice(len(DEPTH_CHART), size, p=np.array(USAGE_PERCENTAGES[role]) / 100)

    passer, receiver, rusher = (
        draw_players("passer", pairs.size)[side],
        draw_players("receiver", rows),
        draw_players("rusher", rows),
    )
    is_dropback = rng.random(rows) < 0.6
    is_pass = is_dropback & (rng.random(rows) < 0.88)
    passing = skill["passer"][offense, passer] + is_pass * skill["receiver"][offense, receiver]
    unit = (
        np.where(is_dropback, passing, skill["rusher"][offense, rusher]) + rng.normal(0, team_sd, TEAM_COUNT)[offense]
    )
    faced = np.where(is_dropback, skill["pass_defense"][defense], skill["rush_defense"][defense])
    down = rng.choice([1.0, 2.0, 3.0], rows, p=[0.45, 0.35, 0.2])
    noise = (rng.gamma(4, size=rows) - 4) / 2 * np.where(is_dropback, 1.5, 1) * (0.6 + 0.2 * down)  # skewed, as EPA is
    plays = pd.DataFrame(
        {
            "game_id": game.astype(str),
            "play_order": np.arange(rows),
            "season_type": "REG",
            "week": game // (TEAM_COUNT // 2) + 1,
            "posteam": teams[offense],
            "defteam": teams[defense],
            "posteam_type": np.where(side % 2, "away", "home"),
            "location": "Home",
            "down": down,
            "ydstogo": 10.0,
            "yardline_100": rng.uniform(1, 99, rows),
            "shotgun": rng.integers(2, size=rows),
            "no_huddle": 0.0,
            "desc": "",
            "complete_pass": 1.0 * (is_pass & (noise >= -0.5)),
            "noise": noise,
            "is_pass": is_pass,
            "is_dropback": is_dropback,
            "is_designed_run": ~is_dropback,
            "dropback_player_id": np.where(is_dropback, ids[offense, passer], None),
            "receiver_player_id": np.where(is_pass, ids[offense, receiver], None),
            "rusher_player_id": np.where(is_dropback, None, ids[offense, rusher]),
            "unit": unit,
            "faced": faced,
            "epa": unit - faced + 0.2 * is_pass - 0.05 * down + 0.02 * (side % 2 == 0) + noise,
        }
    )
    players = pd.DataFrame({"player_id": ids.ravel(), "name": ids.ravel(), "position": DEPTH_CHART * TEAM_COUNT})
    players = players.assign(
        team=teams.repeat(len(DEPTH_CHART)), is_rostered=True, status="ACT", years_exp=3, draft_number=None
    )
    skills = {
        role: pd.Series(values.ravel(), (ids if role in USAGE_PERCENTAGES else teams).ravel())
        for role, values in skill.items()
    }
    margins = np.bincount(game, plays["epa"] * np.where(side % 2, -1, 1)).round()
    games = pd.DataFrame(teams[pairs], columns=["home_team", "away_team"])
    return SimulatedSeason(
        plays, players, pd.concat(skills), games.assign(season=season, game_type="REG", result=margins)
    )


def add_true_ratings(ratings):
    """Add `truth` to `ratings`: `skill` less the play-weighted mean skill of the same season, role and position."""
    peers = ratings.assign(weighted=ratings["skill"] * ratings["plays"])
    peers = peers.groupby(["season", "role", "position"], dropna=False)
    return ratings.assign(truth=ratings["skill"] - peers["weighted"].transform("sum") / peers["plays"].transform("sum"))


def measure_coverage(league_count, **options):
    """Return the fraction of 90% intervals that cover the truth, by role and for WAR, over two-season leagues."""
    rows = pd.concat(_rate_league(seed, options) for seed in range(league_count))
    return rows["truth"].between(rows["low"], rows["high"]).groupby(rows["role"]).mean()


def rate_seasons(plays_by_season, players):
    """Return `player_ratings` and `unpooled_ratings` for each season of `plays_by_season`."""
    outputs = [
        estimate_unpooled_ratings(year, plays, players, NO_TEAM_NAMES) for year, plays in plays_by_season.items()
    ]
    unpooled, targets = (
        pd.concat([output.tables[name] for output in outputs], ignore_index=True)
        for name in ("unpooled_ratings", "passer_targets")
    )
    ratings = [rate_players(year, unpooled, targets).tables["player_ratings"] for year in plays_by_season]
    columns = [column.name for column in PLAYER_RATINGS.columns]
    return pd.concat(ratings, ignore_index=True)[columns], unpooled


def _rate_league(seed, options):
    seasons = {year: simulate_season(seed, year, **options) for year in (2023, 2024)}
    ratings, _ = rate_seasons({year: season.plays for year, season in seasons.items()}, seasons[2024].players)
    skills = pd.concat({year: season.skills for year, season in seasons.items()}).rename("skill")
    ratings = add_true_ratings(ratings.join(skills, on=["season", "role", "id"]))
    games = pd.concat([season.games for season in seasons.values()], ignore_index=True)

    residuals = {
        (year, role): season.plays.groupby(column)["noise"].sum()
        for year, season in seasons.items()
        for role, column in PLAYER_COLUMNS.items()
    }
    residual = ratings.join(pd.concat(residuals).rename("residual"), on=["season", "role", "id"])["residual"]
    is_counted = pd.concat(is_replacement(rows) for _, rows in ratings.groupby("season"))
    points = ratings["truth"] * ratings["plays"]
    replacement_points, replacement_plays = (
        (values * is_counted).groupby([ratings["role"], ratings["position"]]).transform("sum")
        for values in (points, ratings["plays"])
    )
    points += RESIDUAL_SHARE * residual - ratings["plays"] * replacement_points / replacement_plays
    truth = points.groupby([ratings["season"], ratings["id"]]).sum() / estimate_points_per_win(games).points
    war = compute_war(ratings, games).tables["player_war"].join(truth.rename("truth"), on=["season", "player_id"])
    return pd.concat([ratings, war.assign(role="war")], ignore_index=True)


if __name__ == "__main__":
    cases = {"backups 0.15 worse": {}, "team effect 0.10": {"team_sd": 0.1}}
    cases |= {"backups no worse": {"backup_gap": 0.0}, "skills 1.5 times as spread": {"skill_scale": 1.5}}
    print(
        pd.DataFrame({name: measure_coverage(12, **options) for name, options in cases.items()}).T.round(3).to_string()
    )
