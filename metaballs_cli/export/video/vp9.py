"""VP9 in WebM, which browsers play with alpha."""

from metaballs_cli.export.video import Codec, Encoding, on_scale, writer_of
from metaballs_cli.export.video.keyframes import Refinement


def _options(encoding: Encoding) -> list[str]:
    default_crf = 30 if encoding.flat else 24  # shading shows errors sooner
    options = ["-b:v", "0", "-crf", on_scale(encoding.quality, worst=63, default=default_crf, best=4)]
    options += ["-deadline", "realtime", "-cpu-used", "6", "-row-mt", "1", "-auto-alt-ref", "0"]
    options += ["-lag-in-frames", "0"]  # or a region of interest would land on an earlier frame
    if encoding.flat:
        options += ["-tune-content", "screen"]
    return options


VP9 = Codec(
    encoder="libvpx-vp9",
    options=_options,
    muxer="webm",
    muxer_options=None,
    pixels="yuv420p",
    pixels_with_alpha="yuva420p",
    keyframe_ramp=(
        Refinement(last_frames=1, share=0.38),
        Refinement(last_frames=2, share=0.28),
        Refinement(last_frames=4, share=0.17),
    ),
)
WRITER = writer_of(VP9)
