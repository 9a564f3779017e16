"""Cross-validation folds that never split a game."""

import numpy as np
import pandas as pd


def assign_game_folds(games: pd.Series | np.ndarray, folds: int, seed: int = 0) -> np.ndarray:
    """Return each row's fold index, from 0 to `folds` − 1, given each row's game id in `games`.

    The folds' game counts differ by at most one. The result depends on `seed`, and not on the order of the rows.
    """
    codes, unique_games = pd.factorize(np.asarray(games), sort=True)
    return (np.random.default_rng(seed).permutation(len(unique_games)) % folds)[codes]
