import shutil
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from footy_assets.orchestration.jobs import load_declarations
from footy_assets.pipeline.inputs import DBT_STEP
from footy_assets.pipeline.run_queue import RunQueue
from footy_assets.pipeline.update_plan import list_steps
from footy_assets_tests.source_helpers import SCHEDULE


def test_reference_files_never_share_a_run_with_derived_assets(loaded_home, source):
    source.edit(SCHEDULE, lambda games: games.assign(referee="changed"))
    loaded_home.store.record_failure("punt_outcome_models", "all", "It is ready at once, since it reads no schedule.")
    queue = RunQueue(load_declarations(), list_steps(load_declarations(), loaded_home, [2024], []))
    runs = []
    while run := queue.take():
        runs.append(run.names)
        queue.finish(run, (), ())
    assert runs[0] == ("games",)
    assert runs[1][0] == "punt_outcome_models"


def create_changed_queue(home, source):
    source.edit("pbp/play_by_play_2024.parquet", lambda plays: plays.assign(epa=plays.epa + 0.001))
    home.store.record_failure(DBT_STEP, "2024", "It needs a run, although this test executes none.")
    queue = RunQueue(load_declarations(), list_steps(load_declarations(), home, [2024], []))
    queue.attach_worker()
    run = queue.take()
    assert run.names == ("raw_pbp",)
    queue.finish(run, run.names, ())
    return queue


def test_dbt_is_left_for_an_idle_worker(loaded_home, source):
    assert create_changed_queue(loaded_home, source).take(is_worker=True).names == (DBT_STEP,)


def test_step_left_for_a_failed_worker_returns_to_the_main_process(loaded_home, source):
    queue = create_changed_queue(loaded_home, source)
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(queue.take)
        assert wait([run], timeout=0.5).not_done
        queue.detach_worker()
        assert run.result(timeout=30).names == (DBT_STEP,)


@pytest.mark.parametrize(("max_play_count", "expected_overlap"), [(10**9, True), (0, False)])
def test_models_of_many_plays_never_train_at_once(loaded_home, monkeypatch, max_play_count, expected_overlap):
    monkeypatch.setattr("footy_assets.pipeline.run_queue.MAX_PLAYS_FOR_TWO_MODELS", max_play_count)
    models = {"ep_model", "wp_model", "decision_model", "field_goal_model"}
    for name in (*models, "team_ratings", "passer_skills", "passer_weeks", "player_weeks"):
        shutil.rmtree(loaded_home.store.root / name)
    queue = RunQueue(load_declarations(), list_steps(load_declarations(), loaded_home, None, []))
    queue.attach_worker()
    first, second = queue.take(), queue.take(is_worker=True)
    assert models & set(first.names)
    assert bool(models & set(second.names)) == expected_overlap
