"""Choosing one palette for a whole clip, from a few small frames."""

import numpy as np
from PIL import Image

from metaballs_cli.arrays import Colors, Integers
from metaballs_cli.export.gif.alpha import one_bit
from metaballs_cli.export.gif.blocks import CLEAR_COLOR
from metaballs_cli.look.frames import OPAQUE, PACKED, ColorFrame, pack, unpack
from metaballs_cli.pipeline.clip import Clip
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.clock import PERCENT, Time
from metaballs_cli.scene.model import Scene
from metaballs_cli.scene.timing import eventful_times

SAMPLE_SIZE = (240, 240)
SAMPLE_FRAMES = 12
# Long trails and crowds make each sample slow to draw, so they get fewer.
SLOW_SAMPLE_FRAMES = 4
SLOW_DECAY = 0.9
SLOW_BALLS = 1000
STOPS_A_SAMPLE = 4  # at most this many more samples are drawn for colours that have times

MOST_COMMON_COLORS = 8
COMMON_SHARE = 0.002  # of all pixels
ENTRIES_PER_EXACT_COLOR = 4  # so that most of the palette is left for shading
CLUSTERED_PIXELS = 30_000  # more take longer, and give much the same colours
KMEANS_THRESHOLD = 100  # refining stops once fewer pixels than this change their entry


def _color_stops(scene: Scene, most: int) -> list[int]:
    """The frames at and between a colour's timed stops, which even samples would miss if it shows only briefly."""
    bands = bands_of(scene)
    colors = [bands.background, *bands.colors, *(ball.color for ball in scene.ball if ball.color)]
    times = eventful_times([color.cues for color in colors if color.cues], scene.clock, in_a_leg=2, most=most)
    frames = {scene.clock.first_frame_from(Time(100 * progress, PERCENT)) for progress in times}
    return sorted(number for number in map(scene.output_frame, frames) if number >= 0)


def _samples(clip: Clip) -> list[ColorFrame]:
    """Small frames from across the whole clip, so that any range gets the same palette."""
    is_slow = clip.scene.decay_factor >= SLOW_DECAY or len(clip.renderer.layout.balls) >= SLOW_BALLS
    count = SLOW_SAMPLE_FRAMES if is_slow else SAMPLE_FRAMES
    stops = _color_stops(clip.scene, most=STOPS_A_SAMPLE * count)
    thumbnails = clip.thumbnails(SAMPLE_SIZE, min(clip.scene.output_frames, count), also=stops)
    return [frame.in_true_color() for frame in thumbnails]


def _exact_colors(candidates: Colors, most: int, transparent: bool) -> Colors:
    """The first distinct candidates. Clear is among them if, and only if, the clip is transparent."""
    distinct = dict.fromkeys(int(color) for color in candidates)
    exact = [color for color in distinct if transparent or color != CLEAR_COLOR][:most]
    if transparent and CLEAR_COLOR not in exact:
        exact.insert(0, CLEAR_COLOR)
    return np.array(exact, PACKED)


def _clustered(distinct: Colors, counts: Integers, entries: int) -> Colors:
    """Up to `entries` opaque colours that stand for all the others."""
    # Weighing by the root of the count leaves some of the palette for rare colours, such as edges.
    weighed = np.repeat(distinct, np.sqrt(counts).astype(int))
    if not len(weighed):  # the samples are wholly clear
        weighed = np.array([OPAQUE])
    thinned = weighed[:: max(1, len(weighed) // CLUSTERED_PIXELS)]
    row = Image.fromarray(np.ascontiguousarray(unpack(thinned)[None, :, :3]))
    quantized = row.quantize(entries, Image.Quantize.MEDIANCUT, kmeans=KMEANS_THRESHOLD)
    channels = np.array(quantized.getpalette("RGBA"), np.uint8).reshape(-1, 4)
    return pack(channels[:entries]) | OPAQUE


def choose_palette(clip: Clip, entries: int) -> tuple[Colors, Colors]:
    """The palette's two parts: colours that flat areas keep exactly, and those that shading is made of."""
    matte = clip.scene.matte
    samples = _samples(clip)
    pixels = one_bit(np.concatenate([frame.over(frame.whole).ravel() for frame in samples]), matte)
    distinct, counts = np.unique(pixels[pixels != CLEAR_COLOR], return_counts=True)

    backgrounds = one_bit(np.array([frame.background for frame in samples], PACKED), matte)
    commonest = np.argsort(-counts, kind="stable")[:MOST_COMMON_COLORS]
    common = distinct[commonest[counts[commonest] > len(pixels) * COMMON_SHARE]]
    candidates = np.concatenate([backgrounds, common])
    exact = _exact_colors(candidates, most=entries // ENTRIES_PER_EXACT_COLOR, transparent=clip.look.transparent)
    return exact, _clustered(distinct, counts, entries - len(exact))
