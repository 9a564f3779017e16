"""Sources of any size, made of relabelled copies of nflverse's whole 2024 files."""

import shutil
from pathlib import Path

import pandas as pd

TEMPLATE_SEASON = 2024
GAME_ID_COLUMNS = ("game_id", "old_game_id")
DATE_COLUMNS = ("gameday", "game_date")
SCHEDULE_FILE = "schedules/games.parquet"


def write_source(history: Path, directory: Path, seasons: range, last_week: int, copy_count: int = 1) -> Path:
    """Write an nflverse directory and return it. The last of `seasons` is in progress, with games to `last_week`.

    Args:
        history: The directory with the real 2024 files.
        copy_count: How many times each game is played. A copy's id has one more digit.
    """
    for name in ("players", "teams"):
        shutil.copytree(history / name, directory / name, copy_function=shutil.copyfile, dirs_exist_ok=True)
    games = pd.read_parquet(history / SCHEDULE_FILE).query("season == @TEMPLATE_SEASON")
    schedule = pd.concat(
        [_shift_season(_copy_games(games, copy_count), season) for season in seasons], ignore_index=True
    )
    is_unplayed = (schedule["season"] == seasons[-1]) & (schedule["week"] > last_week)
    schedule.loc[is_unplayed, ["result", "home_score", "away_score"]] = None
    _write_parquet(schedule, directory / SCHEDULE_FILE)
    for name in ("pbp/play_by_play_{}.parquet", "rosters/roster_{}.parquet"):
        rows = _copy_games(pd.read_parquet(history / name.format(TEMPLATE_SEASON)), copy_count)
        for season in seasons:
            path, is_in_progress = directory / name.format(season), season == seasons[-1] and "game_id" in rows
            if is_in_progress or not path.exists():
                _write_parquet(_shift_season(rows[rows["week"] <= last_week] if is_in_progress else rows, season), path)
    return directory


def _copy_games(rows: pd.DataFrame, copy_count: int) -> pd.DataFrame:
    id_columns = [name for name in GAME_ID_COLUMNS if name in rows]
    copies = [
        rows.assign(**{name: rows[name].astype(str) + str(index) for name in id_columns})
        for index in range(1, copy_count)
    ]
    return pd.concat([rows, *copies], ignore_index=True).astype(rows.dtypes) if id_columns else rows


def _shift_season(rows: pd.DataFrame, season: int) -> pd.DataFrame:
    texts = {name: rows[name].astype(str) for name in (*GAME_ID_COLUMNS, *DATE_COLUMNS) if name in rows}
    offset = season - TEMPLATE_SEASON
    shifted = {name: (text.str[:4].astype(int) + offset).astype(str) + text.str[4:] for name, text in texts.items()}
    return rows.assign(season=season, **shifted).astype(rows.dtypes)


def _write_parquet(rows: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    rows.to_parquet(path, index=False)
