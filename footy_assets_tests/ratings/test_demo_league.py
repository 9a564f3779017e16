"""The pipeline recovers the skills planted in the demo league."""

import numpy as np
import pytest

from footy_assets.demo.league import simulate_league
from footy_assets.tables.ratings import ROLES
from footy_assets_tests.ratings.leagues import add_true_ratings


@pytest.fixture(scope="module")
def skills():
    return simulate_league().skills


@pytest.fixture(scope="module")
def rated(demo_home, skills):
    return add_true_ratings(demo_home.store.read_table("player_ratings").merge(skills, on=["season", "role", "id"]))


@pytest.mark.parametrize("role", ROLES)
def test_ratings_are_closer_to_the_planted_skills_than_raw_means(rated, role):
    rows = rated[rated["role"] == role]
    ranked = rows.dropna(subset="rank")  # the others are rated mostly by usage, which the demo does not tie to skill
    assert np.corrcoef(ranked["rating"], ranked["truth"])[0, 1] > 0.3
    assert (rows["rating"] - rows["truth"]).std() < (rows["raw"] - rows["average"] - rows["truth"]).std()
    assert rows["truth"].between(rows["low"], rows["high"]).mean() > 0.8


@pytest.mark.parametrize(("table", "column"), [("passer_ratings", "adjusted"), ("passer_projections", "projection")])
def test_starter_estimates_correlate_with_planted_skills(demo_home, rated, table, column):
    rows = demo_home.store.read_table(table).query("metric == 'epa'" if column == "adjusted" else "week == 9")
    starters = rated.query("role == 'passer' and plays >= 200").rename(columns={"id": "player_id"})
    rows = rows.merge(starters[["season", "player_id", "truth"]], on=["season", "player_id"])
    assert rows[column].corr(rows["truth"]) > 0.6
