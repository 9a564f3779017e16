from pathlib import Path

import pandas as pd
import pytest

from footy_assets.asset_output import AssetOutput
from footy_assets.errors import CheckError, DamagedFileError
from footy_assets.stats.scores import Score
from footy_assets.storage.home import Home
from footy_assets.storage.integrity import prune_store
from footy_assets_tests.home_helpers import store_output


def build_scores(value, n=10, copies=1):
    return pd.DataFrame([Score("model", "variant", "rmse", "split", value, n)] * copies)


def store_score(**fields):
    store_output(Home.open(), "scores", AssetOutput({"model_scores": build_scores(**fields)}))


def read_scores():
    return Home.open().store.read_table("model_scores")["value"].tolist()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"n": 0}, "n must be at least 1"), ({"value": None}, "value must be filled"), ({"copies": 2}, "must be unique")],
)
def test_invalid_table_is_not_stored_and_its_rows_are_named(fields, cause):
    store_score(value=1.0)
    with pytest.raises(CheckError, match=f"{cause}.*model variant rmse split"):
        store_score(**{"value": 2.0} | fields)
    assert read_scores() == [1.0]
    assert cause in Home.open().store.list_failures()[0].message
    store_score(value=1.0)
    assert Home.open().store.list_failures() == []


def test_parquet_file_is_validated_as_a_table():
    output = AssetOutput(files={"model_scores.parquet": build_scores(1.0, copies=2).to_parquet()})
    with pytest.raises(CheckError, match="must be unique"):
        store_output(Home.open(), "scores", output)
    with pytest.raises(ValueError, match="returned undeclared"):
        store_output(Home.open(), "scores", AssetOutput(files={"undeclared.parquet": b""}))
    assert Home.open().store.list_manifests() == []


@pytest.mark.parametrize("rename_count", [0, 1])
def test_crash_at_any_rename_leaves_the_old_partition(monkeypatch, rename_count):
    store_score(value=1.0)
    allowed_renames, replace = iter(range(rename_count)), Path.replace

    def replace_or_interrupt(path, target):
        if next(allowed_renames, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_or_interrupt)
        store_score(value=2.0)
    assert read_scores() == [1.0]
    store_score(value=2.0)
    assert read_scores() == [2.0]


def test_reference_survives_a_commit_until_the_store_is_pruned():
    home = Home.open()
    store_score(value=1.0)
    reference = home.store.get_reference("model_scores")
    store_score(value=2.0)
    assert reference.read()["value"].tolist() == [1.0]
    prune_store(home, ["scores"])
    assert len(list((home.store.root / "scores").glob("all-*"))) == 1
    assert read_scores() == [2.0]


def test_flipped_bit_is_never_read():
    store_score(value=1.0)
    [path] = Home.open().store.get_reference("model_scores").paths
    content = bytearray(path.read_bytes())
    content[100] ^= 1
    path.write_bytes(content)
    with pytest.raises(DamagedFileError, match=str(path)):
        read_scores()
