"""Hiding the step onto a keyframe, which in a loop includes the step from the last frame to the first.

An encoder lets small errors build up from frame to frame, and a keyframe drops them all at once: the whole picture
twitches. So the frames just before a keyframe are encoded ever more exactly, and the errors fade instead.
"""

from collections.abc import Sequence
from typing import NamedTuple

INTERVAL = 600  # frames between keyframes: each costs many bytes, and these pictures decode fast enough to seek in


class Refinement(NamedTuple):
    """The last frames before a keyframe have their quantizer lowered by a share of its range."""

    last_frames: int
    share: float


def easing_filters(ramp: Sequence[Refinement], frames: int) -> list[str]:
    """ffmpeg's filters that mark those frames, and the keyframes, as regions of interest.

    `addroi` cannot pick frames, so each mark is put on all and taken off the rest. A frame's first mark wins, so
    `ramp` has the finest first.
    """
    frames_to_go = f"min({INTERVAL}-mod(n,{INTERVAL}),{frames}-n)"
    filters = []
    for last_frames, share in ramp:
        elsewhere = f"gt({frames_to_go},{last_frames})*mod(n,{INTERVAL})"
        filters.append(f"addroi=0:0:iw:ih:{-share}")
        filters.append(f"sidedata=mode=delete:type=REGIONS_OF_INTEREST:enable='{elsewhere}'")
    return [*filters, "addroi=0:0:iw:ih:0"]  # libvpx keeps a mark until it is given another
