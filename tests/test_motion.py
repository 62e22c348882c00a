"""Generated balls: well composed, evenly paced, seamless, and stable."""

import numpy as np
import pytest
from helpers import inked, pixels, scene_of, small, still
from PIL import Image, ImageDraw

from metaballs_cli import InputError, load_scene
from metaballs_cli.catalog.motions import MOTIONS
from metaballs_cli.engine.layout import Layout
from metaballs_cli.pipeline.renderer import shrunk
from metaballs_cli.scene.curves import constant
from metaballs_cli.scene.dump import to_toml

BALL_MOTIONS = [name for name, motion in MOTIONS.items() if not motion.floods]
FREE_MOTIONS = [motion for motion in BALL_MOTIONS if motion != "gather"]


def moving(motion, **settings):
    text = "HI" if motion == "gather" else None
    return load_scene(**{"size": "128x72", "motion": motion, "text": text} | settings)


def route(scene, frames):
    """Positions by frame, ball and axis, in shorter sides."""
    return Layout(scene).routes.over(np.arange(frames)) * scene.sides


@pytest.mark.parametrize(
    "change",
    [
        *({"seed": seed} for seed in (0, 1, 2, 3, -3, "acme")),
        *({"balls": balls} for balls in (1, 2, 40, 600)),
        *({"decay": decay} for decay in (0, 0.9, 0.99)),
        *({"size": size} for size in ("64", "300x60", "60x200")),
        *({"frames": frames} for frames in (1, 10, 30_000)),
        {"balls": 80, "radius": 0.4},
        {"brush": "square-cone"},
        {"trail": "hold", "decay": 0.97},
    ],
    ids=str,
)
def test_one_change_never_floods_or_empties(change):
    scene = load_scene(**{"size": "160x90", "background": "black"} | change)
    covered = inked(pixels(scene, range=range(min(scene.frames, 200)))).mean(axis=(1, 2))
    assert covered.min() > 0.04  # less looks empty
    assert covered.max() < 0.65  # more looks flooded


@pytest.mark.parametrize("motion", BALL_MOTIONS)
@pytest.mark.parametrize("frames", [25, 150])
def test_the_loop_has_no_seam(motion, frames):
    clip = pixels(moving(motion, frames=frames, decay=0.85, style="field")).astype(int)
    steps = np.abs(clip - np.roll(clip, 1, axis=0)).mean(axis=(1, 2, 3))
    assert 0 < steps[0] < 1.3 * max(steps[1], steps[-1])  # the pace varies a little from frame to frame


@pytest.mark.parametrize("motion", ["sines", "orbit", "drift"])
def test_the_pace_is_alike_in_short_and_long_clips(motion):
    def pace(duration):
        """Shorter sides travelled in the first second."""
        steps = np.diff(route(moving(motion, duration=duration), 50), axis=0)
        return np.hypot(*steps.T).mean() * 50

    paces = [pace(1), pace(6), pace(600)]
    assert max(paces) < 1.7 * min(paces)  # a loop needs whole cycles, so they cannot be equal
    assert 0.1 < pace(6) < 0.45  # neither sluggish nor hectic


@pytest.mark.parametrize("motion", FREE_MOTIONS)
def test_speed_zero_holds_still(motion):
    clip = pixels(moving(motion, frames=5, speed=0))
    assert (clip == clip[0]).all()
    assert len(np.unique(clip)) > 3


def test_a_seed_keeps_its_balls():
    """These may never change: users pin seeds."""
    found = {motion: route(moving(motion, seed=7), 31)[30, 2].round(5).tolist() for motion in FREE_MOTIONS}
    assert found == {
        "sines": [0.91652, 0.33793],
        "orbit": [0.87017, 0.63435],
        "bounce": [0.37568, 0.13338],
        "drift": [0.47911, 0.42037],
        "lava": [0.61227, 0.5879],
    }
    assert [spec.strength for spec, _ in Layout(moving("sines", seed=7)).groups] == [constant(91.3)] * 3


