"""footy fourth-down"""

from pathlib import Path
from typing import Annotated

import typer

from footy_assets.cli.advice import describe_decision_assumptions, print_advice, resolve_kicker
from footy_assets.cli.output import Format, print_to_stderr
from footy_assets.cli.state_options import (
    FILE_OPTIONS,
    GAME_OPTIONS,
    KICK_OPTIONS,
    SITUATION_OPTIONS,
    add_state_options,
)
from footy_assets.cli.state_output import Row, describe_score_and_clock, print_results
from footy_assets.cli.state_request import StateRequest
from footy_assets.errors import InputError

_DEFAULT_CARD_PATH = Path("fourth-down-card.png")
_CARD_YARDLINES, _CARD_DISTANCES = range(1, 100), range(1, 16)
_SUMMARY_HEADERS = {"go_wp": "go", "fg_wp": "fg", "punt_wp": "punt", "recommendation": "advice", "confidence": "conf"}
_CARD_LABELS = {
    "posteam_timeouts_remaining": "timeouts {}",
    "defteam_timeouts_remaining": "defense's timeouts {}",
    "posteam_spread": "favoured by {:g}",
    "posteam_type": "{}",
    "receive_2h_ko": "receives second-half kickoff {}",
    "overtime_possession": "possession {}",
    "season": "season {}",
    "season_type": "{}",
    "roof": "roof {}",
    "wind": "wind {:g} mph",
    "temp": "{:g} °F",
    "altitude": "{:g} feet",
    "kicker_player_id": "kicker {}",
}


@add_state_options(*SITUATION_OPTIONS, *GAME_OPTIONS, *KICK_OPTIONS, *FILE_OPTIONS)
def run_command(
    request: StateRequest,
    card: Annotated[bool, typer.Option("--card", help="Draw the advice for every distance and yard line.")] = False,
    picture: Annotated[
        Path | None, typer.Argument(help=f"With --card: a .png, .svg or .pdf file. Default: {_DEFAULT_CARD_PATH}.")
    ] = None,
) -> None:
    """Whether to go for it, try a field goal or punt, for one fourth down or a file of them."""
    if card:
        _draw_card(request, picture or _DEFAULT_CARD_PATH)
        return
    if picture:
        raise InputError(f'Unexpected argument "{picture}". Use --card to draw a picture, or --states to read a file.')
    from footy_assets.api.decisions import FOURTH_DOWN_SCHEMA, compute_fourth_down_columns
    from footy_assets.api.states import add_result_columns

    rows, states = resolve_kicker(request).load(FOURTH_DOWN_SCHEMA)
    results = add_result_columns(rows.assign(down=4), compute_fourth_down_columns(states))
    print_results(results, request, _print_state, _SUMMARY_HEADERS, assumptions=describe_decision_assumptions(states))


def _draw_card(request: StateRequest, path: Path) -> None:
    if request.path or {"ydstogo", "yardline_100"} & set(request.values):
        raise InputError(
            "--card covers every distance and yard line for one score and clock. "
            "Leave out --distance, --yardline and --states."
        )
    from footy_assets.api.decisions import CARD_SCHEMA, check_fourth_down, load_decision_models
    from footy_assets.charts.decisions import plot_fourth_down_card
    from footy_assets.charts.render import save_chart
    from footy_assets.decisions.grid import compute_fourth_down_cards
    from footy_assets.storage.home import Home

    _, states = resolve_kicker(request).load(CARD_SCHEMA)
    check_fourth_down(states)
    home, assumptions = Home.open(), describe_decision_assumptions(states)
    cells = compute_fourth_down_cards(load_decision_models(home.store), states, _CARD_YARDLINES, _CARD_DISTANCES)
    given = [label.format(request.values[name]) for name, label in _CARD_LABELS.items() if name in request.values]
    subtitle = ", ".join([describe_score_and_clock(request.values), *given])
    save_chart(plot_fourth_down_card(cells, subtitle, assumptions), path, home.simulated)
    if request.format in (Format.csv, Format.json):
        print_results(cells, request, _print_state, _SUMMARY_HEADERS, assumptions=assumptions)
    print_to_stderr(f"Wrote {path}")


def _print_state(row: Row) -> None:
    options = {
        "go": ("go for it", row["go_wp"], row["first_down_prob"]),
        "field_goal": ("field goal", row["fg_wp"], row["fg_make_prob"]),
        "punt": ("punt", row["punt_wp"], None),
    }
    print_advice(row, options)
