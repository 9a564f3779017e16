"""The outcome distributions, against planted truths."""

import numpy as np
import pandas as pd
import pytest

from footy_assets.decisions import field_position
from footy_assets.decisions.attempts import Result
from footy_assets.decisions.conversion import AttemptType, fit_conversion_model
from footy_assets.decisions.field_position import KNOTS, OPPONENT_FIRST_DOWNS, OWN_FIRST_DOWNS
from footy_assets.decisions.fit import fit_decision_model
from footy_assets.decisions.outcomes import MODEL_FILE, OutcomeModel
from footy_assets.decisions.train import sample_game_weights
from footy_assets.demo.kicks import BLOCK_RATE
from footy_assets.errors import NotBuiltError
from footy_assets.stats.serialization import serialize_arrays


def compute_planted_probability(ydstogo, spread, season):
    return 1 / (1 + np.exp(0.7 * np.log(ydstogo / 4) - 0.02 * spread + 0.02 * (2020 - season)))


def simulate_conversions(row_count):
    rng = np.random.default_rng(0)
    plays = pd.DataFrame(
        {
            "attempt_type": AttemptType.FOURTH_DOWN,
            "ydstogo": rng.integers(1, 13, row_count),
            "yardline_100": 50,
            "posteam_spread": rng.normal(0, 6, row_count),
            "season": rng.integers(2008, 2021, row_count),
        }
    )
    probability = compute_planted_probability(plays.ydstogo, plays.posteam_spread, plays.season)
    return plays.assign(is_converted=rng.random(row_count) < probability)


def test_conversion_model_recovers_distance_spread_and_trend():
    plays = simulate_conversions(30_000)
    model = fit_conversion_model(plays, np.ones((len(plays), 1)))
    ydstogo, spread, season = np.meshgrid([1, 3, 10], [-7, 7], [2009, 2019])
    predicted = model.predict(AttemptType.FOURTH_DOWN, ydstogo, 50, spread, season)[..., 0]
    assert predicted == pytest.approx(compute_planted_probability(ydstogo, spread, season), abs=0.025)


def test_refits_resample_games_and_not_plays():
    """Nine copies of a play within its game add no information, so the refits must vary as much as without them."""
    plays = simulate_conversions(600).assign(ydstogo=4, posteam_spread=0, season=2020).reset_index(names="game_id")
    copies = pd.concat([plays] * 9)
    model = fit_conversion_model(copies, sample_game_weights(copies.game_id, 40))
    refits = model.predict(AttemptType.FOURTH_DOWN, 4, 50, 0, 2020)[1:]
    assert refits.std() == pytest.approx(np.sqrt(0.25 / len(plays)), rel=0.3)


def test_conversion_probability_falls_with_distance(models):
    probabilities = models.outcomes.conversion.predict(AttemptType.FOURTH_DOWN, np.arange(1, 41), 60, 0, 2024)[:, 0]
    assert (np.diff(probabilities) < 0).all()


def test_planted_gains_give_the_mean_spot_and_the_touchdowns():
    yardline = np.arange(4, 90)
    plays = pd.DataFrame({"down": 4, "ydstogo": 3, "yardline_100": yardline, "end_yardline": yardline - 12})
    plays["result"] = np.where(plays.end_yardline > 0, Result.FIRST_DOWN, Result.TOUCHDOWN)
    by_line_to_gain = field_position.estimate_conversion_results(plays)[:, 2]
    assert by_line_to_gain[60, OWN_FIRST_DOWNS] @ KNOTS == pytest.approx(51, abs=0.1)
    assert by_line_to_gain[[2, 60], field_position.TOUCHDOWN] == pytest.approx([1, 0], abs=0.01)


def test_failed_down_gives_the_opponent_the_mirrored_yardline():
    yardline = np.arange(10, 90)
    plays = pd.DataFrame({"down": 3, "ydstogo": 5, "yardline_100": yardline, "end_yardline": yardline - 2})
    results = field_position.estimate_failure_results(plays.assign(result=Result.STOPPED))
    assert results[30, 4, OPPONENT_FIRST_DOWNS] @ KNOTS == pytest.approx(72, abs=0.01)


def test_punt_results_follow_the_season_and_keep_muffs_and_touchbacks():
    punts = pd.DataFrame(
        [
            *[(2000, 75, 40, Result.STOPPED)] * 100,
            *[(2020, 75, 30, Result.STOPPED)] * 95,
            *[(2020, 75, 30, Result.FIRST_DOWN)] * 5,
            *[(2020, 40, 20, Result.STOPPED)] * 100,
        ],
        columns=["season", "yardline_100", "end_yardline", "result"],
    )
    results = field_position.estimate_punt_results(punts, np.arange(2000, 2021))
    assert results[75, 0, OPPONENT_FIRST_DOWNS] @ KNOTS == pytest.approx(60, abs=0.1)
    assert results[75, -1, OPPONENT_FIRST_DOWNS] @ KNOTS == pytest.approx(0.95 * 70, abs=0.1)
    assert results[75, -1, OWN_FIRST_DOWNS].sum() == pytest.approx(0.05, abs=0.001)
    assert results[45, -1, OPPONENT_FIRST_DOWNS] @ KNOTS == pytest.approx(80, abs=0.01)


def test_simulated_blocks_give_the_opponent_a_short_field(models):
    results = models.outcomes.get_punt_results(np.array(80), np.array(2024))
    short_field = results[OPPONENT_FIRST_DOWNS][KNOTS <= 17].sum() + results[field_position.OPPONENT_TOUCHDOWN]
    assert BLOCK_RATE / 3 < short_field < 0.04


def test_every_distribution_sums_to_one(models):
    for table in (models.outcomes.conversion_results, models.outcomes.failure_results, models.outcomes.punt_results):
        assert table.min() >= 0
        assert np.abs(table.sum(axis=-1) - 1).max() < 1e-5


def test_scores_are_held_out_beside_baselines(decision_output):
    scores = decision_output.tables["model_scores"].set_index(["model", "variant", "metric"])
    assert set(scores.split) == {"2024, refitted on the earlier seasons"}
    assert scores.value["punt_end_spot", "kernel", "rmse"] < scores.value["punt_end_spot", "mean net", "rmse"]
    assert scores.baseline["fourth_down_conversion", "logit", "log_loss"] == "rate by distance"


@pytest.mark.parametrize("game_count", [1, 3])
def test_a_few_games_give_a_usable_model(decision_league, league_plays, game_count):
    plays = league_plays[league_plays.game_id.isin(league_plays.game_id.unique()[:game_count])]
    output = fit_decision_model(plays, decision_league.games)
    model = OutcomeModel.from_bytes(output.files[MODEL_FILE])
    assert np.isfinite(model.conversion.coefficients).all()
    assert np.isfinite(model.punt_results).all()
    assert np.isfinite(output.tables["model_scores"].value.astype(float)).all()


@pytest.mark.parametrize(
    ("content", "remedy"), [(None, "footy backfill"), (serialize_arrays({"layout_version": 0}), "footy rebuild")]
)
def test_missing_or_outdated_model_names_the_remedy(content, remedy):
    with pytest.raises(NotBuiltError, match=remedy):
        OutcomeModel.from_bytes(content)
