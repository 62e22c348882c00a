"""Choosing one palette for a whole clip, from a few small frames."""

from typing import NamedTuple

import numpy as np

from metaballs_cli.arrays import Colors, Floats, Integers, Mask, Size
from metaballs_cli.export.formats import BEST_QUALITY, DEFAULT_QUALITY
from metaballs_cli.export.gif import widening
from metaballs_cli.export.gif.alpha import one_bit
from metaballs_cli.export.gif.blocks import CLEAR_COLOR
from metaballs_cli.export.gif.clusters import clustered, nearest, opaque_colors, rgb_rows
from metaballs_cli.look.frames import OPAQUE, PACKED, ColorFrame
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.clock import PERCENT, Time
from metaballs_cli.scene.color import Color
from metaballs_cli.scene.curves import Curve
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.timing import eventful_times

SAMPLE_SIZE = (320, 320)
SAMPLE_FRAMES = 20
MORE_FOR_CHANGING_COLORS = 2  # times as many samples, and entries in a wide palette
# Long trails and crowds make each sample slow to draw, so they get fewer.
SLOW_SAMPLE_FRAMES = 4
SLOW_DECAY = 0.9
SLOW_BALLS = 1000
STOPS_A_SAMPLE = 4  # at most this many more samples are drawn for colours that have times

MOST_COMMON_COLORS = 8
COMMON_SHARE = 0.002  # of all pixels
ENTRIES_PER_EXACT_COLOR = 4  # so that most of the palette is left for shading
CLUSTERED_PIXELS = 100_000  # more take longer, and give much the same colours
COUNT_POWER = 0.85  # common colours weigh less than their count: an entry spent on them costs many bytes

DEFAULT_PRICE = 0.2  # of an entry, in squared levels: see `clustered`
POINTS_A_TENFOLD_PRICE = 20  # of quality
PRICED_SIDE = 640  # a larger picture stretches each band, so it gets more entries
STILL_WITHIN = 8  # levels
LEAST_MOVING_SHARE = 0.1  # so that quality still counts where nothing moves
NEARLY_FULL = 0.98  # of the most entries; a few may turn out the same

SLOPE_SPAN = 8  # sample pixels, enough to see past the source's own dither
# A band of one entry is dithered from this width on. Dither costs bytes, so the width follows the quality.
QUALITIES = (1, 50, DEFAULT_QUALITY, BEST_QUALITY)
WIDEST_BANDS = (1000, 60, 14, 3)  # pixels
BANDED_SHARE = 0.5  # of an entry's pixels


class Palette(NamedTuple):
    colors: Colors  # opaque, from dark to light
    would_band: Mask  # the entries that mostly stand for slow gradients
    lasting: Colors  # colours of the clip that stay where they are, such as a backdrop's


def _color_curves(scene: Scene) -> list[Curve[Color]]:
    bands = bands_of(scene)
    return [bands.background, *bands.colors, *(ball.color for ball in scene.ball if ball.color)]


def _colors_change(scene: Scene) -> bool:
    return not all(color.is_constant for color in _color_curves(scene))


def _color_stops(scene: Scene, most: int) -> list[int]:
    """The frames at and between a colour's timed stops, which even samples would miss if it shows only briefly."""
    cues = [color.cues for color in _color_curves(scene) if color.cues]
    times = eventful_times(cues, scene.clock, in_a_leg=2, most=most)
    frames = {scene.clock.first_frame_from(Time(100 * progress, PERCENT)) for progress in times}
    return sorted(number for number in map(scene.output_frame, frames) if number >= 0)


def _samples(clip: Clip) -> list[ColorFrame]:
    """Small frames from across the whole clip, so that any range gets the same palette."""
    is_slow = clip.scene.decay_factor >= SLOW_DECAY or len(clip.renderer.layout.balls) >= SLOW_BALLS
    count = SLOW_SAMPLE_FRAMES if is_slow else SAMPLE_FRAMES
    stops = _color_stops(clip.scene, most=STOPS_A_SAMPLE * count)
    if _colors_change(clip.scene):
        count *= MORE_FOR_CHANGING_COLORS
    thumbnails = clip.thumbnails(SAMPLE_SIZE, min(clip.scene.output_frames, count), also=stops)
    return [frame.in_true_color() for frame in thumbnails]


def _exact_colors(pixels: Colors, backgrounds: Colors, most: int) -> Colors:
    """The colours of flat areas, which get entries of their own."""
    distinct, counts = np.unique(pixels, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_COMMON_COLORS]
    common = distinct[commonest[counts[commonest] > len(pixels) * COMMON_SHARE]]
    candidates = dict.fromkeys(int(color) for color in np.concatenate([backgrounds, common]))
    return np.array([color for color in candidates if color != CLEAR_COLOR][:most], PACKED)


