"""A first, small look at an image or an SVG."""

from PIL import Image

from metaballs_cli.arrays import Size
from metaballs_cli.assets.artwork import Extent
from metaballs_cli.invalid import Invalid
lazy from metaballs_cli.assets.svg import Drawing

SURVEY_SIDE = 448
SMALL_ON_PAGE = 0.5  # of the longer side; a drawing smaller than this is looked at again, closer
MOST_ZOOMS = 3
ZOOM_MARGIN = 2  # pixels


def fitted(width: float, height: float, side: int) -> Size:
    """The size of these proportions whose longer side is `side`."""
    scale = side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def part_of(page: Extent, size: Size, box: tuple[int, int, int, int], margin: int = 0) -> Extent:
    """Where a box of pixels lies, in a picture of the page."""
    width, height = size
    left, top, right, bottom = box
    return Extent(
        left=page.left + page.width * max(left - margin, 0) / width,
        top=page.top + page.height * max(top - margin, 0) / height,
        right=page.left + page.width * min(right + margin, width) / width,
        bottom=page.top + page.height * min(bottom + margin, height) / height,
    )


def is_small_on(page: Extent, part: Extent) -> bool:
    return max(part.width, part.height) < SMALL_ON_PAGE * max(page.width, page.height)


def survey_image(image: Image.Image) -> Image.Image:
    """Pixels are picked, not averaged, so that colours stay pure. The outermost, a border perhaps, are kept."""
    if max(image.size) <= SURVEY_SIDE:
        return image
    width, height = fitted(*image.size, SURVEY_SIDE)
    step_across = (image.width - 1) / max(width - 1, 1)
    step_down = (image.height - 1) / max(height - 1, 1)
    centers = (step_across, 0, (1 - step_across) / 2, 0, step_down, (1 - step_down) / 2)
    return image.transform((width, height), Image.Transform.AFFINE, centers)


def open_drawing(data: bytes, name: str) -> tuple[Drawing, Extent, Image.Image]:
    """The SVG, the part of its page that is in use, and a survey of that part."""
    drawing = Drawing(data, name)
    used = drawing.page
    for _ in range(MOST_ZOOMS):
        page = used
        survey = drawing.render(page, fitted(page.width, page.height, SURVEY_SIDE))
        box = survey.getbbox()
        if not box:
            raise Invalid(f"{name} is blank: nothing is drawn on its page")
        used = part_of(page, survey.size, box, ZOOM_MARGIN)
        if not is_small_on(page, used):
            break
    return drawing, page, survey
