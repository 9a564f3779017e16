"""footy two-point"""

from footy_assets.cli.advice import describe_decision_assumptions, print_advice, resolve_kicker
from footy_assets.cli.state_options import CONTEXT_OPTIONS, FILE_OPTIONS, GAME_OPTIONS, KICK_OPTIONS, add_state_options
from footy_assets.cli.state_output import Row, print_results
from footy_assets.cli.state_request import StateRequest

_SUMMARY_COLUMNS = ("go_wp", "kick_wp", "recommendation", "confidence")


@add_state_options(*CONTEXT_OPTIONS, *GAME_OPTIONS, *KICK_OPTIONS, *FILE_OPTIONS)
def run_command(request: StateRequest) -> None:
    """Whether to go for two or kick after a touchdown. --lead counts the touchdown's six points."""
    from footy_assets.api.decisions import TWO_POINT_SCHEMA, compute_two_point_columns
    from footy_assets.api.states import add_result_columns

    rows, states = resolve_kicker(request).load(TWO_POINT_SCHEMA)
    results = add_result_columns(rows, compute_two_point_columns(states))
    print_results(results, request, _print_state, _SUMMARY_COLUMNS, assumptions=describe_decision_assumptions(states))


def _print_state(row: Row) -> None:
    options = {
        "go": ("go for two", row["go_wp"], row["two_point_prob"]),
        "kick": ("kick", row["kick_wp"], row["extra_point_prob"]),
    }
    print_advice(row, options)
