"""The buffer against a plain floating-point model, a plain integer one, and its own promises."""

import baselines
import numpy as np
import pytest
import reference
from helpers import BENCH, field, pixels, scene_of, small, still
from hypothesis import given
from hypothesis import strategies as st

from metaballs_cli import load_scene, render
from metaballs_cli.engine import painter

WHITE_ON_BLACK = {"color": "white", "background": "black"}
ROUNDING = 0.52  # half a level, and a little for single precision
MOST_MISPLACED = 0.17  # of a pixel: too little to see

shares = st.integers(-20, 120).map(lambda percent: percent / 100)


@st.composite
def balls(draw, strengths=st.integers(-200, 255), frames=None):  # noqa: B008
    """One [[ball]] table, on sines or on a table of points. Given `frames`, the table is walked once in that many."""
    wave = f"{{ amplitude = {draw(shares) / 3}, cycles = {draw(st.integers(-2, 2))}, phase = {draw(shares)} }}"
    sines = f'{{ kind = "sines", center = [{draw(shares)}, {draw(shares)}], x = [{wave}] }}'
    points = draw(st.lists(st.lists(shares, min_size=2, max_size=2), min_size=1, max_size=4))
    step = "" if frames is None else f", step = {len(points) / frames}"
    table = f'{{ kind = "table", points = {points}, start = {draw(st.integers(0, 5))}{step} }}'
    brush = draw(st.sampled_from(["cone", "cosine"]))
    radius = draw(st.integers(25, 70)) / 100
    strength = draw(strengths)
    path = draw(st.sampled_from([sines, table]))
    return f'[[ball]]\nbrush = "{brush}"\nradius = {radius}\nstrength = {strength}\npath = {path}\n'


def as_reference(toml):
    return reference.tomllib.loads(toml)


@given(
    st.lists(balls(frames=9), min_size=1, max_size=4),
    st.sampled_from([0, 0.3, 0.5, 0.8]),
    st.booleans(),
    st.integers(0, 8),
)
def test_the_buffer_matches_the_model(written, decay, loop, number):
    toml = f'size = "200x120"\nframes = 9\ndecay = {decay}\nloop = {str(loop).lower()}\n' + "".join(written)
    error = field(scene_of(toml, style="field", depth=16), number) - reference.field(as_reference(toml), number)
    assert np.abs(error).max() < 1 + 1.2 * len(written) / (1 - decay)  # a twelfth of a pixel of slope for each stamp
    assert np.abs(error).mean() < 0.5 / (1 - decay)  # half a level a frame, which the trail adds up


@given(st.lists(balls(st.integers(100, 1000)), min_size=2, max_size=7), st.sampled_from([8, 16]))
def test_another_ball_never_lowers_the_buffer(written, depth):
    fewer = field(scene_of("".join(written[1:]), size=48, style="field", depth=depth))
    more = field(scene_of("".join(written), size=48, style="field", depth=depth))
    assert (more >= fewer).all()


@given(
    st.lists(balls(), min_size=2, max_size=5), st.randoms(), st.sampled_from([8, 16]), st.sampled_from(["add", "hold"])
)
def test_the_order_of_balls_does_not_matter(written, chance, depth, trail):
    settings = {"size": 48, "frames": 4, "style": "field", "depth": depth, "trail": trail}
    shuffled = chance.sample(written, len(written))
    assert (pixels(scene_of("".join(written), **settings)) == pixels(scene_of("".join(shuffled), **settings))).all()


@given(
    st.sampled_from(["bands", "outline", "gradient", "mix", "gloss"]),
    st.sampled_from([0, 0.5, 0.7]),
    st.sampled_from([8, 16]),
    st.booleans(),
    st.integers(0, 325),
    st.sampled_from([1, 3]),
)
def test_any_range_equals_the_whole(style, decay, depth, loop, start, jobs):
    scene = load_scene(size="24x16", frames=330, balls=2, style=style, decay=decay, depth=depth, loop=loop, seed=start)
    part = pixels(scene, range=range(start, min(start + 40, 330)), jobs=jobs)
    assert (part == pixels(scene, jobs=1)[start : start + 40]).all()


@pytest.mark.parametrize("settings", [{}, {"style": "mix", "glow": True}])
def test_jobs_change_nothing_in_large_frames(settings):
    scene = small(size="800x450", **settings)
    assert (pixels(scene, jobs=1) == pixels(scene, jobs=4)).all()


@pytest.mark.parametrize(
    "settings", [{"style": "mix"}, {"radius": "0.1..0.3"}, {"balls": 900}, {"trail": "hold"}], ids=str
)
def test_jobs_change_nothing_when_the_pool_makes_the_stamps(settings):
    scene = small(size="800x450", **settings)
    assert (pixels(scene, jobs=1) == pixels(scene, jobs=8)).all()


