"""Each animated format's peak memory for a short clip and a long one."""

from pathlib import Path

from measure import metaballs, once, row, table

LENGTHS = (300, 10_000)


def run(folder: Path) -> None:
    table("Memory: the default scene", "Format", *(f"{count:,} frames" for count in LENGTHS))
    for format in ("gif", "webp", "apng", "mp4", "webm", "mov"):
        output = folder / f"out.{format}"
        costs = [once(metaballs(f"render --frames {count} {output}"), output) for count in LENGTHS]
        row(format, *(f"{cost.megabytes:.0f} MB" for cost in costs))
