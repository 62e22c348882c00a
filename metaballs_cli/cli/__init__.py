"""The commands. Only this package prints, exits, or imports click and tqdm."""

from metaballs_cli.process import tuned
from metaballs_cli.stopping import exiting_on_signals


def main() -> None:
    with exiting_on_signals(), tuned():
        from metaballs_cli.cli.commands import run

        run()
