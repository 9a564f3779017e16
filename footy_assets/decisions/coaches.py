"""Each coach's record of fourth-down and two-point decisions."""

import numpy as np
import pandas as pd

from footy_assets.asset_output import AssetOutput
from footy_assets.decisions.attempts import GO
from footy_assets.decisions.confidence import MISTAKE
from footy_assets.stats.scores import Z90
from footy_assets.tables.decisions import COACH_DECISIONS

DECISION_COLUMNS = (
    "season",
    "team",
    "coach",
    "game_id",
    "recommendation",
    "decision",
    "is_toss_up",
    "grade",
    "wp_lost",
)


def summarize_coaches(fourth_downs: pd.DataFrame, two_point_tries: pd.DataFrame) -> AssetOutput:
    """Return the table `coach_decisions`, from the `DECISION_COLUMNS` of one season's graded decisions.

    `wp_lost` sums over mistakes only. The 90% interval of its mean per game is ± 1.645 × SD / √games, where SD is the
    league's standard deviation between one coach's games, because a coach has too few games to estimate his own.
    """
    rows = pd.concat([fourth_downs, two_point_tries], keys=[True, False], names=["is_fourth_down", None]).reset_index(0)
    is_confident, is_followed = ~rows.is_toss_up.astype(bool), rows.decision == rows.recommendation
    is_go_recommended = rows.is_fourth_down.astype(bool) & is_confident & (rows.recommendation == GO)
    is_mistake = rows.grade == MISTAKE
    key = list(COACH_DECISIONS.key)
    counts = rows[[*key, "game_id"]].assign(
        decisions=1,
        confident_decisions=is_confident,
        followed=is_confident & is_followed,
        mistakes=is_mistake,
        wp_lost=rows.wp_lost.astype(float).where(is_mistake, 0),
        go_recommended=is_go_recommended,
        go_followed=is_go_recommended & is_followed,
    )
    by_coach = counts.groupby([*key, "game_id"]).sum().assign(games=1).groupby(key)
    totals = by_coach.sum()
    mean = totals.wp_lost / totals.games
    margin = Z90 * np.sqrt(by_coach.wp_lost.var().mean() / totals.games)
    table = totals.assign(
        followed_share=totals.followed / totals.confident_decisions,
        go_followed_share=totals.go_followed / totals.go_recommended,
        wp_lost_per_game=mean,
        wp_lost_per_game_low=(mean - margin).clip(lower=0),
        wp_lost_per_game_high=mean + margin,
    ).reset_index()
    return AssetOutput({COACH_DECISIONS.name: table[[column.name for column in COACH_DECISIONS.columns]]})
