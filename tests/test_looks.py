"""Styles and colours."""

import numpy as np
import pytest
from demo_track import sound_for_preset
from helpers import field, inked, pixels, run, scene_of, small, still

from metaballs_cli import load_scene
from metaballs_cli.arrays import Box
from metaballs_cli.catalog.palettes import PALETTES
from metaballs_cli.catalog.presets import presets
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.look.backdrop import Backdrop
from metaballs_cli.look.compose import composed
from metaballs_cli.look.enlarge import Grid
from metaballs_cli.look.frames import ColorFrame, PaletteFrame, pack
from metaballs_cli.look.imaging import enlarged
from metaballs_cli.look.stages import Layers
from metaballs_cli.look.wash import Wash
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.pipeline.renderer import Renderer
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.color_syntax import parse_color
from metaballs_cli.scene.curves import constant

CONE = 'size = 200\ndecay = 0\n[[ball]]\nbrush = "cone"\nradius = 0.4\nstrength = 240\n'
RADIUS = np.hypot(*(np.indices((200, 200)) - 99.5))  # of each pixel, from the cone's middle
BLACK = [0, 0, 0]
RED = [255, 0, 0]
LIME = [0, 255, 0]
BLUE = [0, 0, 255]


def colors_in(picture):
    return np.unique(picture.reshape(-1, picture.shape[-1]), axis=0).tolist()


def test_a_pixel_takes_the_highest_threshold_that_it_reaches():
    picture = still(
        scene_of(CONE, threshold="180,60,120", color="blue,red,lime", background="black", edges="hard", depth=8)
    )
    levels = field(scene_of(CONE, style="field", depth=8))
    reached = np.searchsorted([60, 120, 180], levels, "right")
    assert (picture == np.array([BLACK, RED, LIME, BLUE])[reached]).all()


def test_a_threshold_of_zero_is_reached_everywhere():
    assert colors_in(still(small(threshold="0,100", color="red,lime", edges="hard"))) == [LIME, RED]


@pytest.mark.parametrize("loop, expected", [(True, [60, 90, 120, 150, 180, 120]), (False, [60, 90, 120, 150, 180])])
def test_threshold_sweeps_run_in_eased_legs(loop, expected):
    scene = scene_of(CONE, threshold="60..120..180", color="white", background="black", frames=len(expected), loop=loop)
    radii = np.sqrt(pixels(scene)[..., 0].sum(axis=(1, 2)) / 255 / np.pi)
    assert 240 * (1 - radii / 80) == pytest.approx(expected, abs=0.5)  # the nearest whole level


def test_colours_sweep_through_oklab():
    clip = pixels(scene_of(CONE, color="red..blue", background="black..white", frames=4))
    assert clip[:, 100, 100].tolist() == [RED, [140, 83, 162], BLUE, [140, 83, 162]]
    assert clip[:, 0, 0, 0].tolist() == [0, 99, 255, 99]


@pytest.mark.parametrize(
    "toml, flags, count",
    [
        ("", {"threshold": "50,100,150,200,230"}, 5),
        ("", {"color": "red,lime"}, 2),
        ("threshold = [60, 120, 180]\ncolor = ['red', 'lime', 'blue']\n", {"threshold": 100}, 1),
        ("threshold = 90\ncolor = 'red'\n", {"color": "red,lime,blue,gold"}, 4),
    ],
)
def test_thresholds_and_colours_get_partners(toml, flags, count):
    assert len(colors_in(still(scene_of(toml + CONE, edges="hard", **flags)))) == count + 1


@pytest.mark.parametrize(
    "text, color",
    [
        *((text, (255, 99, 71, 255)) for text in ("Tomato", "#FF6347", "ff6347", "rgb(255, 99, 71)", "rgb(255 99 71)")),
        ("f80", (255, 136, 0, 255)),
        ("hsl(120, 100%, 25%)", (0, 128, 0, 255)),
        ("rgba(0, 0, 255, 0.5)", (0, 0, 255, 128)),
        ("0000ff80", (0, 0, 255, 128)),
    ],
)
def test_colours_as_people_type_them(text, color):
    assert parse_color(text) == color
    assert small(color=f"{text},{text}").color == (constant(color), constant(color))


@pytest.mark.parametrize("style", ["bands", "outline", "gradient", "mix"])
def test_soft_transparent_edges_keep_their_colour(style):
    picture = still(small(style=style, color="red,red", background="transparent"))
    shown = picture[picture[..., 3] > 0]
    assert len(np.unique(shown[:, 3])) > 5  # most of an edge's eight shades
    assert np.abs(shown[:, :3].astype(int) - RED).max() <= 1  # rounding in Oklab