def _slopes(pictures: Colors, places: Integers) -> Floats:
    """How fast the colour changes at some pixels of a stack of pictures, in levels a pixel."""
    _, height, width = pictures.shape
    picture, row, column = np.unravel_index(places, pictures.shape)
    here = rgb_rows(pictures[picture, row, column])
    beside = rgb_rows(pictures[picture, row, (column + SLOPE_SPAN) % width])
    below = rgb_rows(pictures[picture, (row + SLOPE_SPAN) % height, column])
    slopes: Floats = np.hypot(beside - here, below - here).max(axis=1) / SLOPE_SPAN
    return slopes


def _steps(colors: Colors) -> Floats:
    """The levels from each entry to its closest neighbour."""
    entries = rgb_rows(colors)
    distances = np.abs(entries[:, None] - entries).max(axis=-1)
    np.fill_diagonal(distances, np.inf)
    steps: Floats = distances.min(axis=1)
    return steps


def _moving_share(pictures: Colors, places: Integers) -> float:
    """How many of these pixels change by the next picture. Those that stay are written once, so shades cost little."""
    now = rgb_rows(pictures.take(places))
    later = rgb_rows(pictures.take(places + pictures[0].size, mode="wrap"))
    return float((np.abs(later - now).max(axis=1) > STILL_WITHIN).mean())


def _evidence(pictures: Colors, places: Integers) -> widening.Evidence:
    """A pixel lasts if it is the same in the next two pictures. In one, it could be so by chance."""
    frame_pixels = pictures[0].size
    now, later, last = (pictures.take(places + ahead * frame_pixels, mode="wrap") for ahead in range(3))
    return widening.Evidence(now, frames=places // frame_pixels, lasts=(now == later) & (now == last))


def _price(quality: int, size: Size) -> float:
    if quality == BEST_QUALITY:
        return 0
    stretch = max(1, max(size) / PRICED_SIDE)
    return DEFAULT_PRICE * 10 ** ((DEFAULT_QUALITY - quality) / POINTS_A_TENFOLD_PRICE) / stretch**2


def _by_lightness(colors: Colors) -> Colors:
    distinct = np.unique(colors)
    dark_first: Integers = np.argsort(rgb_rows(distinct).sum(axis=1), kind="stable")
    return distinct[dark_first]


def choose_palette(clip: Clip, most: int, quality: int, *, may_widen: bool) -> Palette:
    """As many colours as the quality is worth, up to `most`. With `may_widen`, it gets more if they help."""
    samples = _samples(clip)
    pictures = one_bit(np.array([frame.over(frame.whole) for frame in samples]), clip.scene.matte)
    backgrounds = one_bit(np.array([frame.background for frame in samples], PACKED), clip.scene.matte)
    pixels = pictures.ravel()
    exact = _exact_colors(pixels, backgrounds, most=most // ENTRIES_PER_EXACT_COLOR)

    places = np.flatnonzero(~np.isin(pixels, [CLEAR_COLOR, *exact], kind="sort"))
    if not len(places):
        colors = _by_lightness(exact if len(exact) else np.array([OPAQUE]))
        return Palette(colors, would_band=np.zeros(len(colors), bool), lasting=exact)
    if len(places) > CLUSTERED_PIXELS:  # at random, since even steps could fall in line with columns
        places = places[np.random.default_rng(0).integers(len(places), size=CLUSTERED_PIXELS)]
    distinct, kinds, counts = np.unique(pixels[places], return_inverse=True, return_counts=True)
    shades = rgb_rows(distinct)
    weights = counts.astype(np.float32) ** COUNT_POWER
    price = _price(quality, clip.scene.size) * max(_moving_share(pictures, places), LEAST_MOVING_SHARE)

    def entries(count: int, price: float) -> Colors:
        centers = clustered(shades, weights, fixed=rgb_rows(exact), most=count - len(exact), price=price)
        return _by_lightness(np.concatenate([exact, opaque_colors(centers)]))

    colors = entries(most, price)
    evidence = _evidence(pictures, places)
    if may_widen and len(colors) >= NEARLY_FULL * most:
        count = widening.wide_count(colors, evidence)
        if _colors_change(clip.scene):
            count *= MORE_FOR_CHANGING_COLORS
        wide = entries(count, price=0)
        if widening.is_worthwhile(wide, colors, evidence):
            colors = wide

    enlargement = max(clip.scene.size) / max(samples[0].size)
    widest_band = np.interp(quality, QUALITIES, WIDEST_BANDS)
    owners = nearest(shades, rgb_rows(colors))[kinds]
    is_banded = _slopes(pictures, places) / enlargement * widest_band < _steps(colors)[owners]
    banded_pixels = np.bincount(owners[is_banded], minlength=len(colors))
    would_band = banded_pixels > BANDED_SHARE * np.bincount(owners, minlength=len(colors))
    return Palette(colors, would_band, lasting=np.union1d(exact, evidence.colors[evidence.lasts]))
