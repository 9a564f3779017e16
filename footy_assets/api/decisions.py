"""Fourth-down and two-point advice for any game states, by a home's stored models."""

from pathlib import Path

import pandas as pd

from footy_assets.api.state_schema import WP_SCHEMA, StateSchema
from footy_assets.api.states import add_result_columns, validate_frame
from footy_assets.decisions import outcomes
from footy_assets.decisions.fourth_down import evaluate_fourth_down_states
from footy_assets.decisions.models import DecisionModels
from footy_assets.decisions.two_point import evaluate_two_point_states
from footy_assets.errors import InputError
from footy_assets.kicking import model as field_goal_model
from footy_assets.storage.home import Home
from footy_assets.storage.store import ArtifactStore
from footy_assets.text import format_truncated_list
from footy_assets.wp import model as wp_model

_CONTEXT_COLUMNS = (*WP_SCHEMA.optional, "wind", "temp", "altitude", "kicker_player_id")
FOURTH_DOWN_SCHEMA = StateSchema(required=("ydstogo", "yardline_100"), optional=("down", *_CONTEXT_COLUMNS))
CARD_SCHEMA = StateSchema(required=(), optional=FOURTH_DOWN_SCHEMA.columns)
TWO_POINT_SCHEMA = StateSchema(required=(), optional=_CONTEXT_COLUMNS)


def evaluate_fourth_downs(frame: pd.DataFrame, home: Path | str | None = None) -> pd.DataFrame:
    """Return a copy of `frame` with the advice for each fourth down, by the models in `home`.

    `frame` has the columns of `predict_win_probability`, of which `down` is optional and must be 4. It may also have
    `wind` (miles an hour), `temp` (degrees Fahrenheit), `altitude` (feet) and `kicker_player_id`. The added columns are
    `go_wp`, `fg_wp` (NaN beyond a 70-yard kick), `punt_wp` (NaN inside the opponent's 30), `first_down_prob`,
    `fg_make_prob`, `go_boost` (percentage points over the better kick), `recommendation` (`go`, `field_goal` or
    `punt`), `confidence` (the share of refits that agree) and `is_toss_up`. An impossible state raises InputError.
    """
    states = validate_frame(frame, "evaluate_fourth_downs", FOURTH_DOWN_SCHEMA)
    return add_result_columns(frame, compute_fourth_down_columns(states, home))


def evaluate_two_point_tries(frame: pd.DataFrame, home: Path | str | None = None) -> pd.DataFrame:
    """Return a copy of `frame` with the advice for each try after a touchdown, by the models in `home`.

    `frame` has any of the optional columns of `evaluate_fourth_downs` but `down`. Its `score_differential` counts the
    touchdown's six points. The added columns are `go_wp`, `kick_wp`, `two_point_prob`, `extra_point_prob`, `go_boost`,
    `recommendation` (`go` or `kick`), `confidence` and `is_toss_up`. An impossible state raises an InputError.
    """
    states = validate_frame(frame, "evaluate_two_point_tries", TWO_POINT_SCHEMA)
    return add_result_columns(frame, compute_two_point_columns(states, home))


def compute_fourth_down_columns(states: pd.DataFrame, home: Path | str | None = None) -> pd.DataFrame:
    """Return the columns that `evaluate_fourth_downs` adds, for `states` that are already validated."""
    check_fourth_down(states)
    advice = evaluate_fourth_down_states(states, load_decision_models(Home.open(home).store))
    return advice.astype({"recommendation": object})


def compute_two_point_columns(states: pd.DataFrame, home: Path | str | None = None) -> pd.DataFrame:
    """Return the columns that `evaluate_two_point_tries` adds, for `states` that are already validated."""
    advice = evaluate_two_point_states(states, load_decision_models(Home.open(home).store))
    return advice.astype({"recommendation": object})


def check_fourth_down(states: pd.DataFrame) -> None:
    """Raise InputError if a row of `states` has a `down` other than 4."""
    if "down" in states and len(downs := states.down[states.down < 4]):
        row = f"Row {downs.index[0]}: " if len(states) > 1 else ""
        raise InputError(f"{row}down is {downs.iloc[0]:g}, but must be 4. `footy wp` values the other downs.")


def load_decision_models(store: ArtifactStore) -> DecisionModels:
    """Return the three models of `store`. Raises NotBuiltError if one is missing or has another layout."""
    return DecisionModels(
        outcomes=outcomes.OutcomeModel.from_bytes(store.read_file("decision_model", outcomes.MODEL_FILE)),
        wp=wp_model.WpModel.from_bytes(store.read_file("wp_model", wp_model.MODEL_FILE)),
        field_goal=field_goal_model.FieldGoalModel.from_bytes(
            store.read_file("field_goal_model", field_goal_model.MODEL_FILE)
        ),
    )


def find_kicker(store: ArtifactStore, query: str) -> tuple[str, str]:
    """Return the id and the name of the one kicker in `kicker_ratings` whose id, name or part of a name is `query`."""
    from footy_assets.warehouse.names import find_player_ids  # imports DuckDB, which the advice does not need

    kickers = store.read_table("kicker_ratings", columns=["player_id", "name"]).dropna()
    names = dict(zip(kickers.player_id, kickers.name, strict=True))
    matches = find_player_ids(names.items(), query, "kicker_ratings")
    if not matches:
        raise InputError("The loaded seasons name no kickers. Leave out --kicker for a league-average one.")
    if len(matches) > 1:
        candidates = format_truncated_list([f"{names[player_id]} ({player_id})" for player_id in matches], 8)
        raise InputError(f'--kicker "{query}" matches {candidates}. Give the full name or the id.')
    return matches[0], names[matches[0]]
