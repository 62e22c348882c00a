"""VP9 in WebM, which browsers play with alpha.

It has no keyframe ramp. libvpx heeds one only in its `realtime` mode, and in `good` the step onto a keyframe is no
larger than the steps around it.
"""

from metaballs_cli.export.video import Codec, Encoding, keyframes, on_scale, writer_of

EFFORT = "2"  # 5 is the least, but saves little time and loses up to 1.4 dB


def _options(encoding: Encoding) -> list[str]:
    options = ["-b:v", "0", "-crf", on_scale(encoding.quality, worst=63, default=31, best=4)]
    options += ["-deadline", "good", "-cpu-used", EFFORT, "-row-mt", "1", "-g", str(keyframes.INTERVAL)]
    return [*options, "-auto-alt-ref", "0", "-lag-in-frames", "0"]  # in one pass, looking ahead only takes memory


VP9 = Codec(
    encoder="libvpx-vp9",
    options=_options,
    muxer="webm",
    muxer_options=None,
    pixels="yuv420p",
    pixels_with_alpha="yuva420p",
)
WRITER = writer_of(VP9)
