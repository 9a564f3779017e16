import pandas as pd
import pytest

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.assets.ratings import team_ratings
from footy_assets.orchestration.jobs import load_declarations
from footy_assets.pipeline.declaration import AssetDeclaration
from footy_assets.pipeline.inputs import InputContext, computed_input, table_input
from footy_assets.pipeline.materialize import materialize_asset
from footy_assets.stats.scores import Score
from footy_assets.storage.home import Home
from footy_assets.tables.common import MODEL_SCORES
from footy_assets.tables.schema import Column


def build_score(value):
    if value is None:
        return AssetOutput(note="Too little data.")
    return AssetOutput({"model_scores": pd.DataFrame([Score("model", "variant", "rmse", "split", value, 1)])})


def materialize_score(value):
    declaration = AssetDeclaration("scores", build_score, {"value": computed_input(lambda _: value)}, [MODEL_SCORES])
    Home.open().claim()
    return materialize_asset(declaration, InputContext.from_home(Home.open()))


def test_function_runs_again_only_when_its_inputs_change():
    assert [bool(materialize_score(value).rebuilt_keys) for value in (1.0, 1.0, 2.0, 1.0)] == [True, False, True, True]


def test_rows_are_deleted_when_an_asset_stops_producing_them():
    materialize_score(1.0)
    assert materialize_score(None).notes == ["Too little data."]
    assert Home.open().store.read_table("model_scores").empty


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"value": table_input("playz")}, "no asset 'playz'"),
        ({"value": table_input("ep_curve", asset="ep_model")}, "no table 'ep_curve'. Did you mean ep_curves"),
        ({"value": table_input("teams", ["team_nam"])}, "no column 'team_nam'"),
        ({"values": table_input("teams")}, "differ in value, values"),
    ],
)
def test_mistake_in_a_declaration_is_an_error_at_load_time(inputs, message):
    with pytest.raises(ValueError, match=message):
        AssetDeclaration("scores", build_score, inputs).validate(load_declarations())


def test_unknown_column_type_is_an_error_at_load_time():
    with pytest.raises(ValueError, match="has type INTEGER"):
        Column("count", "INTEGER", "A count.")


def test_asset_can_be_called_as_a_function(small_home):
    plays = small_home.store.read_table("plays", 2023, team_ratings.declaration.inputs["plays"].columns)
    assert set(team_ratings(2023, plays).tables["team_ratings"]["team"]) == set(plays["posteam"].dropna())
