"""Pixels and nothing else, for a reader that is told their size and layout."""

from collections.abc import Callable
from itertools import repeat

import numpy as np

from metaballs_cli.arrays import Bytes, cropped
from metaballs_cli.export.job import Writer
from metaballs_cli.export.raw import Framing, writer_of
from metaballs_cli.export.yuv import GREY, plane_of
from metaballs_cli.look.frames import PACKED, Frame


def _grey(frame: Frame) -> Bytes:
    background = plane_of(np.array([frame.background], PACKED), GREY).item()
    drawn = plane_of(frame.in_true_color().pixels, GREY)
    return np.ascontiguousarray(cropped(drawn, frame.box, frame.whole, outside=background))


def _bare(pixels: Callable[[Frame], Bytes]) -> Writer:
    return writer_of(lambda clip: Framing(pixels, heads=repeat(b"")))


GRAY = _bare(_grey)
RGB = _bare(lambda frame: frame.channels(3))
RGBA = _bare(lambda frame: frame.channels(4))
