"""Print the benchmark's tables as Markdown. Usage: python benchmarks/run.py [PART...]"""

import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import metaballs_cli

PARTS = ("rivals", "looks", "formats", "memory", "scaling")

if __name__ == "__main__":
    compileall.compile_dir(Path(metaballs_cli.__file__).parent, quiet=1)  # as an install does
    for name in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            import_module(name).run(Path(folder))
