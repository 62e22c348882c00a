"""H.264 in MP4, which plays everywhere."""

from functools import partial

from metaballs_cli.export.video import Codec, Encoding, on_scale, quicktime_options, writer_of
from metaballs_cli.export.video.keyframes import Refinement
from metaballs_cli.scene.model import Scene

LEVEL_5_PIXELS = 4096 * 2304  # level 5.2, where most hardware players stop
# Look-ahead and texture tuning double the time and gain nothing on flat colour. What is left is a constant quantizer,
# but `-qp` ignores regions of interest, and so does an `aq-strength` of 0.
FLAT_TUNING = "psy=0:weightp=0:b-adapt=0:mbtree=0:rc-lookahead=0:qcomp=1:aq-strength=0.01"
# Flat artwork errs at its edges, mostly in colour. Small transforms suit edges, and no faint detail there is noise.
FLAT_EFFORT = "bframes=3:ref=1:chroma-qp-offset=-1:8x8dct=0:dct-decimate=0"


def _options(encoding: Encoding) -> list[str]:
    options = ["-preset", "veryfast", "-sc_threshold", "0"]
    if encoding.flat:
        crf = on_scale(encoding.quality, worst=51, default=28, best=8)
        return [*options, "-crf", crf, "-x264-params", f"{FLAT_TUNING}:{FLAT_EFFORT}"]
    return [*options, "-crf", on_scale(encoding.quality, worst=44, default=18, best=6)]


def _check_size(scene: Scene) -> list[str]:
    width, height = scene.output_size
    if width % 2 or height % 2:
        if scene.scale > 1:
            problem = f"makes {width}x{height}, and H.264 needs even sides; use an even scale or an even size"
            raise scene.error("scale", problem)
        smaller = f"{max(2, width - width % 2)}x{max(2, height - height % 2)}"
        larger = f"{width + width % 2}x{height + height % 2}"
        nearest = smaller if smaller == larger else f"{smaller} or {larger}"
        raise scene.error("size", f"H.264 needs even sides, not {width}x{height}; use {nearest}")
    if width * height > LEVEL_5_PIXELS:
        return [f"many phones, browsers and editors refuse H.264 above 4096x2304, and this is {width}x{height}"]
    return []


H264 = Codec(
    encoder="libx264",
    options=_options,
    muxer="mp4",
    muxer_options=partial(quicktime_options, flags="+faststart"),
    pixels="yuv420p",
    keyframe_ramp=(
        Refinement(last_frames=1, share=0.32),
        Refinement(last_frames=2, share=0.24),
        Refinement(last_frames=4, share=0.16),
        Refinement(last_frames=6, share=0.1),
        Refinement(last_frames=10, share=0.05),
    ),
)
WRITER = writer_of(H264, check=_check_size)
