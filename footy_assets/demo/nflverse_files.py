"""Write a simulated league in the layout of nflverse's releases."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from footy_assets.demo.league import League

# The real rosters hold these as floats, since some players lack them.
ROSTER_FLOAT_COLUMNS = ("jersey_number", "height", "weight", "years_exp", "entry_year", "rookie_year", "draft_number")


def write_nflverse(league: League, output_directory: Path) -> None:
    """Write `league` to `output_directory`, which is then a valid value of `FOOTY_NFLVERSE`."""
    rosters = league.rosters.astype({"nfl_id": str, **dict.fromkeys(ROSTER_FLOAT_COLUMNS, float)})
    rosters = rosters.drop(columns="depth").rename(columns={"nfl_id": "gsis_it_id"})
    for season, plays in league.plays.groupby("season"):
        roster = rosters[rosters.season == season].assign(week=plays.week.max(), game_type="REG")
        _write_parquet(plays, output_directory / "pbp" / f"play_by_play_{season}.parquet")
        _write_parquet(roster, output_directory / "rosters" / f"roster_{season}.parquet")
    _write_parquet(
        league.players.astype({"nfl_id": str, "jersey_number": str}), output_directory / "players" / "players.parquet"
    )
    _write_parquet(league.games, output_directory / "schedules" / "games.parquet")
    _write_parquet(league.teams, output_directory / "teams" / "teams_colors_logos.parquet")


def _write_parquet(frame: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    table = pa.Table.from_pandas(frame, preserve_index=False)
    # A text column that no row fills would otherwise be written with no type.
    schema = pa.schema(field.with_type(pa.string()) if field.type == pa.null() else field for field in table.schema)
    pq.write_table(table.cast(schema), path)
