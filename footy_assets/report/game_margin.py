"""Split a game's margin into its parts, and summarize it in a sentence."""

from collections import defaultdict
from typing import Any

import duckdb

from footy_assets.report.formatting import format_number
from footy_assets.report.game_queries import MARGIN_PARTS, build_games_query, build_part_totals_query
from footy_assets.warehouse.reader import fetch_records

Record = dict[str, Any]


def summarize_games(connection: duckdb.DuckDBPyConnection, condition: str) -> list[Record]:
    """Return the rows of `build_games_query(condition)`, each with these further keys.

    `leader` and `trailer` are the teams by score (the home team leads a tie), `margin` is the leader's, `parts` is the
    result of `split_margin`, and `headline` names the largest part.
    """
    totals: dict[str, dict[tuple[str, str], Record]] = defaultdict(dict)
    for row in fetch_records(connection, build_part_totals_query(condition)):
        totals[row["game_id"]][row["part"], row["team"]] = row
    games = fetch_records(connection, build_games_query(condition))
    for game in games:
        teams = (game["home_team"], game["away_team"])
        game["leader"], game["trailer"] = teams if game["home_score"] >= game["away_score"] else teams[::-1]
        game["margin"] = abs(game["home_score"] - game["away_score"])
        game["parts"] = split_margin(game, totals[game["game_id"]])
        game["headline"] = describe_margin(game)
    return games


def split_margin(game: Record, totals: dict[tuple[str, str], Record]) -> list[Record]:
    """Return the parts of `game`'s margin, largest first, from its `totals` by part and team.

    A part's `points` are the leader's EPA in it less the trailer's. The last part, "other", is the margin less the
    rest, so the points sum to the margin.
    """
    parts = []
    for name, label in MARGIN_PARTS.items():
        if name == "other":
            continue
        part: Record = {"part": name, "label": label}
        for side in ("leader", "trailer"):
            total = totals.get((name, game[side]), {"plays": 0, "epa": 0.0})
            part |= {f"{side}_plays": total["plays"], f"{side}_epa": round(total["epa"], 6)}
        parts.append(part | {"points": round(part["leader_epa"] - part["trailer_epa"], 6)})
    parts.sort(key=lambda part: -part["points"])
    remainder = round(game["margin"] - sum(part["points"] for part in parts), 6)
    return [*parts, dict.fromkeys(parts[0]) | {"part": "other", "label": MARGIN_PARTS["other"], "points": remainder}]


def describe_margin(game: Record) -> str:
    """Return a sentence on the part that gained `game`'s leader the most points."""
    part, leader, trailer = game["parts"][0], game["leader"], game["trailer"]
    if part["points"] <= 0:
        return f"No part of the game favored {leader} by EPA."
    verb = "was" if part["part"] in ("passing", "rushing") else "were"
    sentence = f"{part['label']} {verb} worth {format_number(part['points'], '.1f')} points to {leader}"
    if part["part"] == "turnovers":
        return f"{sentence}: {trailer} gave the ball away {_format_times(part['trailer_plays'])}" + (
            f", {leader} {_format_times(part['leader_plays'])}." if part["leader_plays"] else f", {leader} never."
        )
    leader_epa, trailer_epa = (format_number(part[f"{side}_epa"], "+.1f") for side in ("leader", "trailer"))
    return f"{sentence}: {leader_epa} EPA against {trailer}'s {trailer_epa}."


def _format_times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
