"""Synthetic punts in the Big Data Bowl's layout, and models whose results have a closed form."""

import numpy as np
import pandas as pd

from footy_assets.punting import landings
from footy_assets.punting.aiming import PuntSituation
from footy_assets.punting.bounce import BounceModel
from footy_assets.punting.conditions import EventModel
from footy_assets.punting.execution import ExecutionModel
from footy_assets.punting.landing_values import LandingEvaluator
from footy_assets.punting.punts import build_punts
from footy_assets.punting.state_values import YARD_LINES, StateValues
from footy_assets.sources.punt_tracking import ingest_punts, list_punt_files
from footy_assets.sources.tracking_files import TrackingSource

GAME, SNAP, KICK = 2020091300, 11, 32
POINTS_PER_YARD = 0.06


def make_punt(result="Return", **overrides):
    """From the own 30, left hash: 45 yards in 4.4 seconds, to 10 yards right of the middle."""
    defaults = {
        "line": 30,
        "distance": 45,
        "across": 10,
        "hang": 4.4,
        "length": 45,
        "returned": None,
        "event": "punt_received",
    }
    return (
        defaults
        | {"result": result, "leftward": False, "tracked": True, "player_count": 22, "description": "punts"}
        | overrides
    )


def write_download(directory, punts):
    directory.mkdir(exist_ok=True)
    ids = [{"gameId": GAME, "playId": 100 * number} for number in range(1, len(punts) + 1)]
    tables = {
        "games": [{"gameId": GAME, "season": 2020}],
        "players": [{"nflId": 1, "displayName": "Synthetic Punter"}],
        "plays": [key | _make_play_row(punt) for key, punt in zip(ids, punts, strict=True)],
        "PFFScoutingData": [
            key | {"hangTime": punt["hang"], "kickDirectionIntended": "R"} for key, punt in zip(ids, punts, strict=True)
        ],
        "tracking2020": [
            key | row for key, punt in zip(ids, punts, strict=True) if punt["tracked"] for row in _iter_frame_rows(punt)
        ],
    }
    for name, rows in tables.items():
        pd.DataFrame(rows).to_csv(directory / f"{name}.csv", index=False, na_rep="NA")
    return directory


def read_download(path):
    download = TrackingSource(path, "FOOTY_PUNT_TRACKING")
    raw = ingest_punts(2020, list_punt_files(download, 2020)).tables
    return build_punts(2020, raw["punt_plays"], raw["punt_moments"])


def _make_play_row(punt):
    return {
        "playDescription": punt["description"],
        "possessionTeam": "OAK",
        "specialTeamsPlayType": "Punt",
        "specialTeamsResult": punt["result"],
        "kickerId": 1,
        "yardlineSide": "OAK" if punt["line"] < 50 else None if punt["line"] == 50 else "KC",
        "yardlineNumber": min(punt["line"], 100 - punt["line"]),
        "kickLength": punt["length"],
        "kickReturnYardage": punt["returned"],
    }


def _iter_frame_rows(punt):
    """Only the frames near the key moments. The players' ids run against their order on the field."""
    arrival = KICK + round(10 * (punt["hang"] or 4.4))
    events = {SNAP: "ball_snap", KICK: "punt", arrival + punt.get("late", 0): punt["event"]}
    for frame in sorted({1, *events, arrival, arrival + 30}):
        flown = np.clip((frame - KICK) / (arrival - KICK), 0, 1)
        ball = (0, -3) if frame < KICK else (-10 + flown * (punt["distance"] + 10), -3 + flown * (punt["across"] + 3))
        players = [(1, "home", -14, -3), (22, "away", 45, 0)]
        players += [(11 - slot, "home", 30 * flown - 1, 4 * slot - 18) for slot in range(10)]
        players += [(21 - slot, "away", 25 * flown + 1, 4 * slot - 18) for slot in range(10)]
        for nfl_id, team, downfield, across in [*players[: punt["player_count"]], (None, "football", *ball)]:
            x, y = 10 + punt["line"] + downfield, 160 / 6 - across
            x, y = (120 - x, 160 / 3 - y) if punt["leftward"] else (x, y)
            yield {
                "frameId": frame,
                "nflId": nfl_id,
                "team": team,
                "event": events.get(frame) or "None",
                "playDirection": "left" if punt["leftward"] else "right",
                "x": round(x, 2),
                "y": round(y, 2),
            }


def make_evaluator(chances=(1, 0, 0), runback=10, roll=6, muffs=0.0, saves=0.0, errors=(0,), drift=1e-6, **events):
    """Return an evaluator with one forecast everywhere. A yard is worth POINTS_PER_YARD, and the snap is worth 0."""
    knots = (landings.TO_GOAL_KNOTS, landings.DISTANCE_KNOTS, landings.ACROSS_KNOTS, landings.HANG_TIME_KNOTS)
    forecasts = np.broadcast_to(np.float32([*chances, runback, roll]), (2, *map(len, knots), 5)).copy()
    real_punts = np.array([[40, 30, 20], [42, 32, -21], [40, 30, 0], [80, 70, 20]], dtype=float)
    bounce = BounceModel(6, drift, saves)
    table = landings.LandingTable(forecasts, np.array(errors, dtype=float), bounce, muffs, 0.5, real_punts)
    values = StateValues(np.zeros(99), -POINTS_PER_YARD * YARD_LINES, np.full(99, 4.0), touchdown=-7, safety=-2)
    return LandingEvaluator(table, values, EventModel(**events))


def make_execution_model(**overrides):
    """Return a model with SDs of 5 yards downfield, 7 across and 0.3 s at every effort."""
    covariance = np.array([[25, 0, 0.75], [0, 49, 0], [0.75, 0, 0.09]])
    defaults = {"covariances": np.stack([covariance] * 3), "efforts": np.array([0.8, 0.9, 1]), "leg": 47}
    return ExecutionModel(**defaults | {"hang_time": 4.4} | overrides)


def make_situation(evaluator, yardline, hash="middle", **execution_overrides):
    return PuntSituation(evaluator, make_execution_model(**execution_overrides), yardline, hash)
