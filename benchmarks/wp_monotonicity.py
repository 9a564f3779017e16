"""How far win probability falls, over a grid of states, along lines on which it should only rise."""

from collections.abc import Callable

import numpy as np

from footy_assets.wp.states import HALF_SECONDS, OVERTIME, GameStates, create_states

# Each field's values, from the offense's worst to its best.
LINES = {
    "lead": np.arange(-45, 46),
    "spread": np.arange(-20, 21, 2.5),
    "timeouts": np.arange(4),
    "opp_timeouts": np.arange(4)[::-1],
    "yardline_100": np.arange(1, 100)[::-1],
    "down": np.arange(1, 5)[::-1],
    "ydstogo": np.arange(1, 36)[::-1],
}


def sample_states(count: int, seed: int = 0) -> GameStates:
    """Return `count` random snaps of every period, era and score. Half of them are in a period's last two minutes."""
    rng = np.random.default_rng(seed)
    half = rng.choice([1, 2, 2, 2, OVERTIME], count)
    max_seconds = np.where(rng.random(count) < 0.5, 120, np.where(half == OVERTIME, 900, HALF_SECONDS))
    return create_states(
        down=rng.integers(1, 5, count),
        ydstogo=rng.integers(1, 21, count),
        yardline_100=rng.integers(1, 100, count),
        half=half,
        seconds=rng.integers(0, max_seconds + 1),
        lead=np.where(half == OVERTIME, 0, np.rint(rng.normal(0, 7, count))).astype(int),
        timeouts=rng.integers(0, 4, count),
        opp_timeouts=rng.integers(0, 4, count),
        spread=np.where(rng.random(count) < 0.3, np.nan, rng.normal(0, 7, count)),
        home=rng.integers(-1, 2, count),
        receives_kickoff=rng.integers(-1, 2, count),
        season=rng.choice([2005, 2015, 2023, 2025], count),
        is_playoff=rng.random(count) < 0.2,
        overtime_possession=rng.integers(1, 4, count),
    )


def measure_violations(predict: Callable[[GameStates], np.ndarray], states: GameStates) -> dict[str, float]:
    """Return, for each of `LINES` through `states`, the largest fall of `predict` below any worse state's value."""
    violations = {}
    for name, values in LINES.items():
        line = states[:, None].replace(**{name: values})
        line = line.replace(
            ydstogo=np.minimum(line.ydstogo, line.yardline_100),
            lead=np.where(line.half == OVERTIME, np.clip(line.lead, -8, 0), line.lead),
        )
        wp = predict(line)
        violations[name] = float((np.maximum.accumulate(wp, axis=1) - wp).max())
    return violations
