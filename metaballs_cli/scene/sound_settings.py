"""Reading the settings that choose a sound: its file, and where in it to begin."""

from metaballs_cli.errors import shown
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.clock import PERCENT, Time
from metaballs_cli.scene.declare import ReadContext, ValueKind
from metaballs_cli.scene.files import locate_regular
from metaballs_cli.scene.times import TIME, to_time


def _read_start(value: object, _: ReadContext) -> Time:
    time = to_time(value)
    if time.unit == PERCENT:
        raise Invalid(f"takes a time in the sound, such as 12.5s or 1:30, not {shown(value)}")
    return time


SOUND_FILE = ValueKind(read=locate_regular, write=str, schema={"type": "string"}, metavar="FILE")
SOUND_START = TIME._replace(read=_read_start)
