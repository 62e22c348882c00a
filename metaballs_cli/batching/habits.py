"""What spreadsheets and people put in a batch's table besides its values."""

import re
import unicodedata

from metaballs_cli.assets.rows import Row
from metaballs_cli.assets.tables import THOUSANDS_OR_DECIMALS
from metaballs_cli.scene.declare import settings_of
from metaballs_cli.scene.model import Scene

FENCE = "```"  # around a table that was pasted from Markdown
TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)  # not "Max" or "Min", which are also names
NUMBER = re.compile(r"-?[\d.,]+")
DECIMAL_COMMA = re.compile(r"-?\d+,\d+")
ONE_DECIMAL = ("SHARE", "NUMBER", "SECONDS", "TIME", "RATE", "DEGREES", "LEVELS")  # kinds of value, by their metavars


def is_fence(row: Row) -> bool:
    return row.cells[0].startswith(FENCE) and not any(row.cells[1:])


def is_total(row: Row) -> bool:
    label, *others = [cell for cell in row.cells if cell]
    return bool(TOTAL.fullmatch(label) and others and all(map(NUMBER.fullmatch, others)))


def composed(row: Row) -> Row:
    """An accent is one character or two, as the system likes. A name must give the same seed and file either way."""
    return row._replace(cells=[unicodedata.normalize("NFC", cell) for cell in row.cells])


def with_decimal_point(key: str, cell: str) -> str:
    """`0,25` is 0.25 for a setting that takes one number, unless it could as well be thousands."""
    setting = settings_of(Scene).get(key)
    takes_one_decimal = setting is not None and setting.kind.metavar in ONE_DECIMAL
    if takes_one_decimal and DECIMAL_COMMA.fullmatch(cell) and not THOUSANDS_OR_DECIMALS.fullmatch(cell):
        return cell.replace(",", ".")
    return cell
