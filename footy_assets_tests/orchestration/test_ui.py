"""`footy ui` with its daemon, in a real browser."""

from benchmarks.dagster_ui import start_ui, wait_until
from footy_assets_tests.cli_runner import COMMAND, build_environment
from footy_assets_tests.home_helpers import query

LEADERBOARD = "select player_id, adjusted from passer_ratings where season = 2024 and metric = 'epa' order by all"
STATUS_QUERY = """query ($asset: String!, $season: String) {
    assetNodeOrError(assetKey: {path: [$asset]}) { ... on AssetNode { staleStatus(partition: $season) } } }"""


def test_corrected_game_reaches_the_leaderboard_with_no_further_click(loaded_home, source, browser):
    def get_stale_status(asset, season=None):
        return ui.query(STATUS_QUERY, asset=asset, season=season)["staleStatus"]

    old_manifests, old_leaderboard = loaded_home.store.list_manifests(), query(loaded_home, LEADERBOARD)
    source.edit(2024, lambda p: p.assign(epa=p["epa"].mask(p["game_id"] == p["game_id"].iloc[0], p["epa"] * 0.9)))
    with start_ui(COMMAND, build_environment(loaded_home)) as ui:
        assert get_stale_status("stg_plays", "2024") == get_stale_status("passer_ratings") == "FRESH"
        page = browser.new_page()
        page.set_default_timeout(120_000)
        page.goto(f"{ui.url}/assets/raw_pbp?view=partitions&partition=2024")
        page.get_by_role("button", name="Materialize").first.click()
        with page.expect_response(lambda response: "LaunchPipelineExecution" in response.url):
            page.get_by_role("button", name="Launch 1 run").click()
        page.close()

        wait_until(lambda: get_stale_status("stg_plays", "2024") == "STALE", 300)
        assert get_stale_status("stg_plays", "2023") == "FRESH"
        wait_until(lambda: get_stale_status("passer_ratings") == "STALE", 300)
        wait_until(lambda: loaded_home.store.get_manifest("report") not in old_manifests, 300)
        assert set(ui.wait_for_runs(None)) == {"SUCCESS"}
        assert {get_stale_status(asset) for asset in ("ep_model", "passer_ratings", "warehouse", "report")} == {"FRESH"}

    assert query(loaded_home, LEADERBOARD) != old_leaderboard
    rebuilt = [manifest for manifest in loaded_home.store.list_manifests() if manifest not in old_manifests]
    assert not [manifest.asset for manifest in rebuilt if manifest.season == 2023 or manifest.asset.endswith("_model")]
