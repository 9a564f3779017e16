"""The value that an asset's function returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class CheckResult:
    """The result of one check.

    Attributes:
        check: The name of the asset check.
        message: For a failure, the rows at fault and the remedy.
        blocking: A failure prevents the output from being stored; otherwise it is a warning.
    """

    check: str
    passed: bool
    message: str = ""
    blocking: bool = False


@dataclass
class AssetOutput:
    """Tables and files that are validated and then stored atomically.

    Attributes:
        tables: Frames by table name.
        files: Contents by file name, such as a fitted model. A `.parquet` file is validated as the table of its name.
        note: One line for the user, such as why a model was not fitted.
        metadata: JSON values, shown in the Dagster UI and by `footy status`.
    """

    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)
    check_results: list[CheckResult] = field(default_factory=list)
    note: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def is_blocked(self) -> bool:
        """Whether a blocking check failed."""
        return any(result.blocking and not result.passed for result in self.check_results)