def test_a_late_frame_costs_no_more_steps_than_an_early_one(monkeypatch):
    steps = []
    step = painter.Painter.stamps

    def counted_step(self, frame, merge):
        steps.append(frame)
        return step(self, frame, merge=merge)

    monkeypatch.setattr(painter.Painter, "stamps", counted_step)
    still(small(frames=1_000_000), 900_150)
    assert 150 < len(steps) < 200  # 150 since the last rebuild, and a warm-up


def test_brushes_beyond_the_budget_give_the_same_pixels(monkeypatch):
    scene = small(radius=0.7, style="field", depth=16)
    kept = pixels(scene)
    monkeypatch.setattr("metaballs_cli.engine.tables.Budget.spend", lambda *_: False)
    assert (pixels(scene) == kept).all()


@pytest.mark.parametrize(
    "settings", [{}, {"tile": True}, {"strength": 900, "depth": 8}, {"text": "HI", "motion": "gather"}]
)
def test_a_crowd_equals_its_balls_one_by_one(monkeypatch, settings):
    scene = small(balls=200, style="field", **settings)
    together = pixels(scene)
    monkeypatch.setattr("metaballs_cli.engine.crowds.LEAST_BALLS", 10**9)
    assert (pixels(scene) == together).all()


def test_hard_edges_and_eight_bits_are_the_integer_method():
    plain = reference.load(BENCH) | {"size": "320x180", "frames": 40}
    theirs = np.array([buffer.copy() for buffer in baselines.buffers(plain)])
    ours = pixels(load_scene(BENCH, size="320x180", frames=40, edges="hard", depth=8))
    expected = reference.palette(plain)[np.searchsorted(plain["threshold"], theirs, side="right")]
    assert (ours[20:] == expected[20:]).all()  # their warm-up is shorter


def misplaced(scene_file, size, number, **changes):
    """Misplaced area over contour length, in pixels, against the model."""
    plain = reference.load(scene_file) | {"size": size} | changes
    truth = reference.field(plain, number)
    slope = np.hypot(*np.gradient(truth)) + 1e-9  # never zero, as it divides
    area = 0
    length = 0
    for level in plain["threshold"]:
        scene = load_scene(scene_file, size=size, threshold=level, **WHITE_ON_BLACK, **changes)
        ours = still(scene, number)[..., 0] / 255
        exact = np.clip(0.5 + (truth - level) / slope, 0, 1)
        area += np.abs(ours - exact).sum()
        length += np.hypot(*np.gradient(exact)).sum()
    return area / length


@pytest.mark.parametrize("size", ["64x64", "160x90", "320x180", "640x360", "1280x720", "1920x1080"])
def test_smooth_edges_lie_on_the_model(size):
    assert misplaced(BENCH, size, 40) < MOST_MISPLACED


@pytest.mark.parametrize("decay, size", [(0, "3840x2160"), (0.9, "640x360"), (0.99, "160x90")])
def test_smooth_edges_lie_on_the_model_at_any_decay(tmp_path, decay, size):
    file = tmp_path / "scene.toml"
    file.write_text(BENCH.read_text().replace("= 110", f"= {220 * (1 - decay):.3f}"))
    assert misplaced(file, size, 7, decay=decay) < MOST_MISPLACED


def test_a_still_ball_settles_where_the_formula_says_even_with_long_trails():
    scene = scene_of("[[ball]]\nradius = 0.9\nstrength = 2", size=600, decay=0.99, threshold=100, **WHITE_ON_BLACK)
    area = still(scene)[..., 0].sum() / 255
    # The peak settles at 2 / (1 - 0.99) = 200, and a cosine is at half its peak at half its radius of 540 px.
    assert np.sqrt(area / np.pi) == pytest.approx(270, abs=0.15)  # a sliver of a pixel, as for any smooth edge


@pytest.mark.parametrize("size, within", [((160, 90), 1 / 8), ((640, 360), 1 / 8), ((1280, 720), 1 / 4)])
def test_a_slow_ball_glides(size, within):
    """`within` is the step, in pixels, in which balls are placed at that size."""
    toml = "[[ball]]\nradius = 0.2\nstrength = 200\npath.points = [[0.5, 0.5], [0.51, 0.51]]"
    scene = scene_of(toml, size=size, frames=46, decay=0, threshold=90, **WHITE_ON_BLACK)
    way_out = pixels(scene)[:23, ..., 0]
    rows, columns = np.indices(way_out.shape[1:]) + 0.5
    for number, frame in enumerate(way_out):
        found = np.array([(frame * columns).sum(), (frame * rows).sum()]) / frame.sum()
        expected = (0.5 + 0.01 * number / 23) * np.array(size)
        assert np.hypot(*(found - expected)) < within


