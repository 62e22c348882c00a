"""One render for each row of a CSV."""

import json
import os
import pty
import re
import signal
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import decoded, fake_ffmpeg, run, still

from metaballs_cli import InputError, batch, load_scene, render


def table(text, name="rows.csv"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def files(folder="."):
    return sorted(str(file) for file in Path(folder).rglob("*") if file.is_file() and file.suffix != ".csv")


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_row_is_the_file_that_render_gives(jobs):
    table("name,palette,Balls\nAda,ocean,3\nGrace Hopper,,\nLinus,candy,\n")
    run(f"batch rows.csv out/{{name}}.png --size 64 --seed {{name}} --style mix --balls 5 --jobs {jobs}")
    for name, settings in (
        ("Ada", {"palette": "ocean", "balls": 3}),
        ("Grace Hopper", {"balls": 5}),
        ("Linus", {"palette": "candy", "balls": 5}),
    ):
        render(load_scene(size=64, seed=name, style="mix", **settings), "one.png")
        assert Path(f"out/{name}.png").read_bytes() == Path("one.png").read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbfName;Seed\r\na, b;1\r\n\r\n;\r\nc;2",
        b'Our people, 2027\n\n"name","seed"\n"a, b","1"\nc,2,\n',
        b'sep=\t\nNAME \tseed\tnotes\na, b\t1\t"two\nlines"\nc\t2\n',
    ],
)
def test_a_csv_as_spreadsheets_save_it(data):
    assert batch(table(data), "{row:02}-{name}.png", size=32, jobs=1).rendered == 2
    assert files() == ["01-a, b.png", "02-c.png"]
    assert np.array_equal(decoded("02-c.png")[0], still(load_scene(size=32, seed=2)))


