from enum import StrEnum
from typing import Annotated, Any

import typer

from footy_assets.cli.output import (
    Format,
    FormatOption,
    print_json,
    print_records,
    print_rows,
    print_simulated_notice,
    print_text,
    print_to_stderr,
)
from footy_assets.report.formatting import format_number
from footy_assets.storage.home import Home

Review = dict[str, Any]
_CHART_LEVELS = "▁▂▃▄▅▆▇█"
_NO_MODEL = "It needs a model trained on a completed season: run `footy backfill 2024`, or `footy rebuild`."


class Section(StrEnum):
    parts = "parts"
    win_probability = "win-probability"
    biggest_plays = "biggest-plays"
    decisions = "decisions"
    players = "players"
    drives = "drives"


def run_command(
    game: Annotated[str, typer.Argument(help="A game id such as 2024_20_WAS_DET, or a team's code or name.")],
    season: Annotated[int | None, typer.Option(help="With a team. Default: its latest.")] = None,
    week: Annotated[int | None, typer.Option(help="With a team. Default: its latest.")] = None,
    section: Annotated[Section | None, typer.Option(help="Default: all; in CSV, the parts of the margin.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Review one game: where the margin came from, the biggest plays, decisions, players and drives."""
    # Imported here so that other commands do not load DuckDB.
    from footy_assets.report.game_review import find_game, load_game_review
    from footy_assets.warehouse.reader import connect

    home = Home.open()
    with connect(home) as connection:
        review = load_game_review(connection, *find_game(connection, game, season, week))
    print_simulated_notice(home.simulated)
    if format is Format.table:
        _print_headline(review, home.simulated)
        for name in [section] if section else Section:
            print()
            _PRINTERS[name](review)
    elif format is Format.json and section is None:
        print_json(review)
    else:
        name = section or Section.parts
        keys = ("game_id", "leader", "trailer") if name is Section.parts else ("game_id",)
        records = [{key: review[key] for key in keys} | record for record in review[name.name]]
        print_rows(list(records[0]) if records else keys, [list(record.values()) for record in records], format)
        if not records:
            print_to_stderr(f"No rows of {name.value} for this game. {_NO_MODEL}")


def _print_headline(review: Review, simulated: bool) -> None:
    score = "{away_team} {away_score} at {home_team} {home_score}".format(**review)
    details = [f"week {review['week']} of {review['season']}", review["gameday"]]
    details += [not review["is_final"] and "in progress", simulated and "simulated"]
    print_text(", ".join([score, *filter(None, details)]))
    print_text(review["headline"])


def _print_parts(review: Review) -> None:
    leader, trailer = review["leader"], review["trailer"]
    total = dict.fromkeys(review["parts"][0]) | {"label": "Margin", "points": review["margin"]}
    columns = {"label": ("part", ""), "points": (f"points to {leader}", "+.1f")}
    columns |= {"leader_epa": (f"{leader} EPA", "+.1f"), "leader_plays": ("plays", ".0f")}
    columns |= {"trailer_epa": (f"{trailer} EPA", "+.1f"), "trailer_plays": ("plays", ".0f")}
    print_records("Where the margin came from", [*review["parts"], total], columns)


def _print_win_probability(review: Review) -> None:
    """One character for each minute, at the probability before that minute's last play."""
    if not (points := review["win_probability"]):
        print_text(f"This game has no win probability. {_NO_MODEL}")
        return
    by_minute = {int(point["minute"]): point["home_wp"] for point in points}
    characters, probability = [], 0.5
    for minute in range(max(by_minute) + 1):
        probability = by_minute.get(minute, probability)
        characters.append(_CHART_LEVELS[min(int(probability * len(_CHART_LEVELS)), len(_CHART_LEVELS) - 1)])
    probabilities = [point["home_wp"] for point in points]
    low, high = (format_number(extreme(probabilities), ".0%") for extreme in (min, max))
    print_text(f"{review['home_team']}'s win probability by minute, from {low} at its lowest to {high}")
    print_text("".join(characters))
    print_text("".join(label.ljust(15) for label in ("Q1", "Q2", "Q3", "Q4", "OT")[: 4 + (len(characters) > 61)]))


def _print_biggest_plays(review: Review) -> None:
    columns = {"team": ("for", ""), "swing": ("win prob.", "+.0%"), "points": ("EPA", "+.1f")}
    print_records("Biggest plays", review["biggest_plays"], columns | {"situation": ("situation", "")}, "description")


def _print_decisions(review: Review) -> None:
    if not review["decisions"]:
        print_text(f"No fourth down or try of this game is graded. {_NO_MODEL}")
        return
    records = []
    for decision in review["decisions"]:
        choice, best = (decision[key].replace("field_goal", "FG") for key in ("decision", "recommendation"))
        if decision["grade"] == "mistake":
            grade = f"{best}: -{format_number(decision['wp_lost'], '.1%')}"
        else:
            grade = decision["grade"].replace("_", "-")
        situation = decision["situation"] + (", try" if decision["type"] == "try" else "")
        records.append({"situation": situation, "choice": choice, "grade": grade})
    columns = {"situation": ("situation", ""), "choice": ("chose", ""), "grade": ("grade", "")}
    print_records("Fourth downs and tries; a mistake shows the better choice and its cost", records, columns)


def _print_players(review: Review) -> None:
    common = {"yards": ("yards", ".0f"), "touchdowns": ("TD", ".0f"), "epa": ("EPA", "+.1f")}
    common |= {"success_rate": ("success", ".0%")}
    counts = {
        "passer": {"plays": ("dropbacks", ".0f"), "interceptions": ("INT", ".0f")},
        "receiver": {"plays": ("targets", ".0f"), "completions": ("caught", ".0f")},
        "rusher": {"plays": ("runs", ".0f")},
    }
    for index, (role, columns) in enumerate(counts.items()):
        players = sorted((p for p in review["players"] if p["role"] == role), key=lambda player: player["team"])
        if index:
            print()
        print_records("", players, {"name": (role, ""), "team": ("team", ""), **columns, **common})


def _print_drives(review: Review) -> None:
    columns = {"team": ("team", ""), "clock": ("start", ""), "start": ("at", ""), "plays": ("plays", ".0f")}
    columns |= {"yards": ("yards", ".0f"), "epa": ("EPA", "+.1f"), "result": ("result", "")}
    print_records("Drives", review["drives"], columns)


_PRINTERS = {
    Section.parts: _print_parts,
    Section.win_probability: _print_win_probability,
    Section.biggest_plays: _print_biggest_plays,
    Section.decisions: _print_decisions,
    Section.players: _print_players,
    Section.drives: _print_drives,
}
