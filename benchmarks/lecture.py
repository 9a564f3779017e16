"""The lecture's rows and model formulas, which the solver is both timed and tested on."""

from pathlib import Path

import pandas as pd

COVARIATES = "air_yards + posteam_type + shotgun + no_huddle + qb_hit + pass_location"
NULL = "epa ~ 1 + (1|passer_player_id)"
FULL = f"{NULL} + {COVARIATES}"
CROSSED = f"{FULL} + (1|receiver_player_id) + (1|defteam)"
_CROSSED_INTERCEPTS = "(1|passer_player_id) + (1|receiver_player_id) + (1|defteam)"
SLOPES = "epa ~ depth + qb_hit + (1 + depth|passer_player_id) + (1|defteam)"
BINOMIAL = f"complete_pass ~ depth + qb_hit + pass_location + {_CROSSED_INTERCEPTS}"
_COLUMNS = ["epa", "complete_pass", "passer_player_id", "receiver_player_id", "defteam", *COVARIATES.split(" + ")]


def load_lecture_passes(data_directory: Path, season: int = 2024) -> pd.DataFrame:
    """Return the regular-season passes of `season`, with `depth` as air yards / 10.

    The lecture selects passes by their descriptions, so these differ slightly from the `passes` table.
    """
    path = data_directory / "nflverse" / "pbp" / f"play_by_play_{season}.parquet"
    filters = [("play_type", "==", "pass"), ("season_type", "==", "REG")]
    plays = pd.read_parquet(path, columns=[*_COLUMNS, "desc"], filters=filters)
    passes = plays.loc[~plays["desc"].str.contains("TWO-POINT CONVERSION ATTEMPT|sacked"), _COLUMNS]
    return passes.assign(depth=passes["air_yards"] / 10)
