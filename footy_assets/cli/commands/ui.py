from typing import Annotated

import typer

from footy_assets.storage.home import Home


def run_command(
    port: Annotated[int, typer.Option("--port", "-p", min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
    print_dagster_home: Annotated[
        bool, typer.Option("--print-dagster-home", help="Only print the DAGSTER_HOME for Dagster's own commands.")
    ] = False,
) -> None:
    """Start the Dagster UI and the nightly schedule."""
    from footy_assets.orchestration.instance import open_instance
    from footy_assets.orchestration.ui import serve_ui

    if print_dagster_home:
        with open_instance(Home.open()) as instance:
            print(instance.root_directory)
        return
    raise typer.Exit(serve_ui(Home.open(), port))
