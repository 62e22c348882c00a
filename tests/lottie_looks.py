"""The scenes that every Lottie player is shown, and how its pictures are compared with the source's."""

import numpy as np
from helpers import small

PAGE = (0, 160, 90)
LOOKS = {
    "bands": {},
    "holes": {"background": "transparent", "text": "Bo"},
    "see-through": {"color": "red,0000ff80,transparent"},
    "outline": {"style": "outline", "line": "3px"},
    "cutting lines": {"style": "outline", "line": "2px..4px", "color": "red,transparent,0000ff80", "cutout": True},
    "curves": {"color": "red..blue,gold", "background": "black..00408080", "radius": "0..0.5"},
    "flood": {"motion": "flood", "background": "transparent", "balls": None},
    "pixel art": {"size": "40x24", "scale": 4},
}


def scene_with(look, **settings):
    return small(**{"size": "160x96", "fps": 30, "frames": 24} | LOOKS[look] | settings)


def on_page(frames):
    alpha = frames[..., 3:] / 255 if frames.shape[-1] == 4 else 1.0
    return frames[..., :3] * alpha + np.multiply(PAGE, 1 - alpha)


def errors(shown, source):
    return np.abs(shown - on_page(source)).max(axis=-1)


def most_astray(look):
    """A picture's line is as wide as the field's slope suggests, which a true stroke leaves where lines crowd.

    Bands differ only where blobs are about to touch.
    """
    return 0.015 if LOOKS[look].get("style") == "outline" else 0.003


def worst_share_astray(error):
    """In the worst frame, the share of pixels that are off by more than a third of a pixel of full contrast."""
    return (error > 255 / 3).mean(axis=(1, 2)).max()
