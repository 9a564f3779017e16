"""footy wp"""

from footy_assets.api.state_schema import WP_SCHEMA
from footy_assets.cli.output import Format, print_rows
from footy_assets.cli.state_options import (
    FILE_OPTIONS,
    GAME_OPTIONS,
    KICK_OPTIONS,
    SITUATION_OPTIONS,
    add_state_options,
)
from footy_assets.cli.state_output import Row, describe_game_assumptions, describe_game_state, print_results
from footy_assets.cli.state_request import StateRequest


@add_state_options(*SITUATION_OPTIONS, *GAME_OPTIONS, *KICK_OPTIONS, *FILE_OPTIONS)
def run_command(request: StateRequest) -> None:
    """The offense's win probability, and the chance of a tie, for one game state or a file of them.

    The roof, the weather and the kicker are accepted, so that one state serves `footy fourth-down` too, but they do
    not change the result.
    """
    from footy_assets.api.states import add_result_columns
    from footy_assets.api.wp import compute_wp_columns

    rows, states = request.load(WP_SCHEMA)
    results = add_result_columns(rows, compute_wp_columns(states))
    print_results(results, request, _print_state, ["wp", "tie_prob"], assumptions=describe_game_assumptions(states))


def _print_state(row: Row) -> None:
    wp, tie = row["wp"], row["tie_prob"]
    results = [("win", max(wp - tie / 2, 0.0)), ("tie", tie), ("loss", max(1 - wp - tie / 2, 0.0))]
    percentage = ">99.9%" if wp > 0.999 else "<0.1%" if wp < 0.001 else f"{wp:.1%}"
    title = f"{describe_game_state(row)}: win probability {percentage}"
    print_rows(["the offense's result", "chance"], results, Format.table, title)
