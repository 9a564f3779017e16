"""Where to aim a punt, by a home's stored models. The default game state imports only NumPy."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any

from footy_assets.api.state_schema import WP_SCHEMA
from footy_assets.errors import InputError, NotBuiltError
from footy_assets.field.yard_lines import parse_yardline
from footy_assets.punting.aim_model import AimModel
from footy_assets.punting.aiming import Aim, Punter, PuntSituation
from footy_assets.punting.landings import HANG_TIME_KNOTS
from footy_assets.punting.roster import PunterRoster
from footy_assets.punting.rules import DEFAULT_STATE
from footy_assets.punting.stored import AIM_MODEL_FILE, ROSTER_FILE
from footy_assets.storage.home import Home
from footy_assets.storage.store import ArtifactStore
from footy_assets.tables.punting import HASHES

AIM_SCHEMA = WP_SCHEMA.extend("wind", "temp")
_OBJECTIVES = ("ep", "wp")
_MAX_EPSILON = 10  # with more variance, punts land outside the grid of cells
_LEG_RANGE = (25, 70)
_SPREAD_RANGE = (0, 15)


def best_aim(
    yardline: str | int,
    hash: str = "middle",
    *,
    epsilon: float = 1.0,
    hang: float | None = None,
    punter: str | int | None = None,
    leg: float | None = None,
    spread: float | None = None,
    objective: str | None = None,
    home: Path | str | None = None,
    **state: Any,
) -> Aim:
    """Return the best aim from `yardline` and `hash`: its `distance`, `across`, `hang_time`, `epa` and more.

    `yardline` is text such as "opp 40", or a number as in `yardline_100`. `epsilon` scales the variance of execution:
    1 is the punter's own, and 0 is perfect. `hang` fixes the hang time, in seconds. `punter` is a name or an id from
    `recent_punter_legs` or `punter_legs`. For anyone else, give `leg` and `spread`: the mean and the SD of his straight
    full swings, in yards in the air past the line of scrimmage. Without them he is league average.

    `state` takes the columns of `predict_win_probability`, such as `down`, `ydstogo`, `half_seconds_remaining` and
    `score_differential`, and `wind` (mph) and `temp` (°F). The default is fourth and 10 with 15:00 left in the first
    half. `objective` is "ep" or "wp"; it defaults to "wp" if `score_differential` is given.
    """
    line = parse_yardline(yardline) if isinstance(yardline, str) else _validate_range("yardline", yardline, 1, 99)
    state = {name: value for name, value in state.items() if value is not None}
    if unknown := [name for name in state if name not in AIM_SCHEMA.columns or name == "yardline_100"]:
        names = ", ".join(name for name in AIM_SCHEMA.columns if name != "yardline_100")
        raise InputError(f"best_aim has no parameter {unknown[0]}. The game state's parameters are: {names}.")
    full_state = get_state_defaults(line) | state | {"yardline_100": line}
    if state:
        full_state = _validate_state(full_state)
    punter_options = PunterOptions(epsilon, punter, leg, spread)
    request = create_request(Home.open(home).store, full_state, hash, objective, punter_options, hang)
    return request.situation.find_best_aim(request.punter, request.hang_time)


@dataclass(frozen=True)
class PunterOptions:
    """The parameters of `best_aim` that choose the punter."""

    epsilon: float = 1.0
    query: str | int | None = None
    leg: float | None = None
    spread: float | None = None


@dataclass(frozen=True)
class AimRequest:
    """The validated inputs of one search for an aim."""

    situation: PuntSituation
    punter: Punter  # in the state's weather
    base_punter: Punter  # in average conditions
    hang_time: float | None


def get_state_defaults(yardline: float) -> dict[str, Any]:
    """Return the default `down` and `ydstogo` at `yardline`: fourth and 10, or fourth and goal."""
    return {"down": DEFAULT_STATE["down"], "ydstogo": min(DEFAULT_STATE["ydstogo"], yardline)}


def load_aim_model(store: ArtifactStore) -> AimModel:
    """Return the model in `store`, or raise a NotBuiltError that says why there is none."""
    return AimModel.from_bytes(_read_model_file(store, "punt_aims", AIM_MODEL_FILE))


def create_request(
    store: ArtifactStore,
    state: Mapping[str, Any],
    hash: str,
    objective: str | None,
    punter_options: PunterOptions,
    hang: float | None,
) -> AimRequest:
    """Return the request for the models in `store`, or raise an InputError.

    `state` is a validated state of AIM_SCHEMA with no nulls. The other arguments are those of `best_aim`.
    """
    yardline, hash_name = state["yardline_100"], str(hash).strip().lower()
    if yardline % 1:
        raise InputError(f"yardline must be a whole yard, not {yardline:g}.")
    if hash_name not in HASHES:
        raise InputError(f'hash must be left, middle or right, as the punter sees it, not "{hash}".')
    if objective is None:
        objective = "wp" if "score_differential" in state else "ep"
    if (objective_name := str(objective).strip().lower()) not in _OBJECTIVES:
        raise InputError(f'objective must be ep (expected points) or wp (win probability), not "{objective}".')
    if hang is not None:
        hang = _validate_range("hang, in seconds,", hang, HANG_TIME_KNOTS[0], HANG_TIME_KNOTS[-1])

    model = load_aim_model(store)
    base_punter = _create_punter(store, model, punter_options)
    punter = model.apply_weather(base_punter, state.get("roof"), state.get("wind"), state.get("temp"))
    default_state = get_state_defaults(yardline) | {"yardline_100": yardline}
    if objective_name == "wp" or state != default_state:
        model = _apply_state(store, model, state, objective_name)
    return AimRequest(model.create_situation(int(yardline), hash_name), punter, base_punter, hang)


def _validate_state(state: Mapping[str, Any]) -> dict[str, Any]:
    # Importing pandas doubles the start-up time, which the default state does not need.
    import pandas as pd

    from footy_assets.api.state_validation import validate_states

    return validate_states(pd.DataFrame([state]), AIM_SCHEMA, lambda _: "Impossible state").iloc[0].dropna().to_dict()


def _apply_state(store: ArtifactStore, model: AimModel, state: Mapping[str, Any], objective: str) -> AimModel:
    """Return `model` with the values of `state`, by the EP model in `store` and, for "wp", its WP model."""
    # These import pandas; see `_validate_state`.
    from footy_assets.ep import model as ep
    from footy_assets.punting.ep_values import compute_ep_values
    from footy_assets.punting.wp_values import compute_wp_values
    from footy_assets.wp import model as wp

    ep_model = ep.EpModel.from_bytes(store.read_file("ep_model", ep.MODEL_FILE))
    model = replace(model, ep_values=compute_ep_values(ep_model, state))
    if objective == "ep":
        return model
    wp_model = wp.WpModel.from_bytes(store.read_file("wp_model", wp.MODEL_FILE))
    return replace(model, wp_values=compute_wp_values(wp_model, state))


def _create_punter(store: ArtifactStore, model: AimModel, options: PunterOptions) -> Punter:
    punter, spread = model.create_league_punter(), model.execution.spread
    if options.query is not None:
        if (options.leg, options.spread) != (None, None):
            raise InputError("Give a punter, or a leg and a spread, but not both.")
        roster = PunterRoster.from_bytes(_read_model_file(store, "recent_punter_legs", ROSTER_FILE))
        punter, spread = roster.get_punter(roster.find_index(str(options.query)))
    if options.leg is not None:
        leg = _validate_range("leg, in yards past the line of scrimmage,", options.leg, *_LEG_RANGE)
        punter = replace(punter, leg=leg)
    if options.spread is not None:
        spread = _validate_range("spread, in yards,", options.spread, *_SPREAD_RANGE)
    epsilon = _validate_range("epsilon", options.epsilon, 0, _MAX_EPSILON) * (spread / model.execution.spread) ** 2
    _validate_range("epsilon, once scaled by the spread,", epsilon, 0, _MAX_EPSILON)
    return replace(punter, epsilon=round(epsilon, 6))


def _validate_range(name: str, value: float, low: float, high: float) -> float:
    if not isinstance(value, Real):
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    if not (math.isfinite(value) and low <= value <= high):
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {value:g}.")
    return float(value)


def _read_model_file(store: ArtifactStore, asset: str, name: str) -> bytes:
    if content := store.read_file(asset, name):
        return content
    manifests = (store.get_manifest(upstream) for upstream in ("punt_outcome_models", "punter_legs", asset))
    if note := next((manifest.note for manifest in manifests if manifest and manifest.note), ""):
        raise NotBuiltError(f"There are no punt aims yet. {note}")
    if store.get_manifest("punt_simulation"):
        raise NotBuiltError(f"This home has punt tracking, but no {name} in {asset}. Run `footy rebuild`.")
    raise NotBuiltError(
        "There are no punt aims yet. Set FOOTY_PUNT_TRACKING to the Big Data Bowl 2022 directory or zip and run "
        "`footy backfill 2018-2020`, or try `footy demo`."
    )
