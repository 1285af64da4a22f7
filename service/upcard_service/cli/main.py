"""The commands. Each imports what it needs when it runs, so that the others start quickly."""

import sys
from importlib import metadata
from typing import Annotated

import typer

from upcard_service.cli.play import play
from upcard_service.cli.serve import serve
from upcard_service.cli.simulate import simulate
from upcard_service.cli.verify import verify

# A pretty traceback would print local variables, which can hold tokens and cards.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (serve, play, simulate, verify):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"upcard {metadata.version('upcard')}")
        raise typer.Exit


@app.callback()
def upcard(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A card-game server for mobile and web apps: Hearts and Shithead over gRPC and REST."""


def main() -> None:
    # A name in another script must not crash a terminal that cannot show it.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    app(prog_name="upcard")
