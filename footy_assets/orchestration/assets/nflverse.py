"""nflverse's files, checked and stored. A file that fails a blocking check leaves the last good version in place."""

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.orchestration.decorators import validated_asset
from footy_assets.orchestration.partitions import SEASONS
from footy_assets.pipeline.inputs import InputContext, computed_input
from footy_assets.pipeline.source_inputs import PBP_FILE, SCHEDULE_FILE, nflverse_input, previous_table_input
from footy_assets.quality.pbp import COMPLETE_GAMES_CHECK
from footy_assets.sources import pbp, reference
from footy_assets.sources.download import SourceFile
from footy_assets.sources.nflverse_files import PRINTABLE_TEXT_CHECK
from footy_assets.tables.nflverse import GAMES, PLAYERS, RAW_ROSTERS, TEAMS

KINDS = ("python", "parquet")
_WARNING_CHECK_NAMES = {
    COMPLETE_GAMES_CHECK,
    PRINTABLE_TEXT_CHECK,
    pbp.NO_REJECTIONS_CHECK,
    pbp.NO_REPAIRS_CHECK,
    reference.FULL_ROSTERS_CHECK,
}


def _select_warning_checks(checks: dict[str, str]) -> dict[str, str]:
    return {name: description for name, description in checks.items() if name in _WARNING_CHECK_NAMES}


@validated_asset(
    group_name="reference",
    kinds=KINDS,
    ins={
        "file": nflverse_input(SCHEDULE_FILE, "games"),
        "stored": previous_table_input("games", [column.name for column in GAMES.columns]),
    },
    tables=[GAMES],
    checks=reference.SCHEDULE_CHECKS,
    warning_checks=_select_warning_checks(reference.SCHEDULE_CHECKS),
)
def games(file: SourceFile, stored: pd.DataFrame | None) -> AssetOutput:
    """nflverse's schedule and results, which determine the current season and which games should have plays."""
    return reference.ingest_schedule(file, stored)


@validated_asset(
    group_name="reference",
    kinds=KINDS,
    ins={
        "file": nflverse_input("teams/teams_colors_logos.parquet", "teams"),
        "stored": previous_table_input("teams"),
    },
    tables=[TEAMS],
    checks=reference.TEAM_CHECKS,
    warning_checks=_select_warning_checks(reference.TEAM_CHECKS),
)
def teams(file: SourceFile, stored: pd.DataFrame | None) -> AssetOutput:
    """Each franchise's name and colours."""
    return reference.ingest_teams(file, stored)


@validated_asset(
    group_name="reference",
    kinds=KINDS,
    ins={"file": nflverse_input("players/players.parquet", "players"), "stored": previous_table_input("players")},
    tables=[PLAYERS],
    checks=reference.PLAYER_CHECKS,
    warning_checks=_select_warning_checks(reference.PLAYER_CHECKS),
)
def players(file: SourceFile, stored: pd.DataFrame | None) -> AssetOutput:
    """Every player's name, and the link from his id in the tracking files to his id in play-by-play."""
    return reference.ingest_players(file, stored)


@validated_asset(
    group_name="play_by_play",
    kinds=KINDS,
    partitions_def=SEASONS,
    ins={
        "file": nflverse_input("rosters/roster_{season}.parquet", "raw_rosters"),
        "stored": previous_table_input("raw_rosters"),
    },
    tables=[RAW_ROSTERS],
    checks=reference.ROSTER_CHECKS,
    warning_checks=_select_warning_checks(reference.ROSTER_CHECKS),
)
def raw_rosters(season: int, file: SourceFile, stored: pd.DataFrame | None) -> AssetOutput:
    """A season's rosters, with one row for each player."""
    return reference.ingest_roster(file, season, stored)


def _read_earlier_records(context: InputContext) -> dict[str, pd.DataFrame] | None:
    """Offline, the stored plays are ingested again, and the records of their first ingestion must be kept."""
    names = [table.name for table in pbp.PBP_TABLES[1:]]
    store = context.store
    return (
        {n: store.get_reference(n, context.season, asset="raw_pbp").read() for n in names} if context.offline else None
    )


@validated_asset(
    group_name="play_by_play",
    kinds=KINDS,
    partitions_def=SEASONS,
    ins={
        "file": nflverse_input(PBP_FILE, "raw_pbp", required=True),
        "stored": previous_table_input("raw_pbp", pbp.COMPARED_COLUMNS),
        "earlier_records": computed_input(_read_earlier_records, is_hashed=False),
    },
    tables=pbp.PBP_TABLES,
    checks=pbp.PBP_CHECKS,
    warning_checks=_select_warning_checks(pbp.PBP_CHECKS),
)
def raw_pbp(
    season: int, file: SourceFile, stored: pd.DataFrame | None, earlier_records: dict[str, pd.DataFrame] | None
) -> AssetOutput:
    """A season of nflverse's play-by-play, with wrong plays repaired or rejected, and one code for each franchise."""
    return (
        pbp.reingest_plays(file, season, earlier_records) if earlier_records else pbp.ingest_plays(file, season, stored)
    )
