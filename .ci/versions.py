"""Runs some of the tests, with warnings as errors, at one end of the versions that pyproject.toml allows.

newest: the newest Python at hand, and the newest release of each library.
lowest: the oldest Python that we support, and each library at its lower bound.
"""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
OLDEST_MINOR = int(PROJECT["requires-python"].removeprefix(">=3."))
# Between them these use every library, format and style, and start few processes.
TESTS = [
    "tests/test_platforms.py",
    "tests/test_images.py",
    "tests/test_looks.py",
    "tests/test_text.py",
    "tests/test_palettes.py",
    "tests/test_preview.py::test_keys_tune_the_picture_and_the_command_renders_it",
    "tests/test_video.py::test_colours_are_true_and_tagged",
    "tests/test_video.py::test_alpha_survives_with_no_dark_fringe",
    "tests/test_video.py::test_nut_holds_the_exact_pixels",
]


def installed_pythons():
    """This Python, and each that runs from PATH or from pyenv's folder, by minor version."""
    folders = [*map(Path, os.get_exec_path())]
    folders += Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")).glob("versions/*/bin")
    found = {sys.version_info.minor: Path(sys.executable)}
    for file in (file for folder in folders for file in folder.glob("python3.*")):
        minor = file.suffix.removeprefix(".")
        if not minor.isdigit() or int(minor) < OLDEST_MINOR or int(minor) in found:
            continue
        # A shim may lead nowhere, and Debian's Python may be unable to make an environment.
        if subprocess.run([file, "-c", "import ensurepip"], capture_output=True).returncode == 0:
            found[int(minor)] = file
    return found


def python_from_conda_forge(requirement, prefix):
    if not shutil.which("micromamba"):
        sys.exit(f"This needs {requirement} on PATH, or micromamba to fetch it.")
    python = prefix / ("python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        subprocess.run(["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", requirement], check=True)
    return python


def python_for(end):
    installed = installed_pythons()
    if end == "lowest":
        minors, requirement = installed.keys() & {OLDEST_MINOR}, f"python=3.{OLDEST_MINOR}"
    else:
        minors, requirement = installed.keys() - {OLDEST_MINOR}, f"python>=3.{OLDEST_MINOR + 1}"
    if minors:
        return installed[max(minors)]
    return python_from_conda_forge(requirement, ROOT / f".venv-{end}-python")


def lower_bounds():
    return [re.sub(r">=([^,;]+)[^;]*", r"==\1", requirement) for requirement in PROJECT["dependencies"]]


def main(end):
    environment = ROOT / f".venv-{end}"
    python = environment / ("Scripts" if os.name == "nt" else "bin") / "python"
    subprocess.run([python_for(end), "-m", "venv", "--clear", environment], check=True)
    pins = lower_bounds() if end == "lowest" else []
    subprocess.run([python, "-m", "pip", "install", "-q", "--no-compile", "-e", ".[test]", *pins], cwd=ROOT, check=True)
    subprocess.run([python, "--version"], check=True)
    strict = os.environ | {"PYTHONWARNINGS": "error"}  # for the commands that the tests start
    return subprocess.run([python, "-m", "pytest", "-q", "-W", "error", *TESTS], cwd=ROOT, env=strict).returncode


if __name__ == "__main__":
    if sys.argv[1:] not in (["newest"], ["lowest"]):
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1]))
