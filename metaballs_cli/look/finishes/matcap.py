"""A user's picture of a lit sphere, as a material."""

import numpy as np

from metaballs_cli.arrays import Box, Floats, resized
from metaballs_cli.assets.images import read_rgba
from metaballs_cli.invalid import Invalid
from metaballs_cli.look.finishes.shading import Shading
from metaballs_cli.look.finishes.sphere import SPHERE_WIDTH, facing
from metaballs_cli.scene.model import Scene

INSET = 0.015  # of the width, at each side: the sphere's very edge is mixed with what is around it
MIDDLE = 0.7  # the part of the sphere that faces the viewer at least this much sets the exposure
LEAST_RANGE = 0.05  # to divide by, for a sphere that is nearly black or nearly white


def _sphere(rgba: Floats) -> Floats:
    """Planes of red, green and blue, without any clear margin."""
    box = Box.around(rgba[..., 3], least=0.5)
    if not box:
        raise Invalid("the picture is wholly transparent; a matcap shows a lit sphere that fills it")
    width, height = box.size
    inner = (width * INSET, height * INSET, width * (1 - INSET), height * (1 - INSET))
    size = (SPHERE_WIDTH, SPHERE_WIDTH)
    return np.stack([resized(rgba[box.slices][..., channel], size, inner) for channel in range(3)]).clip(0, 1)


def matcap(scene: Scene) -> Shading:
    """The sphere's middle tone leaves a colour as it is. What is darker shades it, and what is lighter shines."""
    if scene.matcap is None:
        raise ValueError("the finish is not a picture")
    try:
        sphere = _sphere(read_rgba(scene.matcap))
    except Invalid as error:
        raise scene.error("finish", str(error)) from None
    middle_tone = max(float(np.median(sphere.max(axis=0)[facing(0) > MIDDLE])), LEAST_RANGE)
    shine = (sphere - middle_tone).clip(0, 1) / max(1 - middle_tone, LEAST_RANGE)
    return Shading.diffuse((sphere / middle_tone).clip(0, 1)).under(shine.clip(0, 1))
