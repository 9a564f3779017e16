import pytest

from footy_assets.decisions.fit import fit_decision_model
from footy_assets.decisions.models import DecisionModels
from footy_assets.decisions.outcomes import MODEL_FILE, OutcomeModel
from footy_assets.demo.league import simulate_league
from footy_assets.kicking.training import fit_field_goal_model
from footy_assets.wp.plays import select_live_plays
from footy_assets.wp.train import train_model


@pytest.fixture(scope="session")
def decision_league():
    return simulate_league(seasons=[2023, 2024], teams=10, weeks=12, weeks_played=12)


@pytest.fixture(scope="session")
def league_plays(decision_league):
    plays = decision_league.plays
    return plays.assign(play_order=plays.groupby("game_id").cumcount() + 1, stadium_id=None)


@pytest.fixture(scope="session")
def decision_output(decision_league, league_plays):
    return fit_decision_model(league_plays, decision_league.games)


@pytest.fixture(scope="session")
def models(decision_league, league_plays, decision_output):
    return DecisionModels(
        wp=train_model(select_live_plays(league_plays, decision_league.games)),
        field_goal=fit_field_goal_model(league_plays),
        outcomes=OutcomeModel.from_bytes(decision_output.files[MODEL_FILE]),
    )
