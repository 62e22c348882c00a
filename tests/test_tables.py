"""Paths from CSV files."""

from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL_FLAGS, pixels, run, scene_of, small

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.assets.rows import read_rows
from metaballs_cli.engine.layout import Layout

NOSE = ((0.25, 0.5), (0.75, 0.125))
TAIL = ((0.1, 0.2), (0.3, 0.4))
TWO_TRACKS = "nose.x,nose.y,tail.x,tail.y\n.25,.5,.1,.2\n.75,.125,.3,.4\n"


def saved(text):
    Path("points.csv").write_text(text)
    return "points.csv"


def followed(scene):
    return [ball.path.points for ball in Layout(scene).balls]


@pytest.mark.parametrize(
    "data",
    [
        b"0.25,0.5\n0.75,0.125\n",
        b"\xef\xbb\xbfX,Y\r\n0.25,0.5\r\n\r\n,\r\n0.75,0.125",
        b"My route; v2, final\n\nx,y\n0.25, 0.5\n0.75, 0.125\n",
        b"Route, 2024\nx;y\n0,25;0,5\n0,75;0,125\n",
        b'"x","y"\n"0,25","0,5"\n"0,75","0,125"\n',
        b"sep=;\nframe;Y (share);X (share)\n0;0,5;0,25\n1;0,125;0,75\n",
        b"# made by hand\n.25\t.5\t\n7.5E-1\t.125\t\n",
        b"```csv\nt,x,y\n(s),-,-\n0,0.25,0.5\n1,0.75,0.125\n```",
        b"0.25  0.5\r0.75  0.125\r",
        b",x,y\n0,25%,50%\n1,480px,45px\n",
    ],
)
def test_a_csv_as_people_save_it(data):
    Path("route").mkdir()
    Path("route/points.csv").write_bytes(data)
    Path("route/scene.toml").write_text('[[ball]]\npath = { kind = "table", file = "points.csv" }')
    assert load_scene("route/scene.toml").ball[0].path.points == ((0.25, 0.5), (0.75, 0.125))