@pytest.mark.parametrize("cell", ["../up", "/etc/x", "..", "~", "-", "a%04d", "{row}", "C:\\x", "a\nb"])
@pytest.mark.parametrize("output", ["{name}.png", "{name}/x.png"])
def test_a_cell_never_leads_out_of_the_folder(cell, output, monkeypatch):
    Path("inner").mkdir()
    monkeypatch.setenv("HOME", os.getcwd())
    monkeypatch.chdir("inner")
    batch(table(f'name\n"{cell}"\n'), output, size=16)
    assert len(files()) == 1
    assert len(files("..")) == 1
    assert len(Path(files()[0]).parts) == len(Path(output).parts)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("name,size\na,64\n\nb,huge\n", "", r"line 4, column 'size': --size: expected"),
        ("name,Tint\na,red\nb,purpel\n", "--color {tint}", r"line 3, column 'Tint': .*'purple'"),
        ("name,shape\na,missing.svg\n", "", r"line 2, column 'shape': .*no file"),
        ("name,shape\na,rows.csv\n", "", r"line 2, column 'shape': .*cannot read"),
        ("name\nAda\nb\nada\n", "", r"line 4: .*also the output of line 2"),
        ("name,size\na,1\n,2\n", "", r"line 3, column 'name': is empty"),
        ("name\na\n", "--seed {nmae}", r"no column for \{nmae\}. Did you mean 'name'"),
        ("name,size\na,64\nb,64,x\n", "", r"line 3: has more cells"),
        ("name,name\na,b\n", "", "two columns"),
        ("", "", "is empty"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_drawn(text, flags, message):
    table(text)
    assert re.search(message, run(f"batch rows.csv {{name}}.png --jobs 2 {flags}", 2).said)
    assert os.listdir() == ["rows.csv"]


def test_a_row_never_replaces_another_rows_input():
    render(load_scene(size=32), "b.png")
    with pytest.raises(InputError, match="one of the inputs"):
        batch(table("name,shape\na,b.png\nb,\n"), "{name}.png", size=32, jobs=1)


def test_a_cell_overrules_flags_that_it_makes_pointless():
    table("name,style,duration\na,outline,\nb,mix,0.1\n")
    rows = []
    batch("rows.csv", "{name}.gif", size=32, frames=2, line=0.02, jobs=1, on_row=rows.append)
    assert [row.result.frames for row in rows] == [2, 5]


def test_a_column_that_looks_like_a_setting_is_noted():
    assert "is it 'color'" in batch(table("name,colour\na,red\n"), "{name}.png", size=16).notes[0]


def test_a_failure_spares_the_other_rows():
    table("file\na.gif\nb.mp4\nc.gif\n")
    done = run(
        "batch rows.csv {file} --size 32 --frames 3 --jobs 2 --json", 1, env=fake_ffmpeg("echo burnt >&2; exit 3")
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line.get("frames") for line in lines] == [3, None, 3]
    assert "burnt" in lines[1]["error"]
    assert files() == ["a.gif", "c.gif"]


def test_a_worker_that_is_killed_costs_only_its_row():
    table("file\na.mp4\nb.gif\nc.gif\nd.gif\n")
    done = run("batch rows.csv {file} --size 32 --frames 3 --jobs 2", 1, env=fake_ffmpeg("kill -9 $PPID"))
    assert "line 2: its process ended suddenly" in done.said
    assert sorted(os.listdir()) == ["b.gif", "c.gif", "d.gif", "rows.csv"]


@pytest.mark.parametrize("send", [os.killpg, os.kill])
def test_ctrl_c_leaves_whole_files_and_no_clobber_resumes(send):
    table("seed\n" + "\n".join(map(str, range(40))))
    line = "batch rows.csv {seed}.gif --size 96 --frames 60 --jobs 2"
    process = subprocess.Popen(
        ["metaballs", *line.split()],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not list(Path().glob("*.gif")):
        time.sleep(0.01)
    send(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    finished = set(os.listdir()) - {"rows.csv"}
    assert {len(decoded(name)) for name in finished} == {60}
    assert f"{len(finished)} skipped" in run(f"{line} --no-clobber").said
    assert len(files()) == 40


def test_shards_share_out_the_rows():
    table("seed\n" + "\n".join("abcdefg"))
    counts = [batch("rows.csv", "{row}.png", size=16, shard=(index, 3), jobs=1).rendered for index in (1, 2, 3)]
    assert counts == [3, 2, 2]
    assert len(files()) == 7


def test_a_terminal_gets_one_bar():
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run(["metaballs", "batch", table("seed\n1\n2\n"), "{row}.png"], stderr=terminal, check=True)
    shown = os.read(reader, 10_000)
    os.close(reader)
    os.close(terminal)
    assert re.search(rb"checking.*\d/2 .*2 rows rendered", shown, re.DOTALL)
    assert b"frame" not in shown


@pytest.mark.parametrize(
    "text",
    [
        "name,radius\nJose\u0301,0.25\n",
        "name;radius\nJos\u00e9;0,25\n",
        "```csv\nname,radius\nJos\u00e9,0.25\n```\n",
        "name,radius\nJos\u00e9,0.25\nTotal,0.25\n",
    ],
    ids=["split accent", "decimal comma", "fence", "total"],
)
def test_a_table_with_habits_gives_the_clean_tables_file(text):
    batch(table(text), "out/{name}.png", size=32, seed="{name}", jobs=1)
    render(load_scene(size=32, seed="Jos\u00e9", radius=0.25), "one.png")
    assert files("out") == ["out/Jos\u00e9.png"]
    assert Path("out/Jos\u00e9.png").read_bytes() == Path("one.png").read_bytes()


def test_a_total_that_is_left_out_has_a_note():
    done = batch(table("name,balls\nMax,2\nTotal,2\n"), "out/{name}.png", size=32, jobs=1)
    assert done.notes == ("rows.csv: line 3 is a total, and is left out",)


def test_a_name_that_the_locale_cannot_write_is_refused():
    table("name\nZo\u00eb\n")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = subprocess.run(["metaballs", "batch", "rows.csv", "{name}.png"], env=ascii_only, capture_output=True)
    assert done.returncode == 2
    assert b"line 2: this locale cannot name a file" in done.stderr
