"""footy ep"""

from footy_assets.api.state_schema import EP_SCHEMA
from footy_assets.cli.output import Format, print_rows
from footy_assets.cli.state_options import FILE_OPTIONS, SITUATION_OPTIONS, add_state_options
from footy_assets.cli.state_output import Row, describe_down, print_results
from footy_assets.cli.state_request import StateRequest
from footy_assets.tables.ep import NEXT_SCORE

# Without safeties, the table of a file fits in 80 columns.
_SUMMARY_COLUMNS = {"ep": "ep"} | {f"{outcome}_prob": outcome for outcome in NEXT_SCORE if "safety" not in outcome}


@add_state_options(*SITUATION_OPTIONS, *FILE_OPTIONS)
def run_command(request: StateRequest) -> None:
    """Expected points, and the chance of each next score, for one game state or a file of them."""
    from footy_assets.api.ep import compute_ep_columns
    from footy_assets.api.states import add_result_columns
    from footy_assets.ep.states import describe_assumptions

    rows, states = request.load(EP_SCHEMA)
    results = add_result_columns(rows, compute_ep_columns(states))
    print_results(results, request, _print_state, _SUMMARY_COLUMNS, describe_down, describe_assumptions(states))


def _print_state(row: Row) -> None:
    probabilities = [(description, row[f"{outcome}_prob"]) for outcome, description in NEXT_SCORE.items()]
    title = f"{describe_down(row)}: EP {row['ep']:+.2f}"
    print_rows(["next score in the half", "chance"], probabilities, Format.table, title)
