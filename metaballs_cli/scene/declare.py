"""How a setting is declared. Flags, scene keys, the schema and the reference page all come from the declaration."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from metaballs_cli.errors import shown, suggest
from metaballs_cli.invalid import Invalid

type Schema = dict[str, Any]


class ReadContext(NamedTuple):
    """What a reader must know of the place where a value was written, and what it reports back."""

    picture_size: tuple[int, int]  # which turns pixels into shares
    final_size: tuple[int, int]  # that the highest layer gives
    folder: Path | None  # where file names start from; None in a rendered file's scene, which may open no others
    files_read: dict[tuple[Path, str], Any]  # by file and purpose
    notes: list[str]  # what a reader left out or changed
    in_pixels: bool = False  # whether a bare length is in pixels

    def read_once[T](self, file: Path, purpose: str, read: Callable[[], T]) -> T:
        """What `read` makes of the file, which many balls can then share."""
        if (file, purpose) not in self.files_read:
            self.files_read[file, purpose] = read()
        contents: T = self.files_read[file, purpose]
        return contents


def _unchanged(value: Any) -> Any:
    return value


class ValueKind(NamedTuple):
    """A kind of value, such as a colour or a size: how it is read from a flag or from TOML, and written back."""

    read: Callable[[Any, ReadContext], Any]  # raises `Invalid`
    schema: Schema
    metavar: str = ""  # what stands for the value in --help
    write: Callable[[Any], Any] = _unchanged  # gives plain data that `read` takes
    choices: tuple[str, ...] = ()  # the names that it takes, for the docs and for completion
    limits: tuple[float, float] = (-math.inf, math.inf)  # of a number


class Setting(NamedTuple):
    kind: ValueKind
    default: Any
    help: str
    group: str  # the heading in --help; without one there is no flag
    automatic: str  # how the value is chosen when the default is None

    @property
    def shown_default(self) -> str:
        if isinstance(self.default, bool):
            return "on" if self.default else "off"
        if self.default is None or self.default is REQUIRED:
            return self.automatic
        return str(self.kind.write(self.default))


REQUIRED: Any = dataclasses.MISSING


def setting(kind: ValueKind, *, default: Any = None, help: str, group: str = "", automatic: str = "") -> Any:
    """A dataclass field that users can set. A dataclass of such fields is called a record."""
    declared = Setting(kind=kind, default=default, help=help, group=group, automatic=automatic)
    return dataclasses.field(default=default, metadata={Setting: declared})


_SETTINGS: dict[type, dict[str, Setting]] = {}


def settings_of(record: type) -> dict[str, Setting]:
    """A record's declarations, by key."""
    if record not in _SETTINGS:
        fields = dataclasses.fields(record)
        _SETTINGS[record] = {field.name: field.metadata[Setting] for field in fields if Setting in field.metadata}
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


def read_key(kind: ValueKind, value: object, context: ReadContext, *, key: str | int) -> Any:
    """Read the value that stands at `key`, so that an error can say where it was."""
    try:
        return kind.read(value, context)
    except Invalid as error:
        raise error.under(key) from None


def read_values(
    record: type, table: Mapping[str, Any], context: ReadContext, *, also: Iterable[str] = ()
) -> dict[str, Any]:
    """The checked values of `table`. `also` names keys that the caller has already taken out."""
    settings = settings_of(record)
    for key in table:
        if key not in settings:
            raise Invalid(f"unknown key. {suggest(key, [*settings, *also])}", key)
    return {key: read_key(settings[key].kind, value, context, key=key) for key, value in table.items()}


def read_record[T](record: type[T], table: object, context: ReadContext, *, also: Iterable[str] = ()) -> T:
    values = read_values(record, tidy_keys(table), context, also=also)
    for key, declared in settings_of(record).items():
        if declared.default is REQUIRED and key not in values:
            raise Invalid(f"is missing. {declared.help}", key)
    return record(**values)


def write_record(record: Any) -> dict[str, Any]:
    """Plain data that `read_record` turns into the same record. Automatic values are left out."""
    table = {}
    for key, declared in settings_of(type(record)).items():
        value = getattr(record, key)
        if value is not None:
            table[key] = declared.kind.write(value)
    return table


def record_schema(record: type, **also: Schema) -> Schema:
    """`also` describes keys that the record's table takes, but that are not its fields."""
    properties = {}
    for key, declared in settings_of(record).items():
        properties[key] = {"description": declared.help, **declared.kind.schema}
    return {"type": "object", "properties": properties | also, "additionalProperties": False}


def record_kind(record: type) -> ValueKind:
    """A whole record as one value, written as a table."""

    def read(table: object, context: ReadContext) -> object:
        return read_record(record, table, context)

    return ValueKind(read=read, write=write_record, schema=record_schema(record))
