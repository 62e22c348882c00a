"""What all the commands share: help in groups, and usage errors that say what would work."""

from typing import Any

import click

from metaballs_cli.scene.model import GROUPS
lazy from metaballs_cli.cli.mistakes import explain

START_GROUP = "Starting point"
RUN_GROUP = "Run"
POSE_KEYS = ("text", "shape")  # flags that repeat, and play in the order typed
POSE_TIME_KEYS = ("hold", "morph")  # flags that are given once for all the poses, or once for each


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

    def _gather_poses(self, ctx: click.Context, args: list[str]) -> None:
        """One --text or --shape is that setting. Several become `pose`."""
        given = {key: list(ctx.params.pop(key) or ()) for key in POSE_KEYS if key in ctx.params}
        if sum(map(len, given.values())) <= 1:
            ctx.params |= {key: values[0] if values else None for key, values in given.items()}
            return
        _, _, in_order = self.make_parser(ctx).parse_args(list(args))
        keys = [parameter.name for parameter in in_order if parameter.name in given]
        ctx.params["pose"] = [{key: given[key].pop(0)} for key in keys if key]

    def _deal_pose_times(self, ctx: click.Context) -> None:
        """One --hold or --morph is that setting. Several go to the poses, in order."""
        poses = ctx.params.get("pose", [])
        for key in POSE_TIME_KEYS:
            if key not in ctx.params:
                continue
            times = list(ctx.params[key] or ())
            ctx.params[key] = times[0] if len(times) == 1 else None
            if len(times) <= 1 or ctx.resilient_parsing:
                continue
            if len(times) != len(poses):
                advice = "Give it once for all, or once for each --text and --shape."
                raise click.UsageError(f"--{key} is given {len(times)} times. {advice}", ctx)
            for pose, time in zip(poses, times, strict=True):
                pose[key] = time

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            left_over = super().parse_args(ctx, list(args))  # a copy, as the parser uses its list up
        except click.UsageError as error:
            message = explain(error, args, self._options(ctx))
            if message is None:
                raise
            raise click.UsageError(message, ctx) from None
        self._gather_poses(ctx, args)
        self._deal_pose_times(ctx)
        return left_over
