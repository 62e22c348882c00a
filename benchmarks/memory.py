"""Each animated format's peak memory for a short clip and a long one."""

from pathlib import Path

from measure import metaballs, once, row, table

from metaballs_cli.export.formats import FORMATS, Can

LENGTHS = (300, 3000)
ANIMATED = [each for each in FORMATS.values() if Can.SHRINK in each.can and Can.STILL not in each.can]


def run(folder: Path) -> None:
    table("Memory: the default scene", "Format", *(f"{count:,} frames" for count in LENGTHS))
    for format in ANIMATED:
        if format.sticker:  # which is at most three seconds long
            continue
        output = folder / f"out{format.suffix}"
        costs = [
            once(metaballs(f"render --frames {count} --format {format.name} {output}"), output) for count in LENGTHS
        ]
        row(format.name, *(f"{cost.megabytes:.0f} MB" for cost in costs))
