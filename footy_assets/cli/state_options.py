"""The options that describe a game state, shared by every command that takes one."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from footy_assets.cli.output import Format
from footy_assets.cli.state_request import StateRequest

_OPTIONS: dict[str, tuple[Any, Any]] = {
    "down": (int, typer.Option(min=1, max=4, help="The down.")),
    "distance": (float, typer.Option(help="Yards to go for a first down.")),
    "yardline": (str, typer.Option(help='Such as "own 14", "opp 40" or 50.')),
    "clock": (str, typer.Option(help="Minutes:seconds left in the half, or in --quarter. Default: 15:00.")),
    "half": (str, typer.Option(help="1, 2 or OT. Default: 1.")),
    "quarter": (str, typer.Option(help="1 to 4, or OT, instead of --half.")),
    "timeouts": (int, typer.Option(min=0, max=3, help="The offense's timeouts. Default: all.")),
    "opp_timeouts": (int, typer.Option(min=0, max=3, help="The defense's timeouts. Default: all.")),
    "side": (str, typer.Option(help="home or away, for the offense. Default: neither.")),
    "roof": (str, typer.Option(help="outdoors, open, closed or dome. Default: outdoors.")),
    "season": (int, typer.Option(help="Sets the era and its rules. Default: the latest trained on.")),
    "playoff": (bool, typer.Option("--playoff", help="Use the playoffs' overtime rules.")),
    "lead": (int, typer.Option(help="The offense's lead in points; negative when it trails. Default: 0.")),
    "point_spread": (float, typer.Option(help="Points by which the offense was favoured. Default: even teams.")),
    "receives_kickoff": (bool, typer.Option(help="Whether the offense receives the second half's kickoff.")),
    "overtime_possession": (int, typer.Option(help="1, 2, or 3 for any later one. Default: 1, or 2 if trailing.")),
    "wind": (float, typer.Option(help="Miles an hour. Default: typical for the roof.")),
    "temperature": (float, typer.Option(help="Degrees Fahrenheit. Default: typical for the roof.")),
    "altitude": (float, typer.Option(help="Feet above sea level. Default: 0.")),
    "kicker": (str, typer.Option(help="A kicker's name or id. Default: league average.")),
    "states": (Path, typer.Option(help="A file with a row for each state, instead of the options above.")),
    "format": (
        Format,
        typer.Option(case_sensitive=False, help="Default: table, but csv when a file's result is piped or saved."),
    ),
}
FIELD_OPTIONS = ("down", "distance", "yardline")
CONTEXT_OPTIONS = ("clock", "half", "quarter", "timeouts", "opp_timeouts", "side", "roof", "season", "playoff")
SITUATION_OPTIONS = (*FIELD_OPTIONS, *CONTEXT_OPTIONS)
GAME_OPTIONS = ("lead", "point_spread", "receives_kickoff", "overtime_possession")
KICK_OPTIONS = ("wind", "temperature", "altitude", "kicker")
FILE_OPTIONS = ("states", "format")

Command = Callable[..., None]


def add_state_options(*names: str) -> Callable[[Command], Command]:
    """Return a decorator that gives a command the options `names`, before its own.

    The command's first parameter receives their values as one `StateRequest`.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run_with_request(**arguments: Any) -> None:
            command(StateRequest.from_options({name: arguments.pop(name) for name in names}), **arguments)

        keyword = inspect.Parameter.KEYWORD_ONLY
        shared = [
            inspect.Parameter(
                name, keyword, default=None, annotation=Annotated[_OPTIONS[name][0] | None, _OPTIONS[name][1]]
            )
            for name in names
        ]
        _, *own = inspect.signature(command, eval_str=True).parameters.values()
        parameters = [*shared, *(parameter.replace(kind=keyword) for parameter in own)]
        # Typer reads the options from these two attributes.
        run_with_request.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run_with_request.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run_with_request

    return decorate