@pytest.mark.parametrize("level", [20, 100, 200])
def test_an_outline_is_as_wide_on_gentle_slopes_as_on_steep_ones(level):
    toml = CONE.replace("cone", "cosine")
    scene = scene_of(toml, style="outline", line="3px", threshold=level, color="white", background="black")
    line = still(scene)[..., 0] / 255
    radius = 80 * np.arccos(level / 120 - 1) / np.pi
    assert line.sum() / (2 * np.pi * radius) == pytest.approx(3, abs=0.1)  # under one shade, an eighth of a pixel
    assert not line[np.abs(RADIUS - radius) > 2.2].any()  # half the line, and half a pixel's diagonal


def test_a_gradient_passes_through_its_colours_without_steps():
    picture = still(scene_of(CONE, size=800, style="gradient", threshold="60,120,180", color="ff2020,a040a0,2060ff"))
    ray = picture[400, 400:639].astype(int)
    at_thresholds = ray[[238, 160, 79]]
    pixel_of_ramp = 5  # the most that a channel moves in a pixel, which is one or two of the palette's tones
    assert np.abs(at_thresholds - [[255, 32, 32], [160, 64, 160], [32, 96, 255]]).max() <= pixel_of_ramp
    assert np.abs(np.diff(ray, axis=0)).max() <= pixel_of_ramp


@pytest.mark.parametrize("left, right", [("blue", "yellow"), ("red", "cyan"), ("magenta", "lime")])
def test_mixed_colours_have_no_muddy_middle(left, right):
    toml = "".join(
        f"[[ball]]\ncolor = '{color}'\npath.center = [{x}, 0.5]\n" for color, x in ((left, 0.36), (right, 0.64))
    )
    line = still(scene_of(toml, size="200x100", radius=0.5, strength=100, style="mix"))[50, 50:150].astype(int)
    ends = [parse_color(left)[:3], parse_color(right)[:3]]
    assert np.abs(line[[0, -1]] - ends).max() < 14  # each ball still reaches the far end, faintly
    assert line.max(axis=1).min() > 190  # a plain average of these pairs is a grey of 128
    assert len(colors_in(line)) > 25  # a blend over at least a quarter of the line


def share_near(picture, colors):
    """Of the solid pixels, those within a quarter of each channel's range of one of the colours."""
    solid = picture[picture[..., 3] == 255][:, None, :3].astype(int)
    apart = np.abs(solid - [parse_color(color)[:3] for color in colors]).max(axis=-1)
    return (apart.min(axis=-1) < 64).mean()


@pytest.mark.parametrize("balls, radius", [(13, 0.6), (3, 2), (8, 4), (100, 1)])
def test_mixed_colours_lead_however_much_balls_overlap(balls, radius):
    colors = ["ae00ff", "00ff95", "ffc105"]
    scene = load_scene(size="160x90", style="mix", balls=balls, radius=radius, color=colors, background="transparent")
    picture = still(scene)
    assert share_near(picture, colors) > 0.5  # most of the picture
    assert min(share_near(picture, [color]) for color in colors) > 0  # each of them shows


def test_orange_beside_blue_makes_no_magenta():
    scene = load_scene(size="320x180", style="mix", text="LOGO", motion="gather", color="ff7a00,0a5cff")
    red, green, blue = np.moveaxis(pixels(scene, range=range(60, 90)).astype(int), -1, 0)
    assert (np.minimum(red, blue) - green).max() < 75  # magenta has 255, and a plain average of the two has 21


def test_more_colours_than_planes_are_each_shown():
    colors = [f"hsl({hue},100%,50%)" for hue in range(0, 360, 30)]
    balls = "".join(f"[[ball]]\npath.center = [{(index + 0.5) / 12}, 0.5]\n" for index in range(12))
    centers = still(scene_of(balls, size="480x40", style="mix", radius=0.5, color=colors))[20, 20::40].astype(int)
    assert np.abs(centers - [parse_color(color)[:3] for color in colors]).max() <= 3  # rounding in Oklab


def test_gloss_is_lit_from_the_upper_left_and_has_no_flat_top():
    picture = still(scene_of("[[ball]]", size=200, radius=0.45, strength=300, style="gloss", color="teal")).sum(axis=-1)
    row, column = np.unravel_index(picture.argmax(), picture.shape)
    assert picture.max() > 750  # nearly white, which is 765
    assert row < 100
    assert column < 100
    assert len(np.unique(picture[RADIUS < 25])) > 40  # where the buffer itself is clipped


