"""The scene's text or logo as a mask, with any fault laid at the setting that caused it."""

from metaballs_cli.arrays import Box, Floats
from metaballs_cli.assets.text import UnreadableFont, text_mask
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.model import Scene

FAINTEST_INK = 0.25  # coverage below this is a fringe, and is cropped


def _whole_mask(scene: Scene) -> Floats:
    if scene.shape:
        from metaballs_cli.assets.logos import logo_mask

        return logo_mask(scene.shape)
    return text_mask(scene.text or "", scene.font)


def artwork_mask(scene: Scene) -> Floats:
    """Coverage from 0 to 1, cropped to the ink."""
    key = "shape" if scene.shape else "text"
    try:
        mask = _whole_mask(scene)
    except UnreadableFont as error:
        raise scene.error("font", error.problem) from None
    except Invalid as error:
        raise scene.error(key, error.problem) from None
    ink = Box.around(mask > FAINTEST_INK)
    if not ink:
        raise scene.error(key, "has nothing to draw")
    return mask[ink.slices]
