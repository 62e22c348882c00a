"""Write the pages and pictures that come from the code: settings.md, gallery.md and images/."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from demo_track import sound_for, sound_for_preset

from metaballs_cli import limits, load_scene, render
from metaballs_cli.assets.sound import LONGEST_HOURS
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.catalog.motions import MOTIONS
from metaballs_cli.catalog.palettes import PALETTES
from metaballs_cli.catalog.presets import presets
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.cli.options import flag_name
from metaballs_cli.pipeline.renderer import shrunk
from metaballs_cli.scene.declare import REQUIRED, Setting, settings_of
from metaballs_cli.scene.model import GROUPS, Ball, BallDefaults, Scene
from metaballs_cli.scene.paths import PATH_KINDS, Key, Keys
from metaballs_cli.tools.sheet import write_sheet

DOCS = Path(__file__).parent
IMAGES = DOCS / "images"
EXAMPLES = DOCS.parent / "examples"
NOTICE = "<!-- Written by `make docs`. Edit the code that it comes from. -->\n"
LIMITS = {
    "Size": f"{limits.SIDE:,} px a side, {limits.PIXELS:,} pixels",
    "Length": f"{limits.FRAMES:,} frames, at 0.01 to {limits.FPS} fps",
    "Balls": f"{limits.BALLS:,}, each with up to {limits.WAVES} waves an axis",
    "Radius": f"{limits.RADIUS} shorter sides",
    "Work in one frame": f"{limits.BRUSH_PIXELS:,} pixels: the box around each ball, up to the picture's size, summed",
    "Strength": f"{limits.STRENGTH:,} either way",
    "Positions": f"{limits.COORDINATE} widths or heights from the corner",
    "Thresholds and colours": f"{limits.BANDS}, each sweeping through up to {limits.CURVE_STOPS} values",
    "Poses": f"{limits.POSES:,}",
    "A table path": f"{limits.TABLE_POINTS:,} points",
    "A tracker's file": f"{limits.TRACKS:,} tracks, {limits.TRACKED_POINTS:,} points in all",
    "A ball's keys": f"{limits.KEYS:,}",
    "A brush profile": f"{limits.PROFILE_STEPS:,} values",
    "Text or a seed": f"{limits.TEXT_LENGTH} characters",
    "A scene or CSV": f"{limits.TEXT_FILE_BYTES:,} bytes",
    "An SVG": f"{limits.SVG_BYTES:,} bytes unzipped, {limits.SVG_ELEMENTS:,} elements with their copies, "
    f"{limits.SVG_DEPTH} levels deep, {limits.SVG_SECONDS} s to draw (as long again for each 4 megapixels)",
    "A sound": f"{LONGEST_HOURS} hours",
    "An image or font": f"{limits.IMAGE_FILE_BYTES:,} bytes",
}
GALLERY_SUFFIXES = {
    "glass": "mp4",
    "mesh": "mp4",
    "visualizer": "mp4",
    "overlay": "webm",
    "wallpaper": "mp4",
}  # the other presets suit a GIF
GALLERY_SIZE = (320, 240)
GALLERY_SECONDS = 3  # a shorter loop keeps the same pace
OWN_GALLERY_SECONDS = {"contour": 1.2, "lava": 7, "comet": 5.5}  # chosen by eye
ILLUSTRATED_COMMAND = re.compile(r"images/(\w+\.webp)\)\n\n```sh\nmetaballs (render .*?)\n```", re.DOTALL)
DEFAULT_LENGTH = ("--duration", "6")  # as at the default rate; the command's own comes later, and wins
SMALL_COPY = ("--size", "480x270", "--fps", "20", "--max-size", "450KB", "--no-metadata")


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    rule = "|" + "---|" * len(columns)
    return "\n".join([line(columns), rule, *map(line, rows)])


def page(parts: Iterable[str]) -> str:
    return NOTICE + "\n\n".join(parts) + "\n"


def code_list(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def default_of(setting: Setting) -> str:
    if setting.default is REQUIRED:
        return "required"
    if setting.default is None:
        return setting.automatic
    return f"`{setting.shown_default}`"


def setting_row(name: str, setting: Setting) -> tuple[str, str, str]:
    meaning = setting.help
    if setting.kind.choices:
        meaning += f" One of {code_list(setting.kind.choices)}."
    return f"`{name}`", default_of(setting), meaning


def flag_sections() -> Iterator[str]:
    for group in GROUPS:
        rows = []
        for key, setting in settings_of(Scene).items():
            if setting.group == group:
                usage = f"{flag_name(key)} {setting.kind.metavar}".strip()
                rows.append(setting_row(usage, setting))
        yield f"## {group}"
        yield table(("Flag", "Default", "Meaning"), rows)


def catalog_section(title: str, note: str, entries: Mapping[str, Any]) -> Iterator[str]:
    yield f"## {title}"
    yield note
    yield table(("Name", "Meaning"), [(f"`{name}`", entry.description) for name, entry in entries.items()])


def ball_sections() -> Iterator[str]:
    shared = code_list(settings_of(BallDefaults))
    color = settings_of(Ball)["color"].help.lower()
    yield "## Keys of a `[[ball]]`"
    yield (
        f"A ball takes {shared}, which default to the scene's; `color`: {color} "
        "Its `path` has a `kind`, and that kind's keys:"
    )
    for name, kind in PATH_KINDS.items():
        rows = [setting_row(key, setting) for key, setting in settings_of(kind).items()]
        yield f'### `kind = "{name}"`'
        yield str(kind.__doc__).replace("*", "\\*")
        if kind is Keys:
            rows += [setting_row(f"keys[].{key}", setting) for key, setting in settings_of(Key).items()]
        yield table(("Key", "Default", "Meaning"), rows)


def settings_page() -> str:
    introduction = (
        "Each is a flag, a top-level key of a [scene file](scenes.md) (`--max-size` is `max_size`), and a keyword of "
        "`load_scene`. `metaballs render --help` also lists the run options, which are flags only. "
        "Each switch has its opposite, such as `--no-loop`."
    )
    parts = [
        "# Settings",
        introduction,
        *flag_sections(),
        *catalog_section("Motions", "Generated balls:", MOTIONS),
        *catalog_section("Styles", "The picture is:", STYLES),
        *catalog_section("Brushes", "With d the distance from the centre, over the radius:", BRUSHES),
        *ball_sections(),
        "## Limits",
        "Anything beyond these is refused at once.",
        table(("What", "At most"), LIMITS.items()),
    ]
    return page(parts)


def gallery_page() -> str:
    parts = ["# Gallery", "Each picture is a small copy, and links to its preset. Any flag overrides a preset."]
    for name, description in presets().items():
        picture = f"[![{name}](images/{name}.webp)](../metaballs_cli/scene/presets/{name}.toml)"
        audio = " --audio track.mp3" if sound_for_preset(name) else ""
        command = f"    metaballs render --preset {name}{audio} {name}.{GALLERY_SUFFIXES.get(name, 'gif')}"
        parts += [f"## {name}", description, picture, command]
    parts += ["## Palettes", "![Every palette](images/palettes.png)"]
    return page(parts)


def draw_preset(name: str) -> None:
    load = partial(load_scene, preset=name, **sound_for_preset(name))
    full = load()
    seconds = OWN_GALLERY_SECONDS.get(name, min(full.seconds, GALLERY_SECONDS))
    small = load(size=shrunk(full, GALLERY_SIZE).size, duration=seconds, fps=20, max_size="240KB")
    render(small, IMAGES / f"{name}.webp", metadata=False)


def draw_example(file: Path) -> None:
    scene = load_scene(file, **sound_for(file))
    suffix = "webp" if scene.frames > 1 else "png"
    render(scene, IMAGES / f"{file.stem}.{suffix}", metadata=False)


def draw_commands(page: Path) -> None:
    """A picture just above a command is a small copy of what that command writes."""
    for name, command in ILLUSTRATED_COMMAND.findall(page.read_text(encoding="utf-8")):
        _render, *flags, _output = shlex.split(command.replace("\\\n", ""))
        arguments = ["render", *DEFAULT_LENGTH, *flags, *SMALL_COPY, IMAGES.resolve() / name]
        subprocess.run([sys.executable, "-m", "metaballs_cli", *arguments], cwd=EXAMPLES, check=True)


def pictures() -> None:
    for page in (DOCS.parent / "README.md", DOCS / "cookbook.md"):
        draw_commands(page)
    for name in presets():
        draw_preset(name)
    for file in sorted(EXAMPLES.glob("*.toml")):
        draw_example(file)
    default = load_scene(max_size="450KB", fps=25, duration=6, size="480x270")
    render(default, IMAGES / "default.webp", metadata=False)
    every_palette = f"palette={'/'.join(PALETTES)}"
    write_sheet(partial(load_scene, size="160x90"), str(IMAGES / "palettes.png"), vary=[every_palette])


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(settings_page(), encoding="utf-8")
    (DOCS / "gallery.md").write_text(gallery_page(), encoding="utf-8")
    pictures()
