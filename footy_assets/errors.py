"""Exceptions whose messages a user can act on."""

from pathlib import Path


class FootyError(Exception):
    """Base class. The message names the cause, its location and the remedy, and is printed without a traceback."""


class InputError(FootyError, ValueError):
    """A file, frame, option or setting is invalid."""


class NotBuiltError(FootyError):
    """The home does not contain the requested table or model."""


class NotPublishedError(FootyError):
    """The source does not have the requested file."""


class UnreachableError(FootyError):
    """The source returned no usable response after all retries."""


class CheckError(FootyError):
    """Data failed a blocking check."""


class DamagedFileError(FootyError):
    """A file in the home is missing, or differs from what footy wrote."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"{path} {cause}. Run `footy rebuild`; for raw data, run `footy backfill` on its season to fetch it again."
        )
        self.path = path
