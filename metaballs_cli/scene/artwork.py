"""The scene's text or logo, with any fault laid at the setting that caused it."""

from metaballs_cli.assets.artwork import Artwork
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.model import Scene


def artwork_of(scene: Scene, aspect: float) -> Artwork:
    """`aspect` is the width over the height of the box that it will be fitted in."""
    if scene.shape:
        from metaballs_cli.assets.logos import read_logo

        try:
            return read_logo(scene.shape, scene.ink)
        except Invalid as error:
            raise scene.error("shape", error.problem) from None

    from metaballs_cli.assets.text import UnreadableFont, set_text

    try:
        return set_text(scene.text or "", scene.font, scene.weight, aspect)
    except UnreadableFont as error:
        raise scene.error("font", error.problem) from None
    except Invalid as error:
        raise scene.error("text", error.problem) from None
