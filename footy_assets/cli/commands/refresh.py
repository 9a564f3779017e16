from footy_assets.cli.progress import AcceptLostGames, run_with_progress
from footy_assets.storage.home import Home


def run_command(accept_lost_games: AcceptLostGames = False) -> None:
    """Run the nightly job once: fetch and rebuild what changed.

    An empty home gets the current season and the five before it.
    """
    home = Home.open()
    home.claim(simulated=False)
    with run_with_progress(home, accept_lost_games=accept_lost_games) as runner:
        runner.refresh()
