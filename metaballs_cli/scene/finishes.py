"""What `finish` can be: a name, or a picture of a lit sphere."""

from metaballs_cli.assets.files import Picture
from metaballs_cli.catalog.finishes import FINISHES
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.files import NOT_STORED, PICTURE
from metaballs_cli.scene.fonts import FILE_NAME
from metaballs_cli.scene.values import choice

NAME = choice(FINISHES)


def _read_finish(value: object, context: ReadContext) -> str | Picture:
    is_name = isinstance(value, str) and value != NOT_STORED and not FILE_NAME.search(value)
    finish: str | Picture = (NAME if is_name else PICTURE).read(value, context)
    return finish


def _write_finish(finish: str | Picture) -> object:
    return finish if isinstance(finish, str) else PICTURE.write(finish)


FINISH = ValueKind(
    read=_read_finish,
    write=_write_finish,
    schema={"anyOf": [NAME.schema, PICTURE.schema]},
    metavar="NAME|FILE",
    choices=NAME.choices,
)
