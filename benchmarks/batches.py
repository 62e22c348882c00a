"""`metaballs batch` against a loop in the shell, and its memory for a very long table."""

import shlex
from pathlib import Path

from measure import metaballs, on_one_core, once, row, side_by_side, table

AVATARS = 200
AVATAR = "--size 256 --style mix"
CLIPS = 4
CLIP = "--size 1080p"
LONG_TABLES = (1000, 100_000)
SHARDS = 100  # of a long table, one is drawn; every row is still read, and every name checked


def names(count: int, folder: Path) -> Path:
    file = folder / f"{count}.csv"
    file.write_text("name\n" + "".join(f"person-{number}\n" for number in range(count)))
    return file


def against_the_shell(count: int, flags: str, suffix: str, folder: Path) -> None:
    out = folder / "out"
    people = names(count, folder)
    one_render = shlex.join(metaballs(f"render {flags}")) + f' --seed "$name" "{out}/$name{suffix}"'
    shell = once(["sh", "-c", f"tail -n +2 {people} | while read -r name; do {one_render}; done"], out)
    from_the_shell = {file.name: file.read_bytes() for file in out.iterdir()}
    command = metaballs(f"batch {people} {out}/{{name}}{suffix} {flags} --seed {{name}}")
    alone, batch = side_by_side((on_one_core(command), out), (command, out))
    same = from_the_shell == {file.name: file.read_bytes() for file in out.iterdir()}
    row(
        f"{count} of `{flags}`, {suffix}",
        f"{shell.seconds:.1f} s",
        f"{batch.seconds:.2f} s",
        f"**{shell.seconds / batch.seconds:.1f}x**",
        f"{alone.seconds / batch.seconds:.2f}x",
        "yes" if same else "no",
    )


def run(folder: Path) -> None:
    table("Batches", "Job", "Shell loop", "`batch`", "Speed", "Gain from all cores", "Same bytes")
    against_the_shell(AVATARS, AVATAR, ".png", folder)
    against_the_shell(CLIPS, CLIP, ".gif", folder)
    table(f"A long table, with `--shard 1/{SHARDS}`", "Rows", "Time", "Memory")
    out = folder / "out"
    for count in LONG_TABLES:
        flags = f"--size 16 --seed {{name}} --shard 1/{SHARDS}"
        cost = once(metaballs(f"batch {names(count, folder)} {out}/{{name}}.png {flags}"), out)
        row(f"{count:,}", f"{cost.seconds:.1f} s", f"{cost.megabytes:.0f} MB")
