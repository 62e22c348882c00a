"""Other systems, other versions of the libraries, and containers. What cannot run here is mocked."""

import os
import re
import runpy
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, demanded_by, need, small
from hypothesis import given
from hypothesis import strategies as st

from metaballs_cli import render, signals
from metaballs_cli.cli import preview
from metaballs_cli.cli.quoting import command_line
from metaballs_cli.cli.recipe import Recipe
from metaballs_cli.cli.tuning import Tuning
from metaballs_cli.errors import InputError
from metaballs_cli.export.formats import FORMATS, Can
from metaballs_cli.pipeline import cores


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)
def test_every_format_is_written_without_a_warning(format):
    background = "transparent" if Can.ALPHA in format.can else None
    scene = small(background=background, text="Hi", **demanded_by(format))
    assert render(scene, f"out{format.suffix}", format=format.name, range=range(3)).bytes > 100


V1_QUOTA = "cpu/cpu.cfs_quota_us"
V1_PERIOD = "cpu/cpu.cfs_period_us"


@pytest.mark.parametrize(
    "groups, files, jobs",
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "10000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 6),
        ("0::/", {"cpu.max": "3200000 100000"}, 6),
        ("0::/pod/job", {"pod/job/cpu.max": "400000 100000", "pod/cpu.max": "300000 100000"}, 3),
        ("5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/", {V1_QUOTA: "100000", V1_PERIOD: "50000"}, 2),
        ("4:cpu,cpuacct:/", {V1_QUOTA: "-1", V1_PERIOD: "100000"}, 6),
        ("", {}, 6),
    ],
)
def test_a_cpu_quota_limits_the_default_jobs(monkeypatch, groups, files, jobs):
    for name, text in (files | {"own": groups}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + "\n")
    monkeypatch.setattr(os, "process_cpu_count", lambda: 6)
    monkeypatch.setattr(cores, "OWN_CGROUPS", Path("own"))
    monkeypatch.setattr(cores, "CGROUP_ROOT", Path.cwd())
    assert cores.default_jobs() == jobs


def test_ctrl_break_is_a_stop_signal(monkeypatch):
    monkeypatch.setattr(signal, "SIGBREAK", 21, raising=False)
    assert 21 in runpy.run_path(signals.__file__)["STOP_SIGNALS"]


def through_cmd(line):
    """What cmd.exe hands to a program. Nothing that it would act on may be left open."""
    assert not re.search(r"(?<!\^)%", line)
    handed = ""
    quoted = False
    letters = iter(line)
    for letter in letters:
        if letter == "^" and not quoted:
            letter = next(letters)
            handed += next(letters) if letter == "\n" else letter
            continue
        assert letter != "\n"
        assert quoted or letter not in "&|<>()"
        quoted ^= letter == '"'
        handed += letter
    return handed


def windows_arguments(line):
    """The words that Microsoft's C start-up code makes of a line."""
    words = [""]
    quoted = False
    at = 0
    while at < len(line):
        if slashes := re.match(r'\\+(?=")', line[at:]):
            pairs, escapes_quote = divmod(slashes.end(), 2)
            words[-1] += "\\" * pairs + '"' * escapes_quote
            at += slashes.end() + escapes_quote
            continue
        if quoted and line.startswith('""', at):
            words[-1] += '"'
            at += 1
        elif line[at] == '"':
            quoted = not quoted
        elif line[at] == " " and not quoted:
            words.append("")
        else:
            words[-1] += line[at]
        at += 1
    return words


@given(st.lists(st.text("a é\"'\\%^&|<>(),#\n", max_size=12), min_size=1, max_size=8))
def test_any_words_survive_cmd_exe(words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        line = command_line(words)
    assert windows_arguments(through_cmd(line)) == words


def test_the_previews_command_suits_cmd_exe(monkeypatch):
    tuning = Tuning(Recipe({"scene": None, "text": "R&D day"}))
    monkeypatch.setattr(sys, "platform", "win32")
    assert tuning.command() == 'metaballs render --text "R&D day" out.gif'


def test_the_preview_does_not_play_into_nul(monkeypatch):
    with open(os.devnull, "w") as nul:
        nul.isatty = lambda: True  # as on Windows
        for name in ("stdin", "stdout", "stderr"):
            monkeypatch.setattr(sys, name, nul)
        with pytest.raises(InputError, match="needs a terminal;"):
            preview.play(Recipe({"scene": None}))


@pytest.mark.parametrize("system, folder", [("Windows_NT", "Scripts"), ("", "bin")])
def test_make_finds_the_environments_programs(system, folder):
    dry_run = [need("make"), "--dry-run", "--always-make", "-C", ROOT, f"OS={system}", "demo", "test", "lint"]
    commands = subprocess.run(dry_run, capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"\.venv/(\w+)/", commands)) == {folder}
