"""VP9 in WebM, which browsers play with alpha.

It has no keyframe ramp. libvpx heeds one only in its `realtime` mode, and in `good` the step onto a keyframe is no
larger than the steps around it.
"""

from itertools import pairwise

from metaballs_cli.export.video import Codec, Encoding, keyframes, on_scale, writer_of
from metaballs_cli.scene.bands import bands_of
from metaballs_cli.scene.color import lightness
from metaballs_cli.scene.model import Scene

# libvpx's `cpu-used`. The lower takes a third longer, for a tenth fewer bytes.
USUAL_EFFORT = "3"
FINE_DETAIL_EFFORT = "2"
STARK_STEP = 0.55  # of lightness, from one band to the next

# x264 spends more on gentle shading by itself. In one pass libvpx does not, so its quantizer follows the look.
FLAT_CRF = 37
SHADED_CRF = 31
LIT_CRF = 33  # reflections take many bytes, and hide small errors
MIRROR_CRF = 35
GRAINY_WASH_CRF = 10  # its grain is all the detail that it has
FINER_FOR_EFFECTS = {"shadow": 3, "glow": 3, "blur": 10, "grain": 0}
FINER_FOR_A_PICTURE = 4


def _usual_crf(encoding: Encoding) -> int:
    scene = encoding.scene
    if encoding.flat:
        return FLAT_CRF
    if "blur" in scene.effects and "grain" in scene.effects:
        return GRAINY_WASH_CRF
    if scene.metal.highest:
        crf = MIRROR_CRF
    else:
        crf = LIT_CRF if scene.finish_traits.is_lit else SHADED_CRF
    crf -= sum(FINER_FOR_EFFECTS[effect] for effect in scene.effects)
    crf -= sum(FINER_FOR_A_PICTURE for picture in (scene.scenery, scene.fill) if picture)
    return max(crf, GRAINY_WASH_CRF)


def _has_stark_edges(scene: Scene) -> bool:
    """Such as white on black."""
    bands = bands_of(scene).at(scene.moment(0))
    steps = pairwise(map(lightness, [bands.background, *bands.colors]))
    return any(abs(outer - inner) > STARK_STEP for outer, inner in steps)


def _effort(encoding: Encoding) -> str:
    scene = encoding.scene
    if encoding.flat:
        has_fine_detail = scene.style_traits.draws_lines or _has_stark_edges(scene)
    else:
        has_fine_detail = bool(scene.metal.highest) or "grain" in scene.effects
    return FINE_DETAIL_EFFORT if has_fine_detail else USUAL_EFFORT


def _options(encoding: Encoding) -> list[str]:
    options = ["-b:v", "0", "-crf", on_scale(encoding.quality, worst=63, default=_usual_crf(encoding), best=4)]
    options += ["-deadline", "good", "-cpu-used", _effort(encoding), "-row-mt", "1", "-g", str(keyframes.INTERVAL)]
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