@pytest.mark.parametrize(
    "data, message",
    [
        (b"0,25,0,5\n", "line 1 has 4 values"),
        (b"x,y\n0,25,0,5\n", "line 2 has 4 values"),
        (b"0.1,oops\n0.2,0.3\n", "line 1: expected a number, not 'oops'"),
        (b"x,y\n0.1,0.2\n0.3\n", "line 3 needs both x and y"),
        (b"x,y\n#N/A,#N/A\n", "only blank points"),
        (b'x,y\n"0.1,0.2\n0.3,0.4\n', "line 2 opens a quote"),
        (b"track,frame,x,y\n,0,0,0\n,0,1,1\n", "lines 2 and 3 have the same track"),
        (b"0.1,0.2\n#VALUE!,0.2\n", "line 2: expected a number"),
        (b"x,y\n320,180\n", 'line 2.*units = "pixels"'),
        (b"t,x\n0,0.5\n", "names a column x, but none y"),
        (b"x,y\n", "has 0 points"),
        ("0.1,0.2".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_an_unclear_csv_is_refused_with_the_cause(data, message):
    Path("points.csv").write_bytes(data)
    with pytest.raises(InputError, match=f"--path: points.csv: .*{message}"):
        load_scene(path="points.csv")


@pytest.mark.parametrize("label", ["Total", "sum:", "Ergebnis"])
def test_a_spreadsheets_total_is_not_a_point(label):
    Path("points.csv").write_text(f"n,x,y\n1,0.25,0.5\n2,0.75,0.25\n3,0.5,0.5\n{label},1.5,1.25\n")
    scene = small(path="points.csv")
    assert len(scene.path.points) == 3
    assert render(scene, "a.gif").notes == (f"points.csv: line 5 ({label}) is not a point, so it was left out",)
    assert "line 5" in run("scene --path points.csv").said


def test_named_points_are_all_kept():
    Path("points.csv").write_text("name,x,y\nhome,0.25,0.5\nwork,0.75,0.25\npark,0.5,0.5\n")
    assert len(small(path="points.csv").path.points) == 3


@pytest.mark.parametrize(
    "text, second",
    [
        (TWO_TRACKS, "tail"),
        ("bodyparts,a,b,b,a\ncoords,x,x,y,y\n0,.25,.1,.2,.5\n1,.75,.3,.4,.125", "b"),
        ("x1,y1,x2,y2\n.25,.5,.1,.2\n.75,.125,.3,.4", "2"),
        ("x_0,x_1,y_0,y_1,z_0\n.25,.1,.5,.2,9\n.75,.3,.125,.4,9", "1"),
        ("noseX;noseY;tailX;tailY\n0,25;0,5;0,1;0,2\n0,75;0,125;0,3;0,4", "Tail"),
        (
            "scorer,n,n,n,n,n,n\nbodyparts,nose,nose,nose,tail,tail,tail\ncoords,x,y,likelihood,x,y,likelihood\n"
            "0,.25,.5,1,.1,.2,1\n1,.75,.125,1,.3,.4,1",
            "tail",
        ),
        (
            "scorer,n,n,n,n\nindividuals,a,a,b,b\nbodyparts,1,1,1,1\ncoords,x,y,x,y\n0,.25,.5,.1,.2\n1,.75,.125,.3,.4",
            "b.1",
        ),
        ("#multi:\n\tA\t\t\t\tB\nt\tx\ty\tv_{x}\tv_{y}\tx\ty\n0\t.25\t.5\t\t\t.1\t.2\n1\t.75\t.125\t9\t9\t.3\t.4", "B"),
        ("track,frame_idx,head.x,head.y\na,9,.25,.5\nb,9,.1,.2\nb,10,.3,.4\na,10,.75,.125", "b.head"),
    ],
)
def test_a_trackers_file_gives_a_ball_for_each_pair(text, second):
    assert followed(small(path=saved(text))) == [NOSE, TAIL]
    assert small(path={"file": "points.csv", "track": second}).path.points == TAIL


def test_balls_are_dealt_to_the_tracks_in_turn():
    balls = Layout(small(path=saved(TWO_TRACKS), balls=3)).balls
    assert [(ball.path.points, ball.path.start) for ball in balls] == [(NOSE, 0), (TAIL, 0), (NOSE, 1)]


def test_a_written_ball_must_pick_its_track():
    saved(TWO_TRACKS)
    with pytest.raises(InputError, match=r"2 tracks \(nose, tail\).*track = "):
        scene_of('[[ball]]\npath.file = "points.csv"')
    assert followed(scene_of('[[ball]]\npath = { file = "points.csv", track = 2 }')) == [TAIL]


@pytest.mark.parametrize("gap", ["", "NaN", "#N/A"])
def test_gaps_are_bridged_with_a_note(gap):
    scene = small(path=saved(f"t,x,y\n0,{gap},{gap}\n1,0,1\n2,{gap},{gap}\n3,1,0.5\n4,0.3,{gap}\n"))
    assert scene.path.points == ((0, 1), (0, 1), (0.5, 0.75), (1, 0.5), (1, 0.5))
    assert scene.notes == ("points.csv: 3 missing points were bridged",)


def test_fit_keeps_proportions_and_holds_the_tracks_together():
    scene = load_scene(size="200x100", path={"file": saved("x1,y1,x2,y2\n0,0,50,50\n100,100,50,50"), "units": "fit"})
    assert followed(scene) == [((0.35, 0.2), (0.65, 0.8)), ((0.5, 0.5), (0.5, 0.5))]


def test_the_refusal_of_large_values_can_be_pasted():
    Path("Jo's walk.csv").write_text("x,y\n0,10\n100,90\n")
    said = run('scene --path "Jo\'s walk.csv"', status=2).said
    assert b"path.points" in run("scene " + said[said.rindex("--path ") :]).stdout


@pytest.mark.parametrize("flags", ["", "--balls 5", "--no-loop"])
def test_stored_and_printed_scenes_redraw_the_tracks(flags):
    given = f"{SMALL_FLAGS} --speed 1 --path {saved(TWO_TRACKS)} {flags}"
    run(f"render {given} a.apng")
    printed = run(f"scene {given}").stdout.decode()
    expanded = run(f"scene --expand {given}").stdout.decode()
    expected = pixels(small(speed=1, path="points.csv", balls=5 if "5" in flags else None, loop="loop" not in flags))
    Path("points.csv").unlink()
    for scene in (load_scene("a.apng"), scene_of(printed), scene_of(expanded)):
        assert np.array_equal(pixels(scene), expected)


def test_rows_keep_their_line_numbers_past_quoted_line_breaks():
    file = Path(saved('Guests, 2024\n\nname;text\n;\na;"one\n\ntwo; three"\n#f00;b\n'))
    assert list(read_rows(file)) == [
        (1, ["Guests, 2024"]),
        (3, ["name", "text"]),
        (5, ["a", "one\n\ntwo; three"]),
        (8, ["#f00", "b"]),
    ]


def test_fit_keeps_proportions_when_a_flag_changes_the_pictures_shape():
    Path("square.csv").write_text("0,0\n100,0\n100,100\n0,100\n")
    Path("scene.toml").write_text('path = { file = "square.csv", units = "fit" }')
    scene = load_scene("scene.toml", size="9:16")
    width, height = np.ptp(scene.path.points, axis=0) * scene.size
    assert width == pytest.approx(height, abs=1)  # the shares are rounded
