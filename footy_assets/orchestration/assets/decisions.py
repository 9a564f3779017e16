"""The outcome distributions of fourth downs and tries, and the grades of every real decision."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.decisions import attempts, grading
from footy_assets.decisions.coaches import DECISION_COLUMNS, summarize_coaches
from footy_assets.decisions.fit import fit_decision_model
from footy_assets.decisions.models import DecisionModels
from footy_assets.decisions.outcomes import OutcomeModel
from footy_assets.kicking.model import FieldGoalModel
from footy_assets.orchestration.assets.wp import FINISHED_GAMES
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.pipeline.inputs import model_input, select_completed_seasons, table_input
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.tables.decisions import COACH_DECISIONS, FOURTH_DOWNS, TWO_POINT_TRIES
from footy_assets.wp.model import WpModel

_COVERAGE_COLUMNS = ("game_id", "is_score_sound")
_GRADING_INPUTS = {
    "plays": table_input("plays", grading.PLAY_COLUMNS),
    "games": FINISHED_GAMES,
    "coverage": table_input("game_coverage", _COVERAGE_COLUMNS),
    "wp": model_input("wp_model", WpModel),
    "field_goal": model_input("field_goal_model", FieldGoalModel),
    "outcomes": model_input("decision_model", OutcomeModel),
}


def _drop_inconsistent_games(plays: pd.DataFrame, coverage: pd.DataFrame) -> pd.DataFrame:
    """Return `plays` without the games whose scoring plays contradict the final score: their leads may be wrong."""
    return plays[~plays.game_id.isin(coverage.game_id[coverage.is_score_sound.eq(False)])]


@validated_asset(
    group_name="decisions",
    ins={
        "plays": table_input("plays", attempts.PLAY_COLUMNS, seasons=select_completed_seasons),
        "games": FINISHED_GAMES,
        "coverage": table_input("game_coverage", _COVERAGE_COLUMNS, seasons=select_completed_seasons),
    },
    tables=[MODEL_SCORES],
    skip_reason="No decision model: it needs a completed season. Load one, as in `footy backfill 2024`.",
)
def decision_model(plays: pd.DataFrame, games: pd.DataFrame, coverage: pd.DataFrame) -> AssetOutput:
    """What follows going for it, a punt and a two-point try: success, field position and the time used.

    It is trained on the completed seasons, so a night's new games do not refit it.
    """
    return fit_decision_model(_drop_inconsistent_games(plays, coverage), games)


@validated_asset(group_name="decisions", per_season=True, ins=_GRADING_INPUTS, tables=[FOURTH_DOWNS])
def fourth_downs(
    plays: pd.DataFrame,
    games: pd.DataFrame,
    coverage: pd.DataFrame,
    wp: WpModel,
    field_goal: FieldGoalModel,
    outcomes: OutcomeModel,
) -> AssetOutput:
    """Every fourth down, with each option's win probability, the recommendation and the decision's grade."""
    models = DecisionModels(wp, field_goal, outcomes)
    return grading.grade_fourth_downs(_drop_inconsistent_games(plays, coverage), games, models)


@validated_asset(group_name="decisions", per_season=True, ins=_GRADING_INPUTS, tables=[TWO_POINT_TRIES])
def two_point_tries(
    plays: pd.DataFrame,
    games: pd.DataFrame,
    coverage: pd.DataFrame,
    wp: WpModel,
    field_goal: FieldGoalModel,
    outcomes: OutcomeModel,
) -> AssetOutput:
    """Every try after a touchdown, with each option's win probability, the recommendation and the decision's grade."""
    models = DecisionModels(wp, field_goal, outcomes)
    return grading.grade_two_point_tries(_drop_inconsistent_games(plays, coverage), games, models)


@validated_asset(
    group_name="decisions",
    per_season=True,
    ins={name: table_input(name, DECISION_COLUMNS) for name in ("fourth_downs", "two_point_tries")},
    tables=[COACH_DECISIONS],
)
def coach_decisions(fourth_downs: pd.DataFrame, two_point_tries: pd.DataFrame) -> AssetOutput:
    """Each head coach's share of confident recommendations followed, and the wins that his mistakes lost."""
    return summarize_coaches(fourth_downs, two_point_tries)
