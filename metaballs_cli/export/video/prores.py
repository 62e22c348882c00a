"""ProRes 4444 in QuickTime, for editors."""

from functools import partial

from metaballs_cli.export.video import Codec, Encoding, on_scale, quicktime_options, writer_of


def _options(encoding: Encoding) -> list[str]:
    quantizer = on_scale(encoding.quality, worst=32, default=4, best=1)
    return ["-profile:v", "4444", "-vendor", "apl0", "-qscale:v", quantizer]


PRORES = Codec(
    encoder="prores_ks",
    options=_options,
    muxer="mov",
    # A QuickTime comment is cut at 64 KB unless it is stored as a key.
    muxer_options=partial(quicktime_options, flags="+faststart+use_metadata_tags"),
    pixels="yuv444p10le",
    pixels_with_alpha="yuva444p10le",
    transfer="bt709",  # its frame header has no code for sRGB
    full_chroma=True,
)
WRITER = writer_of(PRORES)
