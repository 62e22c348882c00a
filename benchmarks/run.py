"""Print the benchmark's tables as Markdown. Usage: python benchmarks/run.py [rivals] [looks] [formats] [scaling]"""

import sys
import tempfile
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    for name in sys.argv[1:] or ("rivals", "looks", "formats", "scaling"):
        with tempfile.TemporaryDirectory() as folder:
            import_module(name).run(Path(folder))
