from enum import StrEnum
from typing import Annotated, Any

import typer

from footy_assets.cli.output import (
    Format,
    FormatOption,
    print_records,
    print_rows,
    print_simulated_notice,
    print_text,
    print_to_stderr,
)
from footy_assets.errors import InputError
from footy_assets.report.filters import SITUATION_FILTERS, WEEKS, PlayFilter
from footy_assets.report.formatting import format_number
from footy_assets.report.measures import MEASURES, PASS_ZONE_MEASURES
from footy_assets.storage.home import Home

Records = list[dict[str, Any]]
TERMINAL_PLAYERS = 6


class Section(StrEnum):
    measures = "measures"
    targets = "targets"
    carries = "carries"
    pass_defense = "pass-defense"
    fourth_downs = "fourth-downs"
    next_game = "next-game"


def run_command(
    team: Annotated[str, typer.Argument(help="A team's code or name.")],
    season: Annotated[int | None, typer.Option(help="Default: the latest.")] = None,
    weeks: Annotated[str | None, typer.Option(help="Such as 10-14, or 3. Default: the regular season.")] = None,
    downs: Annotated[str | None, typer.Option(help="Such as 1-2, or 3.")] = None,
    distance: Annotated[str | None, typer.Option(help="Yards to go, such as 1-3.")] = None,
    yardline_100: Annotated[str | None, typer.Option(help="Yards from the opponent's goal line, such as 1-20.")] = None,
    quarters: Annotated[str | None, typer.Option(help="Such as 1-2, or 4. Overtime is 5.")] = None,
    lead: Annotated[str | None, typer.Option(help="The offense's lead in points, such as -8..8 or 9-99.")] = None,
    wp: Annotated[str | None, typer.Option(help="The offense's win probability in percent, such as 10-90.")] = None,
    section: Annotated[Section | None, typer.Option(help="Default: all in a table; measures in CSV and JSON.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """A team's offense and defense with league ranks, who gets the ball, and its fourth downs."""
    options = {"downs": downs, "distance": distance, "yardline_100": yardline_100, "quarters": quarters}
    options |= {"lead": lead, "wp": wp}
    ranges = {name: SITUATION_FILTERS[name].parse(text) for name, text in options.items() if text is not None}
    home = Home.open()
    code, play_filter, sections = _load_sections(
        home, team, season, None if weeks is None else WEEKS.parse(weeks), ranges
    )
    print_simulated_notice(home.simulated)
    if format is Format.table:
        print_text(f"{code}, {play_filter.describe()}{', simulated' if home.simulated else ''}")
        for name in [section] if section else Section:
            _print_section(name, sections[name])
        return
    records = [{"season": play_filter.season, "team": code} | row for row in sections[section or Section.measures]]
    print_rows(list(records[0]) if records else ["season", "team"], [list(r.values()) for r in records], format)
    if not records:
        print_to_stderr(_EMPTY_MESSAGES[section or Section.measures])


def _load_sections(
    home: Home, team: str, season: int | None, weeks: tuple[int, int] | None, ranges: dict[str, tuple[int, int]]
) -> tuple[str, PlayFilter, dict[Section, Records]]:
    # Imported here so that other commands do not load DuckDB.
    from footy_assets.report import scouting
    from footy_assets.report.views import create_views
    from footy_assets.warehouse.names import find_team
    from footy_assets.warehouse.reader import connect

    with connect(home) as connection:
        create_views(connection)
        code = find_team(connection, team)
        last_weeks = dict(connection.sql("select season, max(week) from team_games group by all order by 1").fetchall())
        play_filter = PlayFilter(max(last_weeks, default=0) if season is None else season, weeks, ranges)
        if play_filter.season not in last_weeks:
            raise InputError(
                f"Season {play_filter.season} is not loaded. Choose from {', '.join(map(str, last_weeks))}, "
                f"or run `footy backfill {play_filter.season}`."
            )
        figures = scouting.compute_team_figures(connection, code, play_filter, MEASURES.values())
        if not figures:
            raise InputError(
                f"{code} has no runs or dropbacks in {play_filter.describe()}. "
                f"That season is loaded up to week {last_weeks[play_filter.season]}; try wider filters."
            )
        zones = scouting.compute_team_figures(connection, code, play_filter, PASS_ZONE_MEASURES.values(), ["defense"])
        next_game = scouting.find_next_game(connection, code)
        sections = {
            Section.measures: [figure._asdict() for figure in figures],
            Section.targets: scouting.compute_usage(connection, code, play_filter, "targets"),
            Section.carries: scouting.compute_usage(connection, code, play_filter, "carries"),
            Section.pass_defense: [figure._asdict() for figure in zones],
            Section.fourth_downs: scouting.compute_fourth_down_tendencies(connection, code, play_filter),
            Section.next_game: [next_game] if next_game else [],
        }
    return code, play_filter, sections


_EMPTY_MESSAGES = {
    Section.targets: "No targets under these filters.",
    Section.carries: "No carries under these filters.",
    Section.pass_defense: "No pass faced under these filters has a recorded depth and side.",
    Section.fourth_downs: "No graded fourth downs under these filters. Grades need a completed season.",
    Section.next_game: "The schedule has no later game.",
}


def _print_section(section: Section, records: Records) -> None:
    print()
    if not records:
        print_text(_EMPTY_MESSAGES[section])
    elif section is Section.measures:
        for side in ("offense", "defense"):
            _print_figures(side, [record for record in records if record["side"] == side])
            print()
        print_text("Rank 1 is the best, for a defense too. * A tendency: rank 1 is the most.")
    elif section is Section.pass_defense:
        _print_figures("EPA per pass allowed", records)
    elif section is Section.fourth_downs:
        columns = {"model_call": ("the model said", ""), "decisions": ("times", ".0f"), "go_count": ("went", ".0f")}
        columns |= {"go_rate": ("rate", ".0%"), "league_go_rate": ("league", ".0%"), "wp_lost": ("wins lost", ".2f")}
        coaches = dict.fromkeys(name for record in records for name in (record["coach"] or "").split(", "))
        print_records(f"Fourth downs: {', '.join(coaches)}", records, columns)
    elif section is Section.next_game:
        [game] = records
        opponent = f"{'home to' if game['is_home'] else 'at'} {game['opponent']}"
        print_text(f"Next: {opponent}, week {game['week']} of {game['season']}, {game['gameday']}.")
    else:
        columns = {"name": (section.value, ""), "position": ("", ""), "plays": ("plays", ".0f")}
        columns |= {"share": ("share", ".0%"), "epa_per_play": ("EPA per play", "+.2f")}
        print_records("", records[:TERMINAL_PLAYERS], columns)


def _print_figures(header: str, figures: Records) -> None:
    rows = []
    for figure in figures:
        measure = (MEASURES | PASS_ZONE_MEASURES)[figure["measure"]]
        row = {name: format_number(figure[name], measure.format) for name in ("value", "low", "high", "league")}
        rank = f"{figure['rank']:>2} of {figure['teams']}{'*' if measure.better == 'neither' else ''}"
        row |= {"label": measure.label, "interval": f"{row['low']:>6} to {row['high']:>6}"}
        rows.append(figure | row | {"rank": "few plays" if figure["is_small_sample"] else rank})
    columns = {"label": (header, ""), "value": ("value", ".0f"), "rank": ("rank", ""), "interval": ("90% interval", "")}
    print_records("", rows, columns | {"league": ("league", ".0f"), "plays": ("plays", ".0f")})
