"""footy aim"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from footy_assets.cli.output import (
    Format,
    FormatOption,
    print_json,
    print_rows,
    print_simulated_notice,
    print_to_stderr,
)
from footy_assets.cli.state_options import GAME_OPTIONS, SITUATION_OPTIONS, add_state_options
from footy_assets.cli.state_output import describe_game_assumptions
from footy_assets.cli.state_request import StateRequest
from footy_assets.errors import InputError, NotBuiltError
from footy_assets.field.yard_lines import describe_yardline
from footy_assets.text import replace_control_characters

if TYPE_CHECKING:
    import pandas as pd

    from footy_assets.api.aim import AimRequest
    from footy_assets.punting.aiming import Aim
    from footy_assets.storage.store import ArtifactStore

_ALTERNATIVES = {"go": ("go for it", "go_wp"), "field_goal": ("kick a field goal", "fg_wp")}


@add_state_options(*SITUATION_OPTIONS, *GAME_OPTIONS, "wind", "temperature")
def run_command(
    request: StateRequest,
    hash: Annotated[str, typer.Option(help="left, middle or right, as the punter sees it.")] = "middle",
    objective: Annotated[
        str | None, typer.Option(help="ep (expected points) or wp (win probability). Default: wp if --lead is given.")
    ] = None,
    epsilon: Annotated[float, typer.Option(help="Scales the variance of execution; 0 is a perfect punter.")] = 1,
    hang: Annotated[float | None, typer.Option(help="Seconds in the air. Default: the best within reach.")] = None,
    punter: Annotated[str | None, typer.Option(help="A name or id from recent_punter_legs or punter_legs.")] = None,
    leg: Annotated[
        float | None, typer.Option(help="His mean straight full swing, in yards in the air past the line; about 49.")
    ] = None,
    spread: Annotated[float | None, typer.Option(help="The SD of those yards; about 7.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the heat map in this .png, .svg or .pdf file.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Where a punter should aim, what it is worth, and what is likely to happen.

    Only --yardline is required; the default is fourth and 10. The data has no wind direction, so --wind has its
    average effect over all directions.
    """
    # NumPy and pandas are imported here, so that `--help` and the other commands start without them.
    from footy_assets.api.aim import AIM_SCHEMA, PunterOptions, create_request, get_state_defaults
    from footy_assets.punting.aiming import MIN_NEARBY_PUNTS
    from footy_assets.storage.home import Home

    if "yardline_100" not in request.values:
        raise InputError('Missing --yardline. Give the line of scrimmage, as in --yardline "own 20".')
    _, states = request.load(AIM_SCHEMA, get_state_defaults(request.values["yardline_100"]))
    home, state = Home.open(), states.iloc[0].dropna().to_dict()
    search = create_request(home.store, state, hash, objective, PunterOptions(epsilon, punter, leg, spread), hang)
    best = search.situation.find_best_aim(search.punter, search.hang_time)
    decision = _evaluate_decision(home.store, states)
    if plot:
        _save_plot(search, plot, home.simulated)

    print_simulated_notice(home.simulated)
    if (best.wp is not None or _describe_decision(decision)) and (assumptions := describe_game_assumptions(states)):
        print_to_stderr(f"Assumed where not given: {assumptions}.")
    if state.get("wind") and state.get("roof") not in ("dome", "closed"):
        print_to_stderr("The data has no wind direction, so this is the average over all directions.")
    if best.nearby_punts < MIN_NEARBY_PUNTS:
        print_to_stderr(f"Few tracked punts landed near this aim ({best.nearby_punts}), so it is an extrapolation.")
    if format is Format.table:
        _print_aim(search, best, _describe_decision(decision))
        return
    if verdict := _describe_decision(decision):
        print_to_stderr(verdict)
    row = _build_row(search, best, epsilon) | {"recommendation": decision.get("recommendation")}
    if format is Format.json:
        print_json(row)
    else:
        print_rows(list(row), [list(row.values())], format)


def _evaluate_decision(store: ArtifactStore, states: pd.DataFrame) -> dict[str, Any]:
    """Return the columns of `footy fourth-down` for the one row of `states`; none before fourth down."""
    from footy_assets.api.decisions import load_decision_models
    from footy_assets.decisions.fourth_down import evaluate_fourth_down_states

    if states.down.iloc[0] != 4:
        return {}
    try:
        models = load_decision_models(store)
    except NotBuiltError as error:
        print_to_stderr(f"A punt was not compared with the other fourth-down choices. {error}")
        return {}
    return evaluate_fourth_down_states(states, models).iloc[0].dropna().to_dict()


