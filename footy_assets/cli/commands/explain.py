"""The `footy explain` command."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from footy_assets.cli.output import Format, FormatOption, print_rows, print_simulated_notice, print_to_stderr
from footy_assets.text import replace_control_characters

if TYPE_CHECKING:
    from footy_assets.closing.explanation import Explanation


def run_command(
    game: Annotated[str, typer.Argument(help="nflverse's game id (2023_10_HOU_CIN) or the tracking's (2023111202).")],
    play: Annotated[int, typer.Argument(help="The play's id.")],
    defender: Annotated[
        str | None,
        typer.Option("--defender", "--player", help="An id or part of a name. Default: who ended nearest the ball."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The directory for the pictures. Default: explain, in the home.")
    ] = None,
    pictures: Annotated[bool, typer.Option(help="Draw his angle, distance and path.")] = True,
    format: FormatOption = Format.table,
) -> None:
    """Why a defender was early or late to a pass."""
    from footy_assets.api.closing import explain_flight
    from footy_assets.storage.home import Home

    home = Home.open()
    explanation = explain_flight(home.store, game, play, defender)
    print_simulated_notice(home.simulated)
    if format is Format.table:
        _print_explanation(explanation)
    else:
        row = explanation.flight.to_frame().T.to_dict("records")[0]
        row |= {"factor": explanation.factor, "sentence": explanation.sentence}
        print_rows(list(row), [list(row.values())], format)
    if pictures:
        _save_charts(explanation, out or home.path / "explain", home.simulated)


def _print_explanation(explanation: "Explanation") -> None:
    flight, means = explanation.flight, explanation.group_means
    print(
        replace_control_characters(flight.description or f"Play {flight.play_id} of {flight.old_game_id}"), end="\n\n"
    )
    print(replace_control_characters(explanation.sentence), end="\n\n")
    print_rows(("factor", "this play", "expected", "yards over expected"), explanation.factor_rows, Format.table)
    summary_lines = [
        f"He began {flight.start_distance:.1f} yards away and ended {flight.end_distance:.1f} away, "
        f"after running {flight.path_yards:.2f} in {flight.flight_time:.1f} s.",
        f"Reaction score {flight.reaction_score:.1f} ({flight.position_group or 'league'} average "
        f"{means.reaction_score:.2f}, on all passes).",
    ]
    if not math.isnan(flight.ctve):
        summary_lines.append(
            f"CTvE {flight.ctve:+.2f} s ({flight.ctve_pct:+.0f}%); anticipation {flight.anticipation:+.2f} s."
        )
    print("", *summary_lines, sep="\n", flush=True)
    if explanation.other_defenders:
        print_to_stderr(f"Also tracked, for --defender: {', '.join(explanation.other_defenders)}.")


def _save_charts(explanation: "Explanation", output_directory: Path, simulated: bool) -> None:
    from footy_assets.charts.closing_play import plot_angle, plot_distance, plot_path
    from footy_assets.charts.render import save_chart

    flight, frames = explanation.flight, explanation.frames
    charts = {
        "angle": plot_angle(flight, frames),
        "distance": plot_distance(flight, frames, explanation.group_means.speed),
        "path": plot_path(flight, frames),
    }
    for name, chart in charts.items():
        path = output_directory / f"{flight.old_game_id}-{flight.play_id}-{flight.nfl_id}-{name}.png"
        save_chart(chart, path, simulated)
        print_to_stderr(f"Wrote {path}")
