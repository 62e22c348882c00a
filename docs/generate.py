"""Write the pages and pictures that come from the code: settings.md, gallery.md and images/."""

from pathlib import Path

from metaballs_cli import limits, load_scene, render
from metaballs_cli.catalog.brushes import BRUSHES
from metaballs_cli.catalog.motions import MOTIONS
from metaballs_cli.catalog.palettes import PALETTES
from metaballs_cli.catalog.presets import presets
from metaballs_cli.catalog.styles import STYLES
from metaballs_cli.cli.options import flag_name
from metaballs_cli.pipeline.renderer import shrunk
from metaballs_cli.scene.declare import REQUIRED, Setting, settings_of
from metaballs_cli.scene.model import GROUPS, Ball, BallDefaults, Scene
from metaballs_cli.scene.paths import PATH_KINDS
from metaballs_cli.tools.sheet import write_sheet

DOCS = Path(__file__).parent
IMAGES = DOCS / "images"
NOTICE = "<!-- Written by `make docs`. Edit the code that it comes from. -->\n"
LIMITS = {
    "Size": f"{limits.SIDE:,} px a side, {limits.PIXELS:,} pixels",
    "Length": f"{limits.FRAMES:,} frames, at 0.01 to {limits.FPS} fps",
    "Balls": f"{limits.BALLS:,}, each with up to {limits.WAVES} waves an axis",
    "Radius": f"{limits.RADIUS} shorter sides",
    "Work in one frame": f"{limits.BRUSH_PIXELS:,} pixels: the box around each ball, up to the picture's size, summed",
    "Strength": f"{limits.STRENGTH:,} either way",
    "Positions": f"{limits.COORDINATE} widths or heights from the corner",
    "Thresholds and colours": f"{limits.BANDS}, each sweeping through up to {limits.SWEEP_STOPS} values",
    "A table path": f"{limits.TABLE_POINTS:,} points",
    "A brush profile": f"{limits.PROFILE_STEPS:,} values",
    "Text or a seed": f"{limits.TEXT_LENGTH} characters",
    "A scene or CSV": f"{limits.TEXT_FILE_BYTES:,} bytes",
    "An image or font": f"{limits.IMAGE_FILE_BYTES:,} bytes",
}


def table(columns: str, rows: list[tuple[str, ...]]) -> str:
    return "\n".join(
        [f"| {columns} |", "|---" * (columns.count("|") + 1) + "|", *(f"| {' | '.join(r)} |" for r in rows)]
    )


def describe(declared: Setting) -> tuple[str, str]:
    choices = f" One of {', '.join(f'`{name}`' for name in declared.kind.choices)}." if declared.kind.choices else ""
    fixed = declared.default not in (None, REQUIRED)
    default = (
        f"`{declared.shown_default}`" if fixed else "required" if declared.default is REQUIRED else declared.automatic
    )
    return default, declared.help + choices


def settings_page() -> str:
    parts = [
        f"{NOTICE}# Settings",
        "Each is a flag, a top-level key of a [scene file](scenes.md) (`--max-size` is `max_size`), and a keyword of "
        "`load_scene`. `metaballs render --help` also lists the run options, which are flags only. "
        "Each switch has its opposite, such as `--no-loop`.",
    ]
    for group in GROUPS:
        chosen = {key: declared for key, declared in settings_of(Scene).items() if declared.group == group}
        rows = [
            (f"`{f'{flag_name(key)} {each.kind.metavar}'.strip()}`", *describe(each)) for key, each in chosen.items()
        ]
        parts += [f"## {group}", table("Flag | Default | Meaning", rows)]
    for title, names, note in (
        ("Motions", MOTIONS, "Generated balls:"),
        ("Styles", STYLES, "The picture is:"),
        ("Brushes", BRUSHES, "With d the distance from the centre, over the radius:"),
    ):
        parts += [
            f"## {title}",
            note,
            table("Name | Meaning", [(f"`{name}`", each.description) for name, each in names.items()]),
        ]
    shared = ", ".join(f"`{key}`" for key in settings_of(BallDefaults))
    own = f"A ball takes {shared}, which default to the scene's; `color`: {settings_of(Ball)['color'].help.lower()}"
    parts += ["## Keys of a `[[ball]]`", f"{own} Its `path` has a `kind`, and that kind's keys:"]
    for name, kind in PATH_KINDS.items():
        rows = [(f"`{key}`", *describe(declared)) for key, declared in settings_of(kind).items()]
        parts += [
            f'### `kind = "{name}"`',
            str(kind.__doc__).replace("*", "\\*"),
            table("Key | Default | Meaning", rows),
        ]
    parts += ["## Limits", "Anything beyond these is refused at once.", table("What | At most", list(LIMITS.items()))]
    return "\n\n".join(parts) + "\n"


def gallery_page() -> str:
    parts = [
        f"{NOTICE}# Gallery",
        "Each picture is a small copy, and links to its preset. Any flag overrides a preset.",
    ]
    for name, description in presets().items():
        suffix = "webm" if name == "overlay" else "mp4" if name == "wallpaper" else "gif"
        picture = f"[![{name}](images/{name}.webp)](../metaballs_cli/scene/presets/{name}.toml)"
        parts += [f"## {name}", description, picture, f"    metaballs render --preset {name} {name}.{suffix}"]
    return "\n\n".join([*parts, "## Palettes", "![Every palette](images/palettes.png)"]) + "\n"


def pictures() -> None:
    for name in presets():
        full = load_scene(preset=name)
        size = shrunk(full, (320, 240)).size
        seconds = {"contour": 1.6, "lava": 7, "comet": 5.5}.get(name, min(full.seconds, 4))  # a shorter loop, same pace
        small = load_scene(preset=name, size=size, duration=seconds, fps=20, max_size="330KB")
        render(small, IMAGES / f"{name}.webp", metadata=False)
    for example in sorted((DOCS.parent / "examples").glob("*.toml")):
        scene = load_scene(example)
        render(scene, IMAGES / f"{example.stem}.{'webp' if scene.frames > 1 else 'png'}", metadata=False)
    render(load_scene(max_size="450KB", fps=25, duration=6, size="480x270"), IMAGES / "default.webp", metadata=False)
    palettes = [f"palette={'/'.join(PALETTES)}"]
    write_sheet(
        lambda **change: load_scene(size="160x90", **change), str(IMAGES / "palettes.png"), None, palettes, None
    )


if __name__ == "__main__":
    (DOCS / "settings.md").write_text(settings_page(), encoding="utf-8")
    (DOCS / "gallery.md").write_text(gallery_page(), encoding="utf-8")
    pictures()
