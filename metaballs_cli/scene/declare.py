"""How a setting is declared. Flags, scene keys, the schema and the reference page all come from the declaration."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from metaballs_cli.errors import shown, suggest
from metaballs_cli.invalid import Invalid

T = TypeVar("T")
Schema = dict[str, Any]


class Context(NamedTuple):
    """What a value means depends on where it was written."""

    size: tuple[int, int]
    folder: Path | None  # None in a scene from a rendered file, which may not open other files
    files_read: dict[tuple[Path, object], Any]  # so that many balls can share one file
    notes: list[str]  # what a reader left out or changed
    in_pixels: bool = False


class Kind(NamedTuple):
    """One type of value: how it is read from a flag or from TOML, and how it is written back."""

    read: Callable[[Any, Context], Any]
    schema: Schema
    metavar: str = ""
    write: Callable[[Any], Any] = lambda value: value
    choices: tuple[str, ...] = ()


class Setting(NamedTuple):
    kind: Kind
    default: Any
    help: str
    group: str  # the heading in --help; without one there is no flag
    automatic: str  # how the value is chosen when the default is None

    @property
    def shown_default(self) -> str:
        if isinstance(self.default, bool):
            return "on" if self.default else "off"
        return self.automatic if self.default in (None, REQUIRED) else str(self.kind.write(self.default))


REQUIRED: Any = dataclasses.MISSING


def setting(kind: Kind, default: Any, help: str, group: str = "", automatic: str = "") -> Any:
    """A dataclass field that users can set."""
    return dataclasses.field(default=default, metadata={Setting: Setting(kind, default, help, group, automatic)})


_SETTINGS: dict[type, dict[str, Setting]] = {}


def settings_of(record: type) -> dict[str, Setting]:
    if record not in _SETTINGS:
        _SETTINGS[record] = {each.name: each.metadata[Setting] for each in dataclasses.fields(record) if each.metadata}
    return _SETTINGS[record]


def tidy_keys(table: object) -> dict[str, Any]:
    """The table with its keys in our spelling: `Max-Size` is `max_size`."""
    if not isinstance(table, Mapping):
        raise Invalid(f"expected a table of keys and values, not {shown(table)}")
    tidy: dict[str, Any] = {}
    for key, value in table.items():
        name = str(key).strip().lower().replace("-", "_").replace(" ", "_")
        if name in tidy:
            raise Invalid("is given twice, in two spellings; remove one", name)
        tidy[name] = value
    return tidy


def read_key(kind: Kind, key: str | int, value: object, context: Context) -> Any:
    try:
        return kind.read(value, context)
    except Invalid as error:
        raise error.under(key) from None


def read_values(record: type, table: Mapping[str, Any], context: Context, also: Iterable[str] = ()) -> dict[str, Any]:
    """The checked values of `table`. `also` names keys that the caller has already taken out."""
    settings = settings_of(record)
    for key in table:
        if key not in settings:
            raise Invalid(f"unknown key. {suggest(key, [*settings, *also])}", key)
    return {key: read_key(settings[key].kind, key, value, context) for key, value in table.items()}


def read_record(record: type[T], table: object, context: Context, also: Iterable[str] = ()) -> T:
    values = read_values(record, tidy_keys(table), context, also)
    for key, declared in settings_of(record).items():
        if declared.default is REQUIRED and key not in values:
            raise Invalid(f"is missing. {declared.help}", key)
    return record(**values)


def write_record(record: Any) -> dict[str, Any]:
    """Plain data that `read_record` turns into the same record. Automatic values are left out."""
    values = ((key, getattr(record, key), declared) for key, declared in settings_of(type(record)).items())
    return {key: declared.kind.write(value) for key, value, declared in values if value is not None}


def record_schema(record: type, **also: Schema) -> Schema:
    properties = {key: {"description": each.help, **each.kind.schema} for key, each in settings_of(record).items()}
    return {"type": "object", "properties": properties | also, "additionalProperties": False}


def record_kind(record: type) -> Kind:
    return Kind(lambda table, context: read_record(record, table, context), record_schema(record), write=write_record)
