"""Print the benchmark's tables as Markdown. Usage: python benchmarks/run.py [PART...]"""

import compileall
import sys
import tempfile
from pathlib import Path

import batches
import cores
import formats
import looks
import memory
import rivals
import scaling
import sizes
import survey

import metaballs_cli

PARTS = {
    "rivals": rivals.run,
    "looks": looks.run,
    "formats": formats.run,
    "sizes": sizes.run,
    "memory": memory.run,
    "scaling": scaling.run,
    "survey": survey.run,
    "batches": batches.run,
    "cores": cores.run,
}


def main(names: list[str]) -> None:
    for name in names:
        if name not in PARTS:
            sys.exit(f"there is no part called {name!r}; choose from {', '.join(PARTS)}")
    compileall.compile_dir(Path(metaballs_cli.__file__).parent, quiet=1)  # as an install does
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main(sys.argv[1:] or list(PARTS))
