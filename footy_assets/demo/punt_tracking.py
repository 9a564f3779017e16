"""Write a simulated league's punts as the files of the Big Data Bowl 2022."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from footy_assets.demo import punt_formation as slots
from footy_assets.demo.game_state import QUARTER_SECONDS
from footy_assets.demo.league import League
from footy_assets.demo.punt_flight import BLOCKED, FAKE, LATERAL_AIMS, OPERATION_TIME
from footy_assets.demo.punt_frames import build_tracking_table
from footy_assets.demo.punt_motion import FIELDED_RESULTS, SNAP_FLIGHT_FRAMES
from footy_assets.field import geometry

MAX_TRACKED_PUNTS = 900
# PFF's codes for how the ball came down. One that bounces is BF, or BB if it goes backward.
CONTACT_TYPES = {"Return": "CC", "Fair Catch": "CC", "Muffed": "MBDR", "Out of Bounds": "OOB", "Touchback": "DEZ"}
NULL_SCOUTING_COLUMNS = (
    *("returnDirectionIntended", "returnDirectionActual", "missedTackler", "assistTackler", "tackler"),
    *("kickoffReturnFormation", "specialTeamsSafeties"),
)


def write_punt_tracking(league: League, output_directory: Path) -> None:
    """Write the first weeks of `league.tracked_season` to `output_directory`, for `FOOTY_PUNT_TRACKING`."""
    season = league.tracked_season
    punts = _select_tracked_punts(league, season)
    lineups = _build_lineups(punts, league.rosters[league.rosters.season == season])
    tables = {
        "plays": _build_plays_table(punts, lineups),
        "games": _build_games_table(league.games[league.games.game_id.isin(punts.game_id)]),
        "players": _build_players_table(lineups.drop_duplicates("nfl_id")),
        "PFFScoutingData": _build_scouting_table(punts, lineups),
    }
    output_directory.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.convert_dtypes().to_csv(output_directory / f"{name}.csv", index=False, na_rep="NA", lineterminator="\n")
    tracking = build_tracking_table(punts, lineups, np.random.default_rng(abs(league.seed)))
    # Without Arrow's own schema in the file, its dictionary columns read back as plain text.
    pq.write_table(tracking, output_directory / f"tracking{season}.parquet", store_schema=False)


def _select_tracked_punts(league: League, season: int) -> pd.DataFrame:
    plays = league.plays[(league.plays.season == season) & (league.plays.season_type == "REG")]
    punts = league.punts.merge(plays.drop(columns=["result", "return_yards"]), on=["game_id", "play_id"])
    punts = punts[punts.week.rank(method="max") <= MAX_TRACKED_PUNTS].reset_index(drop=True)
    elapsed = pd.to_timedelta(punts.play_id * 2.5, unit="s")
    return punts.assign(
        leg=punts.posteam.map(league.punters[league.punters.season == season].set_index("team").leg),
        bounces=punts.bounces & ~punts.result.isin([BLOCKED, FAKE]),
        # Teams change ends every quarter.
        is_leftward=(punts.qtr % 2 == 0) == (punts.posteam_type == "home"),
        snapped_at=pd.to_datetime(punts.game_date) + pd.Timedelta(hours=17) + elapsed,
    )


def _build_lineups(punts: pd.DataFrame, roster: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each punt and formation slot, in that order."""
    formation = pd.DataFrame(slots.FORMATION).rename(columns={"position": "depth_chart_position"})
    rows = punts[["posteam", "defteam", "home_team"]].merge(formation.reset_index(names="slot"), how="cross")
    rows["team"] = rows.posteam.where(rows.slot < slots.PLAYERS_PER_TEAM, rows.defteam)
    rows["venue"] = np.where(rows.team == rows.home_team, "home", "away")
    return rows.merge(roster, on=["team", "depth_chart_position", "depth"], how="left")


def _select_slot(lineups: pd.DataFrame, slot: int) -> pd.DataFrame:
    return lineups[lineups.slot == slot].reset_index(drop=True)


