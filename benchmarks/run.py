"""Print the benchmark's tables as Markdown. Usage: python benchmarks/run.py [rivals] [looks] [formats] [scaling]"""

import compileall
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import metaballs_cli

if __name__ == "__main__":
    compileall.compile_dir(Path(metaballs_cli.__file__).parent, quiet=1)  # as an install does
    for name in sys.argv[1:] or ("rivals", "looks", "formats", "scaling"):
        with tempfile.TemporaryDirectory() as folder:
            import_module(name).run(Path(folder))