def test_a_seed_is_the_same_as_a_number_or_as_text():
    assert (still(small(seed=7)) == still(small(seed="7"))).all()
    assert (still(small(seed=7)) != still(small(seed=-7))).any()


@pytest.mark.parametrize("motion", MOTIONS)
def test_the_picture_is_the_same_at_every_size(motion):
    large = still(moving(motion, size="512x288", style="field"), 60).reshape(72, 4, 128, 4, 3).mean(axis=(1, 3))
    assert np.abs(large - still(moving(motion, style="field"), 60)).mean() < 1.5  # levels: rounding, at both sizes


@pytest.mark.parametrize("motion", BALL_MOTIONS)
def test_a_region_holds_whole_blobs(motion):
    shown = inked(pixels(moving(motion, frames=100, region="0.5,0.25,0.375,0.5", background="black"))).any(axis=0)
    assert shown[18:54, 64:112].sum() == shown.sum()
    assert shown.sum() > 300


def test_a_region_holds_written_balls_and_refuses_large_ones():
    toml = "[[ball]]\nradius = 0.2\nstrength = 900\npath.x = [{ amplitude = 2, cycles = 1 }]"
    shown = inked(pixels(scene_of(toml, size=100, frames=40, region="0,0,0.6,0.5", background="black"))).any(axis=0)
    assert shown[:50, :60].sum() == shown.sum()
    assert shown[:, 4].any()
    assert shown[:, 55].any()
    with pytest.raises(InputError, match=r"--region.*largest that fits is 0\.15"):
        pixels(scene_of(toml, size=100, region="0,0,0.3,1"))


@pytest.mark.parametrize(
    "look", [{}, {"style": "outline"}, {"style": "gloss"}, {"style": "mix", "glow": True}], ids=str
)
def test_tiles_have_no_seam(look):
    """Balls moved by half a tile give the same picture, rolled."""

    def tile(shift):
        balls = [f"[[ball]]\npath.center = [{x + shift}, {y + shift}]\n" for x, y in ((0.02, 0.1), (0.8, 0.95))]
        return still(scene_of("".join(balls), size=100, radius=0.3, strength=100, tile=True, **look)).astype(int)

    assert np.abs(np.roll(tile(0), (50, 50), (0, 1)) - tile(0.5)).max() <= 2  # rounding in the shading


def test_bouncing_balls_fly_straight_and_reach_the_walls():
    positions = route(moving("bounce"), 300)
    speeds = np.abs(np.diff(positions, axis=0))
    assert np.isclose(speeds, speeds.max(axis=0)).mean() > 0.97  # all but the frames with a bounce
    wall_gap = 0.2  # a ball turns when its edge, not its centre, meets the wall
    assert (positions.min(axis=0) < wall_gap).all()
    assert (positions.max(axis=0) > np.array([16 / 9, 1]) - wall_gap).all()


def test_lava_has_a_pool_and_blobs_that_linger_at_the_top():
    scene = moving("lava", duration=12, background="black")
    assert inked(still(scene))[-1].all()
    heights = route(scene, 600)[:, 0, 1]
    assert heights.max() > 0.95  # down in the pool
    assert heights.min() < 0.35  # up in the top third
    assert (heights < heights.min() + 0.08).mean() > 0.2  # at a steady pace it would be about an eighth


def test_a_spline_passes_through_its_points_without_corners():
    points = [[0.2, 0.5], [0.4, 0.2], [0.8, 0.3], [0.7, 0.8], [0.4, 0.7]]
    curved = route(load_scene(size=100, balls=1, path=points, spline=True), 301)[:, 0]
    straight = route(load_scene(size=100, balls=1, path=points, spline=False), 301)[:, 0]
    assert np.allclose(curved[:300:60], points)
    # A corner turns in one frame, and a spline spreads that turn over a leg of 60.
    assert np.abs(np.diff(curved, 2, axis=0)).max() < np.abs(np.diff(straight, 2, axis=0)).max() / 15


