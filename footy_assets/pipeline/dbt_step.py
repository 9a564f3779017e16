"""The declaration of the step that builds a season's dbt models."""

from dataclasses import replace

import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.pipeline.declaration import AssetDeclaration, Partitioning
from footy_assets.pipeline.inputs import DBT_STEP, InputContext, computed_input, list_dbt_models, table_input
from footy_assets.storage.home import Home
from footy_assets.storage.reference import TableReference
from footy_assets.tables.catalog import get_all_tables
from footy_assets.tables.nflverse import GAMES, PLAYERS
from footy_assets.tables.pbp import PLAYER_ID_COLUMNS
from footy_assets.warehouse.dbt import list_project_files
from footy_assets.warehouse.marts import build_marts


# The schedule and the players change every night, but one season's rows of them seldom do.
def _select_season_games(games: pd.DataFrame, context: InputContext) -> pd.DataFrame:
    return games[games["season"] == context.season]


def _select_season_players(players: pd.DataFrame, context: InputContext) -> pd.DataFrame:
    id_columns = {"raw_pbp": PLAYER_ID_COLUMNS, "raw_rosters": ["gsis_id"]}
    frames = [
        context.store.get_reference(name, context.season, columns, name).read() for name, columns in id_columns.items()
    ]
    return players[players["gsis_id"].isin({id_ for frame in frames for name in frame for id_ in frame[name].unique()})]


def _build_season(
    season: int,
    raw_pbp: TableReference,
    raw_rosters: TableReference,
    games: pd.DataFrame,
    players: pd.DataFrame,
    home: Home,
) -> AssetOutput:
    raw_tables: dict = {"raw_pbp": raw_pbp, "raw_rosters": raw_rosters, "games": games, "players": players}
    return build_marts(season, raw_tables, home)


DBT_DECLARATION = AssetDeclaration(
    DBT_STEP,
    _build_season,
    {
        # DuckDB reads these two files itself, so they stay references.
        "raw_pbp": replace(table_input("raw_pbp"), load=lambda reference: reference),
        "raw_rosters": replace(table_input("raw_rosters", optional=True), load=lambda reference: reference),
        "games": table_input("games", [c.name for c in GAMES.columns], optional=True, where=_select_season_games),
        "players": table_input(
            "players", [c.name for c in PLAYERS.columns], optional=True, where=_select_season_players
        ),
        "home": computed_input(lambda context: context.home, is_hashed=False),
    },
    tables=[table for name, table in get_all_tables().items() if name in list_dbt_models()],
    partitioning=Partitioning.PARTITIONED,
    data_files=list_project_files(),
)
