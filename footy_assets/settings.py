"""Settings, read from FOOTY_* environment variables."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from footy_assets.errors import InputError

NFLVERSE_RELEASES = "https://github.com/nflverse/nflverse-data/releases/download/"


class Settings(BaseSettings):
    """Each field is read from FOOTY_<NAME> unless it is passed. docs/running.md describes them."""

    model_config = SettingsConfigDict(env_prefix="FOOTY_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("footy", appauthor=False))
    nflverse: str = NFLVERSE_RELEASES
    punt_tracking: Path | None = None
    pass_tracking: Path | None = None
    download_timeout_seconds: float = Field(default=15, gt=0, allow_inf_nan=False)
    download_backoff_seconds: float = Field(default=1, ge=0, allow_inf_nan=False)
    download_limit_mb: float = Field(default=200, gt=0)  # a season of play-by-play is about 20
    accept_lost_games: bool = False
    postgres_url: str | None = Field(default=None, repr=False)
    celery_broker: str | None = Field(default=None, repr=False)

    def __init__(self, **overrides: Any) -> None:
        try:
            super().__init__(**overrides)
        except ValidationError as error:
            causes = [f"FOOTY_{str(e['loc'][0]).upper()}={e['input']} is invalid: {e['msg']}" for e in error.errors()]
            raise InputError(f"{'. '.join(causes)}. Correct the variable, or unset it.") from None

    @property
    def nflverse_is_remote(self) -> bool:
        """Whether `nflverse` is a URL rather than a directory."""
        return _is_url(self.nflverse)

    @field_validator("nflverse")
    @classmethod
    def _resolve_source(cls, source: str) -> str:
        return source if _is_url(source) else str(Path(source.removeprefix("file://")).expanduser().resolve())

    @field_validator("home", "punt_tracking", "pass_tracking")
    @classmethod
    def _resolve_path(cls, path: Path | None) -> Path | None:
        return path.expanduser().resolve() if path else None


def _is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))
