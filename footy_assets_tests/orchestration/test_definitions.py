from datetime import date, timedelta

import dagster as dg
import pytest

from footy_assets.orchestration import automation, jobs
from footy_assets.orchestration import instance as footy_instance
from footy_assets.orchestration.local_runner import lock_runner
from footy_assets.orchestration.partitions import register_seasons
from footy_assets.orchestration.refresh import source_updates
from footy_assets.orchestration.resources import SourcesResource, StoreResource
from footy_assets.storage.home import Home
from footy_assets_tests.home_helpers import hash_tables, query

RESOURCES = {"store": StoreResource(), "sources": SourcesResource()}


@pytest.fixture
def defs():
    from footy_assets.definitions import defs

    return defs


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral() as ephemeral:
        register_seasons(ephemeral, date.today())
        yield ephemeral


def materialize(defs, instance, *names, season=None, job=None):
    job = defs.resolve_job_def(job or (jobs.LOAD_SEASON if season else jobs.BUILD_LEADERBOARDS))
    keys = [dg.AssetKey(name) for name in names] or None
    return job.execute_in_process(instance=instance, partition_key=season, asset_selection=keys, raise_on_error=False)


def list_materialized(result):
    return {event.asset_key.path[0] for event in result.get_asset_materialization_events()}


def evaluate_automation(defs, instance, cursor=None):
    """Return the requested partitions of each requested asset, and the cursor."""
    result = dg.evaluate_automation_conditions(defs, instance, cursor=cursor)
    requested = {r.key.path[0]: result.get_requested_partitions(r.key) for r in result.results if r.true_subset.size}
    return requested, result.cursor


def test_every_asset_is_described_and_versioned_and_leads_to_the_report(loaded_home, defs):
    dg.Definitions.validate_loadable(defs)
    graph = defs.resolve_asset_graph()
    keys = graph.get_all_asset_keys() - {source_updates.key}
    assert dg.AssetSelection.assets("report").upstream().resolve(graph) == keys
    for node in map(graph.get, keys):
        assert node.description and "```" not in node.description, node.key
        assert node.kinds and node.code_version and node.is_executable, node.key
    assert all(graph.get_check_spec(key).description for key in graph.asset_check_keys)


def test_every_stored_check_result_is_declared_with_its_severity(loaded_home, defs):
    graph = defs.resolve_asset_graph()
    specs = {key.name: graph.get_check_spec(key) for key in graph.asset_check_keys}
    for result in (result for manifest in loaded_home.store.list_manifests() for result in manifest.check_results):
        assert specs[result.check].blocking or not result.blocking, result.check


def test_new_season_gets_a_partition_on_the_first_of_september():
    with dg.DagsterInstance.ephemeral() as instance:
        register_seasons(instance, date(2026, 8, 31))
        assert instance.get_dynamic_partitions("season")[::26] == ["1999", "2025"]
        register_seasons(instance, date(2026, 9, 1))
        assert instance.get_dynamic_partitions("season")[-1] == "2026"


def test_no_selection_publishes_a_season_that_failed(loaded_home, defs, instance, source):
    before = hash_tables(loaded_home)
    source.edit(2024, lambda plays: plays.assign(epa=plays["epa"] + 50))
    failed = materialize(defs, instance, "raw_pbp", season="2024")
    [check] = [check for check in failed.get_asset_check_evaluations() if check.check_name == "file_is_a_sound_season"]
    assert not failed.success
    assert (check.passed, check.severity, check.partition) == (False, dg.AssetCheckSeverity.ERROR, "2024")
    assert materialize(defs, instance, "plays", season="2024").success
    loaded_home.warehouse.unlink()
    assert materialize(defs, instance, "warehouse").success
    assert hash_tables(loaded_home) == before


def test_both_kinds_of_check_show_with_row_counts_and_previews(loaded_home, defs, instance):
    result = materialize(defs, instance, season="2024")
    checks = {check.check_name for check in result.get_asset_check_evaluations() if check.passed}
    assert {"raw_pbp_is_valid", "plays_is_valid", "plays_has_one_row_for_each_play"} <= checks
    metadata = {m.asset_key.path[0]: m.metadata for m in result.asset_materializations_for_node("dbt_models")}
    assert metadata["plays"]["dagster/row_count"].value == len(loaded_home.store.read_table("plays", 2024, ["epa"]))
    assert "Season 2024" in metadata["plays"]["preview"].value
    assert not list_materialized(result) & {"pass_tracking", "punt_tracking", "punts"}


def test_asset_without_data_is_skipped_and_does_not_hold_back_publication(loaded_home, defs, instance):
    assert list_materialized(materialize(defs, instance, "plays", season="2020")) == set()
    result = materialize(defs, instance)
    assert result.success
    assert {"warehouse", "report"} <= list_materialized(result)
    assert "closing_features" not in list_materialized(result)
    [observation] = result.asset_observations_for_node("closing_features")
    assert "No pass tracking is loaded" in observation.description
    [ratings] = result.asset_materializations_for_node("passer_ratings")
    assert "Season 2023" in ratings.metadata["preview"].value  # 2024 is in progress


