from datetime import date
from typing import Annotated

import typer

from footy_assets.cli.progress import AcceptLostGames, run_with_progress
from footy_assets.field.seasons import parse_seasons
from footy_assets.storage.home import Home


def run_command(
    seasons: Annotated[list[str], typer.Argument(help="A season, a range such as 2020-2024, or several.")],
    accept_lost_games: AcceptLostGames = False,
) -> None:
    """Build these seasons and all that depends on them."""
    season_numbers, home = parse_seasons(seasons, date.today()), Home.open()
    home.claim(simulated=False)
    with run_with_progress(home, season_numbers, accept_lost_games) as runner:
        runner.backfill(season_numbers)
