"""Tables of whole numbers as C and CSV text."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from metaballs_cli.errors import InputError


def suffix_of(output: str, *allowed: str) -> str:
    suffix = Path(output).suffix.lower()
    if suffix not in allowed:
        raise InputError(f"{output}: the suffix picks what is written, and must be one of {', '.join(allowed)}")
    return suffix


def csv_row(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))


def c_braces(items: Iterable[object]) -> str:
    return "{" + ",".join(map(str, items)) + "}"


def c_array(declaration: str, rows: Iterable[str]) -> Iterator[str]:
    yield f"\nstatic const {declaration} = {{"
    yield from (f"    {row}," for row in rows)
    yield "};"


def c_header(name: str, *, comment: str, constants: dict[str, int], arrays: Iterable[Iterable[str]]) -> Iterator[str]:
    guard = f"METABALLS_{name}_H"
    yield f"/* {comment} */\n#ifndef {guard}\n#define {guard}\n\n#include <stdint.h>\n"
    yield from (f"#define METABALLS_{key} {value}" for key, value in constants.items())
    for array in arrays:
        yield from array
    yield "\n#endif"


def as_lines(lines: Iterable[str]) -> Iterator[bytes]:
    return (f"{line}\n".encode() for line in lines)
