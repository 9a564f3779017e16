"""What `footy fourth-down` and `footy two-point` share: the kicker's lookup, the assumptions and the advice's text."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from footy_assets.cli.output import Format, print_rows, print_to_stderr
from footy_assets.cli.state_output import Row, describe_game_assumptions, describe_game_state
from footy_assets.cli.state_request import StateRequest

if TYPE_CHECKING:
    import pandas as pd


def resolve_kicker(request: StateRequest) -> StateRequest:
    """Return `request` with the id of the kicker whom `--kicker` names."""
    if (query := request.values.get("kicker_player_id")) is None:
        return request
    from footy_assets.api.decisions import find_kicker
    from footy_assets.storage.home import Home

    player_id, name = find_kicker(Home.open().store, query)
    print_to_stderr(f"Kicker: {name} ({player_id}).")
    return replace(request, values={**request.values, "kicker_player_id": player_id})


def describe_decision_assumptions(states: pd.DataFrame) -> str:
    """Return `describe_game_assumptions` of `states`, and the defaults of the kick."""
    columns = states.reindex(columns=["kicker_player_id", "roof", "wind", "temp"])
    is_outdoors = ~columns.roof.isin(["dome", "closed"])
    defaults = {
        describe_game_assumptions(states): True,
        "a league-average kicker": columns.kicker_player_id.isna().any(),
        "outdoors": columns.roof.isna().any(),
        "typical weather": (is_outdoors & (columns.wind.isna() | columns.temp.isna())).any(),
    }
    return ", ".join(text for text, applies in defaults.items() if text and applies)


def print_advice(row: Row, options: dict[str, tuple[str, float | None, float | None]]) -> None:
    """Print the advice in `row`. `options` maps each option to its label, win probability and success probability."""
    available = [option for option in options.values() if option[1] is not None]
    best_label, best_wp, _ = options[row["recommendation"]]
    others = sorted((option for option in available if option[0] != best_label), key=lambda option: -(option[1] or 0))
    margin = 100 * ((best_wp or 0) - (others[0][1] or 0))
    verdict = f"toss-up, leaning to {best_label}" if row["is_toss_up"] else best_label
    lines = [
        (label, f"{wp:.1%}", "" if success is None else f"{success:.0%}")
        for label, wp, success in (options[row["recommendation"]], *others)
    ]
    state = describe_game_state(row) if "down" in row else f"After the touchdown, {describe_game_state(row)}"
    print_rows(["option", "win probability", "success"], lines, Format.table, f"{state}: {verdict}")
    print(f"{margin:.1f} percentage points over the next option; {row['confidence']:.0%} of refits agree.")
