"""Linear and logistic mixed models with crossed random intercepts and slopes."""

from footy_assets.stats.multilevel.fit import fit_multilevel
from footy_assets.stats.multilevel.model import MultilevelFit

__all__ = ["MultilevelFit", "fit_multilevel"]
