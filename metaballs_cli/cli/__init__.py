"""The commands. Only this package prints, exits, or imports click and tqdm."""

from metaballs_cli.process import tuned
from metaballs_cli.stopping import exiting_on_signals
lazy from metaballs_cli.cli.commands import run  # `tuned` must come before any import of numpy


def main() -> None:
    with exiting_on_signals(), tuned():
        run()
