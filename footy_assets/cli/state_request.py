"""The game states that a command was asked about: one from its options, or a file of them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from footy_assets.api.state_schema import NUMBER_RULES, StateSchema
from footy_assets.cli.output import Format, print_to_stderr
from footy_assets.errors import InputError
from footy_assets.field.clock import QUARTER_SECONDS, parse_clock
from footy_assets.field.yard_lines import parse_yardline

if TYPE_CHECKING:
    import pandas as pd

_OPTION_COLUMNS = {
    "down": "down",
    "distance": "ydstogo",
    "yardline": "yardline_100",
    "clock": "half_seconds_remaining",
    "half": "game_half",
    "timeouts": "posteam_timeouts_remaining",
    "opp_timeouts": "defteam_timeouts_remaining",
    "side": "posteam_type",
    "roof": "roof",
    "season": "season",
    "playoff": "season_type",
    "lead": "score_differential",
    "point_spread": "posteam_spread",
    "receives_kickoff": "receive_2h_ko",
    "overtime_possession": "overtime_possession",
    "wind": "wind",
    "temperature": "temp",
    "altitude": "altitude",
    "kicker": "kicker_player_id",
}
_COLUMN_OPTIONS = {column: f"--{option.replace('_', '-')}" for option, column in _OPTION_COLUMNS.items()}
_PARSERS: dict[str, Any] = {
    "yardline": parse_yardline,
    "clock": parse_clock,
    "playoff": lambda is_playoff: "POST" if is_playoff else "REG",
    "receives_kickoff": int,
}
_EXAMPLE_VALUES = {"down": "3", "ydstogo": "2", "yardline_100": '"opp 40"', "score_differential": "-2"}
_QUARTER_HALVES = {"1": "Half1", "2": "Half1", "3": "Half2", "4": "Half2", "5": "Overtime", "ot": "Overtime"}


@dataclass(frozen=True)
class StateRequest:
    """The shared options of one invocation."""

    values: dict[str, Any]  # by column, for the options that were given
    path: Path | None  # --states
    format: Format | None

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> StateRequest:
        """Return the request for `options`, by parameter name, where None stands for an option that was not given."""
        values = {
            column: _PARSERS[name](options[name]) if name in _PARSERS else options[name]
            for name, column in _OPTION_COLUMNS.items()
            if options.get(name) is not None
        }
        if options.get("quarter") is not None:
            values |= _convert_quarter(options["quarter"], values)
        if options.get("states") and values:
            raise InputError(
                "With --states, every state comes from the file. Put the other options in it as columns: "
                f"{', '.join(values)}."
            )
        return cls(values, options.get("states"), options.get("format"))

    def load(self, schema: StateSchema, defaults: Mapping[str, Any] | None = None) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the rows to print and their validated state columns. `defaults` supplies columns that are absent."""
        # pandas takes half a second to import, which `--help` and the other commands must not pay.
        import pandas as pd

        from footy_assets.api.state_validation import find_misnamed_columns, validate_states
        from footy_assets.sources.states_file import read_states

        defaults = defaults or {}
        required = [name for name in schema.required if name not in defaults]
        if self.path:
            rows = read_states(self.path, required, schema.columns, NUMBER_RULES)
            for message in find_misnamed_columns(rows, schema):
                print_to_stderr(f"Warning: {message}")
            rows = rows.assign(**{name: value for name, value in defaults.items() if name not in rows})
            states = validate_states(rows, schema, lambda number: f"{self.path}, row {number}")
        elif missing := [_COLUMN_OPTIONS[name] for name in required if name not in self.values]:
            example = " ".join(f"{_COLUMN_OPTIONS[name]} {_EXAMPLE_VALUES.get(name, '...')}" for name in required)
            raise InputError(
                f"Missing {', '.join(missing)}. Give one state, as in {example}, or a file of them with --states FILE."
            )
        else:
            rows = pd.DataFrame([{**defaults, **self.values}])
            try:
                states = validate_states(rows, schema, lambda _: "Impossible state")
            except InputError as error:
                raise InputError(_replace_column_names(str(error))) from None
        return rows.assign(**states.convert_dtypes()), states


def _convert_quarter(quarter: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the half and its clock, for `--quarter` and the quarter's clock in `values`."""
    name = quarter.strip().lower().removeprefix("q")
    if name not in _QUARTER_HALVES:
        raise InputError(f'--quarter is "{quarter}", but must be 1, 2, 3, 4 or OT.')
    if "game_half" in values:
        raise InputError("Give --quarter or --half, but not both: --clock is the time left in the one that you give.")
    half = _QUARTER_HALVES[name]
    if half == "Overtime":
        return {"game_half": half}
    seconds = values.get("half_seconds_remaining", QUARTER_SECONDS)
    if seconds > QUARTER_SECONDS:
        raise InputError("With --quarter, --clock is the time left in that quarter, and must be at most 15:00.")
    return {"game_half": half, "half_seconds_remaining": seconds + QUARTER_SECONDS * (name in ("1", "3"))}


def _replace_column_names(message: str) -> str:
    """Return a validation `message` with the names of options in place of those of columns."""
    options = _COLUMN_OPTIONS | {"half_seconds_remaining": "--clock in seconds"}
    return re.sub(r"(?<=: )\w+(?= is )|\byardline_100\b", lambda match: options.get(match[0], match[0]), message)