def test_generated_balls_share_a_table_each_from_its_own_start():
    points = [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]]
    assert np.allclose(route(load_scene(size=100, balls=4, path=points), 1)[0], points)


def expanded(scene):
    return scene_of(to_toml(Layout(scene).written_out()))


@pytest.mark.parametrize("artwork", [{"text": "HELLO"}, {"shape": "ring.png"}], ids=str)
def test_balls_gather_to_the_same_places_at_every_size(artwork):
    ring = Image.new("L", (300, 200))
    ImageDraw.Draw(ring).ellipse((10, 10, 290, 190), outline=255, width=30)
    ring.save("ring.png")
    scenes = [load_scene(size=size, motion="gather", **artwork) for size in ("360p", "854x480", "720p", "1080p")]
    scenes.append(shrunk(scenes[-1], (50, 50)))
    targets = [[ball.path.target for ball in Layout(scene).balls] for scene in scenes]
    assert targets[1:] == targets[:1] * 4


ZIGZAG = [[0.1, 0.2], [0.3, 0.8], [0.6, 0.3], [0.9, 0.7]]


@pytest.mark.parametrize("spline", [False, True])
def test_without_loop_a_table_passes_each_point_and_ends_on_the_last(spline):
    scene = scene_of(f"[[ball]]\npath.points = {ZIGZAG}", size=100, frames=31, loop=False, spline=spline)
    positions = route(scene, 31)[:, 0]
    assert np.allclose(positions[::10], ZIGZAG)
    assert (np.diff(positions[:, 0]) > 0).all()  # it never turns back towards the first point


@pytest.mark.parametrize("speed", [1, 2])
@pytest.mark.parametrize("spline", [False, True])
def test_without_loop_balls_that_share_a_table_all_end_on_its_last_point(speed, spline):
    scene = load_scene(size=48, frames=20, balls=3, path=ZIGZAG, loop=False, speed=speed, spline=spline)
    positions = route(scene, 20)
    assert np.allclose(positions[0], ZIGZAG[:3])
    assert np.allclose(positions[-1], ZIGZAG[-1])
    assert np.array_equal(pixels(expanded(scene)), pixels(scene))


def test_without_loop_a_table_with_its_own_step_still_wraps():
    scene = scene_of(f"[[ball]]\npath = {{ points = {ZIGZAG}, step = 1 }}", size=100, frames=6, loop=False)
    assert np.allclose(route(scene, 6)[:, 0], ZIGZAG + ZIGZAG[:2])


def test_a_swept_radius_grows_from_small_balls():
    scene = load_scene(size="320x180", duration=1, fps=60, radius="0..1.2", background="black")
    covered = inked(pixels(scene)).mean(axis=(1, 2))
    assert covered[3] > 0  # the radius is 5 px by then
    assert (np.diff(covered[3:12]) > 0).all()
    assert np.abs(np.diff(covered)).max() < 0.12  # the radius itself makes the area grow by up to 0.1 a frame
    assert covered.max() < 0.65  # more looks flooded


@pytest.mark.parametrize("settings", [{}, {"loop": False}, {"motion": "gather", "text": "HI"}], ids=str)
def test_a_swept_radius_expands_to_the_same_pixels(settings):
    scene = scene_of(
        "[[ball]]\nradius = 0.1\n[[ball]]\nstrength = 50", size=48, frames=12, balls=5, radius="0..1.2", **settings
    )
    assert np.array_equal(pixels(expanded(scene)), pixels(scene))


def test_a_gentle_sweep_in_a_crowd_keeps_one_strength_and_so_breathes():
    scene = load_scene(preset="cells")
    spec, _ = Layout(scene).groups[0]
    assert len({spec.at(scene, frame, 1)[1] for frame in range(scene.frames)}) == 1