def test_depth_is_eight_bits_only_where_that_is_clean():
    def depth(**settings):
        return render(load_scene(**settings), "out.png").depth

    assert [depth(), depth(size=128), depth(size="1080p", depth=8)] == [8, 8, 8]
    assert [depth(size="1080p"), depth(decay=0.9), depth(balls=60, radius=0.3), depth(depth=16)] == [16] * 4


BRUSH_FORMULAS = {
    "cone": lambda distance: 1 - distance,
    "cosine": lambda distance: (1 + np.cos(np.pi * distance)) / 2,
    "cubic": lambda distance: (1 - distance**2) ** 3,
    "gaussian": lambda distance: (np.exp(-4.5 * distance**2) - np.exp(-4.5)) / (1 - np.exp(-4.5)),
    "inverse-square": lambda distance: (1 - distance**4) ** 2 / (1 + 9 * distance**2),
    "0,1,0.5": lambda distance: np.interp(distance, [0, 0.5, 1], [0, 1, 0.5]) * (distance < 1),
}
Y, X = (np.indices((100, 100)) - 49.5) / 40  # each pixel's centre, in radii from the ball of `lone`


def lone(**settings):
    """The buffer under one still ball in the middle."""
    defaults = {"size": 100, "radius": 0.4, "strength": 250, "decay": 0, "style": "field"}
    return field(scene_of("[[ball]]", **defaults | settings))


@pytest.mark.parametrize("brush", BRUSH_FORMULAS)
def test_round_brushes(brush):
    assert np.abs(lone(brush=brush) - 250 * BRUSH_FORMULAS[brush](np.minimum(np.hypot(X, Y), 1))).max() < ROUNDING


def test_square_brushes_follow_the_page_to_the_letter():
    distance = np.hypot(X, Y) / np.sqrt(2)  # 1 in the corners
    inside = np.maximum(abs(X), abs(Y)) <= 1
    cone = np.where(inside, 1 - distance, 0)
    cosine = np.where(inside, np.maximum(np.cos(np.pi * distance), 0), 0)
    assert np.abs(lone(brush="square-cone") - 250 * cone).max() < ROUNDING
    assert np.abs(lone(brush="square-cosine") - 250 * cosine).max() < ROUNDING


def test_ellipses_and_capsules_turn_clockwise():
    along = (X + Y) / np.sqrt(2)
    across = (Y - X) / np.sqrt(2)
    distances = {
        "ellipse": np.hypot(along, 4 * across),
        "capsule": 4 * np.hypot(np.maximum(abs(along) - 0.75, 0), across),
    }
    for form, distance in distances.items():
        drawn = lone(brush="cone", form=form, stretch=4, angle=45)
        assert np.abs(drawn - 250 * np.maximum(1 - distance, 0)).max() < ROUNDING


def test_radius_and_strength_breathe():
    breathing = scene_of("[[ball]]", size=100, frames=8, decay=0, style="field", radius="0.2..0.4", strength="100..250")
    for number, radius, strength in ((0, 0.2, 100), (2, 0.3, 175), (4, 0.4, 250)):
        assert np.abs(field(breathing, number) - lone(radius=radius, strength=strength)).max() <= 1  # rounding


def test_hold_keeps_the_larger_and_never_swells():
    toml = "[[ball]]\nradius = 0.2\nstrength = 200\npath.kind = 'orbit'"
    sums = pixels(scene_of(toml, size=64, frames=20, decay=0, style="field"))[..., 0]
    expected = np.max([sums[-age] * 0.9**age for age in range(20)], axis=0)
    held = field(scene_of(toml, size=64, frames=20, decay=0.9, trail="hold", style="field"))
    assert np.abs(held - expected).max() < 1.1  # each side is rounded to a level


@pytest.mark.parametrize("fps", [20, 60])
def test_a_half_life_is_the_same_at_any_rate(fps):
    toml = f"[[ball]]\nradius = 0.3\nstrength = 240\npath = {{ points = {[[0.5, 0.5]] + [[5, 5]] * 59}, step = 1 }}"
    clip = pixels(scene_of(toml, size=41, fps=fps, decay="0.1s", loop=False, style="field"))
    assert [clip[tenths * fps // 10, 20, 20, 0] for tenths in range(3)] == [240, 120, 60]


@pytest.mark.parametrize(
    "settings, bits", [({}, 8), ({"decay": 0.9}, 16), ({"decay": 0.99, "size": "1080p", "loop": False}, 32)], ids=str
)
def test_the_reported_depth_is_the_buffer_s(settings, bits):
    assert render(load_scene(**settings), "out.png", range=range(1)).depth == bits


def test_a_brush_too_large_to_keep_gives_the_same_field(monkeypatch):
    scene = load_scene(size=256, radius=0.6, style="field")
    kept = field(scene)
    monkeypatch.setattr("metaballs_cli.engine.tables.HOPELESS_BUDGETS", 0)
    assert np.abs(field(scene) - kept).max() <= 1  # rounding to a level
