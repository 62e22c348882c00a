"""Pixels and nothing else, for a reader that is told their size and layout."""

from collections.abc import Callable
from itertools import repeat

from metaballs_cli.arrays import Bytes
from metaballs_cli.export.job import Writer
from metaballs_cli.export.raw import Framing, writer_of
from metaballs_cli.export.yuv import grey
from metaballs_cli.look.frames import Frame


def _bare(pixels: Callable[[Frame], Bytes]) -> Writer:
    return writer_of(lambda clip: Framing(pixels, heads=repeat(b"")))


GRAY = _bare(grey)
RGB = _bare(lambda frame: frame.channels(3))
RGBA = _bare(lambda frame: frame.channels(4))
