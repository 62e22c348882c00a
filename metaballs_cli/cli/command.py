"""What all the commands share: help in groups, and usage errors that say what would work."""

from typing import Any

import click

from metaballs_cli.scene.model import GROUPS

START_GROUP = "Starting point"
RUN_GROUP = "Run"


class Flag(click.Option):
    """An option that knows its heading in the help."""

    def __init__(self, *arguments: Any, group: str = RUN_GROUP, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.group = group


def _group_of(option: click.Option) -> str:
    return option.group if isinstance(option, Flag) else RUN_GROUP  # click adds --help itself


class Command(click.Command):
    def _options(self, ctx: click.Context) -> list[click.Option]:
        return [parameter for parameter in self.get_params(ctx) if isinstance(parameter, click.Option)]

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        entries: dict[str, list[tuple[str, str]]] = {group: [] for group in (START_GROUP, *GROUPS, RUN_GROUP)}
        for option in self._options(ctx):
            if entry := option.get_help_record(ctx):
                entries[_group_of(option)].append(entry)
        for group, listed in entries.items():
            if listed:
                with formatter.section(group):
                    formatter.write_dl(listed)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))  # a copy, as the parser uses its list up
        except click.UsageError as error:
            from metaballs_cli.cli.mistakes import explain

            message = explain(error, args, self._options(ctx))
            if message is None:
                raise
            raise click.UsageError(message, ctx) from None
