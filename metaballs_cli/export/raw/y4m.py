"""Y4M. It cannot name its matrix: ffmpeg takes it for BT.601 at every size, and players do below HD."""

from itertools import chain, repeat

from metaballs_cli.export.raw import Framing, writer_of
from metaballs_cli.export.yuv import BT601, yuv420
from metaballs_cli.pipeline.clip import Clip

FRAME_MARKER = b"FRAME\n"


def _framing(clip: Clip) -> Framing:
    width, height = clip.size
    rate = f"{clip.fps.numerator}:{clip.fps.denominator}"
    header = f"YUV4MPEG2 W{width} H{height} F{rate} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n".encode()
    heads = chain([header + FRAME_MARKER], repeat(FRAME_MARKER))
    return Framing(pixels=lambda frame: yuv420(frame, BT601), heads=heads)


WRITER = writer_of(_framing)