def _describe_decision(decision: dict[str, Any]) -> str:
    """Return a sentence on the better choice in `decision`, or "" if that is a punt."""
    if decision.get("recommendation") not in _ALTERNATIVES:
        return ""
    action, column = _ALTERNATIVES[decision["recommendation"]]
    comparison = f"win probability {decision[column]:.1%}"
    if "punt_wp" not in decision:
        return f"A punt is the wrong call from here: {action} ({comparison}). See `footy fourth-down`."
    comparison += f", against {decision['punt_wp']:.1%} for an average punt"
    # The confidence is in the best choice against the second best, which need not be the punt.
    is_close = decision["is_toss_up"] and all(
        decision["punt_wp"] >= decision.get(other, 0) for _, other in _ALTERNATIVES.values() if other != column
    )
    opening = "It is a toss-up whether to punt or" if is_close else "A punt is the wrong call here:"
    return f"{opening} {action} ({comparison}). See `footy fourth-down`."


def _describe_snap(search: AimRequest) -> str:
    hash_name = search.situation.hash
    label = "the middle" if hash_name == "middle" else f"the {hash_name} hash"
    return f"From {describe_yardline(search.situation.yardline)}, {label}"


def _save_plot(search: AimRequest, path: Path, is_simulated: bool) -> None:
    from footy_assets.charts.punting import plot_aim_map
    from footy_assets.charts.render import save_chart
    from footy_assets.punting.aim_maps import AimMap

    aim_map = AimMap.from_situation(search.situation, search.punter, search.hang_time)
    save_chart(plot_aim_map(aim_map, f"{_describe_snap(search)}, ε = {search.punter.epsilon:.2g}"), path, is_simulated)
    print_to_stderr(f"Drew {path}.")


def _build_row(search: AimRequest, best: Aim, epsilon: float) -> dict[str, Any]:
    situation = search.situation
    return {
        "yardline_100": situation.yardline,
        "hash": situation.hash,
        "epsilon": epsilon,
        **best.to_dict(),
        "punter": search.punter.name or None,
        "leg": round(situation.get_leg(search.punter), 2),
        "spread": round(situation.get_spread(search.punter), 2),
        "objective": "ep" if best.wp is None else "wp",
    }


def _print_aim(search: AimRequest, best: Aim, verdict: str) -> None:
    from footy_assets.punting.descriptions import describe_aim, describe_landing_outside

    situation, base = search.situation, search.base_punter
    name = f"{base.name}, from {base.source}" if base.name else "Punter"
    usual = f"{base.leg:.1f} yards, SD {situation.get_spread(base):.1f}"
    here = f"{situation.get_leg(search.punter):.1f} yards, SD {situation.get_spread(search.punter):.1f}"
    lines = [
        verdict,
        f"{_describe_snap(search)}: aim for {describe_aim(best, situation.yardline, situation.hash)}.",
        describe_landing_outside(best, situation.yardline),
        f"{name}: a full swing of {usual}" + ("." if here == usual else f"; in these conditions, {here}."),
    ]
    print(replace_control_characters("\n".join(filter(None, lines))), end="\n\n")
    figures = {
        "distance": f"{best.distance:.1f} yards past the line of scrimmage, {best.flight_length:.1f} flown",
        "across": f"{best.across:+.1f} yards from the middle, positive to his right",
        "hang time": f"{best.hang_time:.2f} s",
        "win probability": best.wp is not None and f"{best.wp:.1%} after the punt",
        "expected EPA": f"{best.epa:+.3f}, standard error {best.epa_se:.3f}",
        "down the middle": f"costs {best.middle_cost:.3f} EPA"
        if best.middle_wp_cost is None
        else f"costs {best.middle_wp_cost:.2%} of win probability",
        "punts nearby": f"{best.nearby_punts} in the tracking",
    }
    for label, figure in figures.items():
        if figure:
            print(f"  {label:<17}{figure}")
    print()
    for ending, probability in best.chances.items():
        print(f"  {ending.replace('_', ' '):<17}{probability:>6.1%}")
