"""A field's contours as closed curves. Still SVG, animated SVG and Lottie are all written from these."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from metaballs_cli.engine.fields import Field
from metaballs_cli.vector.contours import Points, contours
from metaballs_cli.vector.fitting import fit

SMALLEST_RING = 0.2  # pixels across; anything smaller would not show

# A closed run of cubics, shaped (cubics, 4): each one's start, two controls and end, as complex numbers x + iy.
# It runs clockwise round a blob and the other way round a hole, so either fill rule leaves holes empty.
Ring = Points


def trace(field: Field, levels: Sequence[float], tolerance: float) -> list[list[Ring]]:
    """The rings of each level. `levels` rise, in the field's steps, and `tolerance` is in pixels."""
    by_level = [
        [line for line in lines if np.abs(line - line[0]).max() > SMALLEST_RING] for lines in contours(field, levels)
    ]
    rings = iter(fit([line for lines in by_level for line in lines], tolerance))
    return [list(islice(rings, len(lines))) for lines in by_level]
