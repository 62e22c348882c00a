"""A name that was given to the wrong flag, as in `--style glass`."""

from metaballs_cli.catalog.presets import presets
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import Scene

LOOK_KEYS = ("style", "finish", "palette", "motion")  # with presets, the lists of names that people mix up


def misplaced_name(key: str, value: object) -> str | None:
    """A message that says which flags take this name, if `key` is not one of them."""
    names = {each: settings_of(Scene)[each].kind.choices for each in LOOK_KEYS}
    names["preset"] = tuple(presets())
    if key not in names or not isinstance(value, str):
        return None
    name = value.strip().lower()
    owners = [owner for owner, known in names.items() if name in known]
    if not owners or key in owners:
        return None
    flags = " or ".join(f"--{owner} {name}" for owner in owners)
    return f"{name!r} is not a {key}. Use {flags}."