@pytest.mark.parametrize("style", STYLES)
def test_glow_lights_the_surroundings_in_any_style(style):
    background = "black" if STYLES[style].takes_colors else None
    plain = still(scene_of(CONE, style=style, background=background, glow=False)).astype(int)
    glowing = still(scene_of(CONE, style=style, background=background, glow=True)).astype(int)
    assert inked(glowing).sum() > 1.1 * inked(plain).sum()  # even the field, whose own skirt is wide
    assert (glowing >= plain - 1).all()  # an edge is rounded twice under a glow
    assert not glowing[0, 0].any()


@pytest.mark.parametrize("style", STYLES)
def test_frames_keep_their_palette_unless_a_stage_needs_true_colour(style):
    plain = Renderer(small(style=style))
    assert isinstance(plain.glimpse(0), PaletteFrame) == (not STYLES[style].colors_balls)
    assert isinstance(plain.glimpse(0), ColorFrame) == plain.look.true_color
    assert isinstance(Renderer(small(style=style, glow=True)).glimpse(0), ColorFrame)


@pytest.mark.parametrize("glow", [False, True])
@pytest.mark.parametrize("style", STYLES)
def test_shading_changes_neither_the_field_nor_the_look(style, glow):
    renderer = Renderer(small(style=style, glow=glow))
    (shaded,) = Clip(renderer, range(3, 4), jobs=1).map_fields(lambda field: field)
    for array in (shaded.values, shaded.height and shaded.height.steps, shaded.tints):
        if array is not None:
            array.flags.writeable = False
    first = renderer.look.shade(shaded).channels(4)
    assert (renderer.look.shade(shaded).channels(4) == first).all()


def even_wash(box, color, opacity):
    grid = Grid(box, cell=1)
    ones = np.ones(grid.bordered.shape, np.float32)
    cover = np.pad(ones[1:-1, 1:-1], 1)[None] * opacity
    return Wash(grid, np.array([ones * level / 255 for level in color]), opacity=cover, alpha=cover)


def test_the_backdrop_lays_washes_in_order_and_the_drawing_on_top():
    backdrop = Backdrop(small(background="black"), fixed_color=None, apart=True)
    drawing = ColorFrame((12, 4), Box(6, 0, 10, 4), np.tile(pack([Color(*LIME)]), (4, 4)), outside=0)
    washes = (even_wash(Box(0, 0, 4, 4), RED, opacity=1), even_wash(Box(2, 0, 8, 4), BLUE, opacity=0.2))
    row = composed(Layers(drawing, washes), backdrop, number=0).channels(3)[0, ::2]
    expected = [RED, [231, 0, 124], [0, 0, 124], LIME, LIME, BLACK]  # 80% and 20% of the light
    assert np.abs(row - np.array(expected)).max() <= 1  # the dither


def test_palettes_all_differ():
    assert len(PALETTES) >= 16
    assert len({still(small(palette=name)).tobytes() for name in PALETTES}) == len(PALETTES)


def test_presets_are_listed_and_all_differ():
    listed = dict(line.split(maxsplit=1) for line in run("presets").stdout.decode().splitlines())
    required = "classic lava ink neon mercury comet contour spinner overlay wallpaper"
    assert len(listed) >= 12
    assert listed.keys() >= set(required.split())
    assert len({still(load_scene(preset=name, size=96, **sound_for_preset(name))).tobytes() for name in listed}) == len(
        listed
    )


@pytest.mark.parametrize("preset", presets())
@pytest.mark.parametrize(
    "change", [{"style": "field"}, {"style": "gloss"}, {"palette": "ice"}, {"color": "red,blue"}], ids=str
)
def test_a_preset_gives_way_to_flags(preset, change):
    scene = load_scene(preset=preset, size=64, **sound_for_preset(preset), **change)
    assert len(colors_in(still(scene, scene.frames // 4))) > 1  # some begin empty


@pytest.mark.parametrize("loop, holding", [(True, 30), (False, 59)])
def test_gathering_holds_the_bare_shape(loop, holding):
    look = {"size": "192x108", "text": "HELLO", "frames": 60, "background": "black"}
    clip = inked(pixels(load_scene(motion="gather", loop=loop, **look)))
    letters = inked(still(load_scene(balls=0, **look)))
    assert (clip[holding] != letters).sum() < 0.02 * letters.sum()  # edge pixels may fall either way
    assert (clip[1] != letters).sum() > letters.sum()  # at the start it is nothing like them


def test_opencv_running_out_of_memory_is_an_ordinary_memory_error():
    with pytest.raises(MemoryError):
        enlarged(np.zeros((1000, 1000, 4), np.float32), 1_000_000)