def test_automation_follows_a_changed_season_and_no_other(loaded_home, defs, instance, source):
    requested, cursor = evaluate_automation(defs, instance)
    assert requested == {}
    source.edit(2024, lambda plays: plays.assign(epa=plays["epa"] / 2))
    source.edit("players/players.parquet", lambda players: players.assign(unused_column=1))
    materialize(defs, instance, "raw_pbp", "players", season="2024")
    requested, cursor = evaluate_automation(defs, instance, cursor)
    assert requested["plays"] == requested["stg_players"] == {"2024"}
    assert not {"warehouse", "report"} & set(requested)  # they wait for the season
    materialize(defs, instance, "plays", "passes", season="2024")
    requested, cursor = evaluate_automation(defs, instance, cursor)
    assert {"passer_ratings", "warehouse", "report"} <= set(requested)
    assert not {"plays", "raw_pbp", "arrival_models", "punt_arrival_models"} & set(requested)
    assert materialize(defs, instance, *requested).success
    assert evaluate_automation(defs, instance, cursor)[0] == {}


def test_automation_publishes_the_rest_after_a_failure(loaded_home, defs, instance, monkeypatch):
    monkeypatch.setattr("footy_assets.ratings.teams.rate_teams", lambda *_: 1 / 0)
    loaded_home.store.delete_partition("team_ratings", 2023)
    assert not materialize(defs, instance, "team_ratings", "warehouse", "report").success
    requested, _ = evaluate_automation(defs, instance)
    assert set(requested) == {"warehouse", "report"}
    assert materialize(defs, instance, *requested).success
    assert query(loaded_home, "select distinct season from team_efficiency where off_rating is not null") == [(2024,)]


def test_automation_retries_an_interrupted_run_a_bounded_number_of_times(loaded_home, defs, instance):
    loaded_home.store.delete_partition("report", "all")
    cursor, requests = None, []
    for _ in range(4):
        requested, cursor = evaluate_automation(defs, instance, cursor)
        requests.append(list(requested))
    assert requests == [["report"], ["report"], ["report"], []]


def test_refresh_job_requests_a_run_for_each_changed_or_failed_season(loaded_home, defs, instance, source):
    def list_requested_seasons():
        assert materialize(defs, instance, job=jobs.REFRESH).success
        context = dg.build_sensor_context(instance=instance, definitions=defs)
        with dg.partition_loading_context(dynamic_partitions_store=instance):
            return [r.partition_key for r in automation.changed_season_files.evaluate_tick(context).run_requests]

    assert list_requested_seasons() == []
    source.edit(2024, lambda plays: plays.assign(epa=plays["epa"] / 2))
    assert list_requested_seasons() == ["2024"]
    source.get_pbp_path(2023).unlink()
    assert list_requested_seasons() == ["2023", "2024"]


def test_every_refresh_renews_the_asset_whose_freshness_is_monitored(loaded_home, instance):
    with lock_runner(loaded_home, instance) as runner:
        runner.refresh()
    assert runner.run_count == 0
    assert instance.get_latest_materialization_event(source_updates.key)
    assert source_updates.get_asset_spec().freshness_policy.fail_window.to_timedelta() == timedelta(hours=50)


@pytest.mark.parametrize("simulated", [True, False])
def test_schedule_runs_twice_a_day_on_real_data(simulated):
    Home.open().claim(simulated)
    schedule = automation.nightly_refresh
    assert isinstance(schedule(store=StoreResource()), dg.SkipReason if simulated else dg.RunRequest)
    assert (schedule.cron_schedule, schedule.default_status) == ("0 10,17 * * *", dg.DefaultScheduleStatus.RUNNING)


def test_sensor_requests_one_run_for_each_state_of_the_tracking_files(instance, tmp_path, monkeypatch):
    def evaluate_sensor():
        requests = automation.new_tracking_files(dg.build_sensor_context(instance=instance, resources=RESOURCES))
        return [(request.partition_key, request.run_key) for request in requests]

    assert evaluate_sensor() == []
    (tmp_path / "passes/train").mkdir(parents=True)
    for name in ("supplementary_data.csv", "train/input_2023_w01.csv", "train/output_2023_w01.csv"):
        (tmp_path / "passes" / name).write_text("game_id\n")
    monkeypatch.setenv("FOOTY_PASS_TRACKING", str(tmp_path / "passes"))
    [(season, key)] = evaluate_sensor()
    assert season == "2023"
    assert evaluate_sensor() == [(season, key)]
    (tmp_path / "passes/train/input_2023_w01.csv").write_text("game_id\n1\n")
    assert evaluate_sensor() != [(season, key)]


def test_run_history_is_bounded_and_keeps_the_latest_materializations(loaded_home, defs, instance, monkeypatch):
    monkeypatch.setattr(footy_instance, "RETAINED_RUN_COUNT", 1)
    monkeypatch.setattr(footy_instance, "PRUNED_RUN_BATCH_SIZE", 0)
    selections = [("raw_rosters", "2023"), ("teams", "2023"), ("raw_rosters", "2023"), *[("raw_rosters", "2024")] * 2]
    run_ids = [materialize(defs, instance, name, season=season).run_id for name, season in selections]
    footy_instance.prune_run_history(instance)
    assert {run.run_id for run in instance.get_runs()} == {run_ids[1], run_ids[2], run_ids[4]}