def _build_plays_table(punts: pd.DataFrame, lineups: pd.DataFrame) -> pd.DataFrame:
    is_home, yardline = punts.posteam_type == "home", punts.yardline_100
    seconds = punts.half_seconds_remaining - QUARTER_SECONDS * punts.qtr.isin([1, 3])
    return pd.DataFrame(
        {
            "gameId": punts.old_game_id,
            "playId": punts.play_id,
            "playDescription": punts.desc.str.replace(r"\b\d+-(?=[A-Z]\.)", "", regex=True),
            "quarter": punts.qtr,
            "down": punts.down,
            "yardsToGo": punts.ydstogo,
            "possessionTeam": punts.posteam,
            "specialTeamsPlayType": "Punt",
            "specialTeamsResult": punts.result,
            "kickerId": _select_slot(lineups, slots.PUNTER).nfl_id.mask(punts.result == FAKE),
            "returnerId": _select_slot(lineups, slots.RETURNER).nfl_id.where(punts.result.isin(FIELDED_RESULTS)),
            "kickBlockerId": _select_slot(lineups, slots.BLOCKER).nfl_id.where(punts.result == BLOCKED),
            "yardlineSide": punts.posteam.where(yardline > 50, punts.defteam).mask(yardline == 50),
            "yardlineNumber": np.minimum(yardline, 100 - yardline),
            "gameClock": pd.to_datetime(seconds, unit="s").dt.strftime("%M:%S:00"),
            **dict.fromkeys(("penaltyCodes", "penaltyJerseyNumbers", "penaltyYards")),
            "preSnapHomeScore": punts.posteam_score.where(is_home, punts.defteam_score),
            "preSnapVisitorScore": punts.defteam_score.where(is_home, punts.posteam_score),
            "passResult": None,
            "kickLength": punts.kick_distance.mask(punts.result == BLOCKED),
            "kickReturnYardage": punts.return_yards.where(punts.result == "Return"),
            "playResult": punts.net_yards,
            "absoluteYardlineNumber": geometry.END_ZONE + yardline.where(punts.is_leftward, 100 - yardline),
        }
    )


def _build_scouting_table(punts: pd.DataFrame, lineups: pd.DataFrame) -> pd.DataFrame:
    def format_jerseys(*slot_indices: int) -> pd.Series:
        players = [_select_slot(lineups, slot) for slot in slot_indices]
        return pd.concat([player.team + " " + player.jersey_number.astype(str) for player in players], axis=1).agg(
            "; ".join, axis=1
        )

    is_snapped, has_flight = punts.result != FAKE, ~punts.result.isin([BLOCKED, FAKE])
    actual = np.select([punts.across < LATERAL_AIMS["L"] / 2, punts.across > LATERAL_AIMS["R"] / 2], ["L", "R"], "C")
    bounce = np.where(punts.end_distance < punts.distance, "BB", "BF")
    snap_columns = {
        "snapDetail": "OK",
        "snapTime": SNAP_FLIGHT_FRAMES / geometry.FRAMES_PER_SECOND,
        "operationTime": OPERATION_TIME,
        "gunners": format_jerseys(*slots.GUNNERS),
        "puntRushers": format_jerseys(slots.BLOCKER),
        "vises": format_jerseys(*slots.VISES),
    }
    flight_columns = {
        "hangTime": punts.hang_time,
        "kickType": np.where(punts.is_pooch, "A", "N"),
        "kickDirectionIntended": punts.intended,
        "kickDirectionActual": actual,
        "kickContactType": punts.result.map(CONTACT_TYPES).mask(punts.bounces, bounce),
    }
    ids = pd.DataFrame({"gameId": punts.old_game_id, "playId": punts.play_id})
    scouted = ids.join([pd.DataFrame(snap_columns)[is_snapped], pd.DataFrame(flight_columns)[has_flight]])
    return scouted.assign(**dict.fromkeys(NULL_SCOUTING_COLUMNS))


def _build_games_table(games: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "gameId": games.old_game_id,
            "season": games.season,
            "week": games.week,
            "gameDate": pd.to_datetime(games.gameday).dt.strftime("%m/%d/%Y"),
            "gameTimeEastern": games.gametime + ":00",
            "homeTeamAbbr": games.home_team,
            "visitorTeamAbbr": games.away_team,
        }
    )


def _build_players_table(players: pd.DataFrame) -> pd.DataFrame:
    # The real file has two formats each for heights and birth dates.
    has_primary_format = players.nfl_id % 5 > 0
    feet_and_inches = (players.height // 12).astype(str) + "-" + (players.height % 12).astype(str)
    return pd.DataFrame(
        {
            "nflId": players.nfl_id,
            "height": feet_and_inches.where(has_primary_format, players.height.astype(str)),
            "weight": players.weight,
            "birthDate": players.birth_date.where(
                has_primary_format, pd.to_datetime(players.birth_date).dt.strftime("%m/%d/%Y")
            ),
            "collegeName": players.college,
            "Position": players.depth_chart_position,
            "displayName": players.full_name,
        }
    )
