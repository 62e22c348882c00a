"""The preview's time bar."""

from metaballs_cli.scene.model import Scene

PLAYED = "━"
PLAYHEAD = "●"
TO_PLAY = "─"
HINT = "[left/right, PgUp/PgDn, Home/End]"
SHORTEST_BAR = 24  # the hint gives way in a window that leaves less


def time_bar(scene: Scene, number: int, columns: int) -> str:
    """The time, the length, and a playhead between them."""
    length = f"{float(scene.output_frames / scene.fps):.2f}s"
    before = f"{float(number / scene.fps):.2f}s".rjust(len(length)) + " "
    after = f" {length}"
    if columns - len(f"{before}{after}  {HINT}") >= SHORTEST_BAR:
        after += f"  {HINT}"
    room = max(columns - len(before) - len(after) - len(PLAYHEAD), 0)
    played = round(room * number / max(scene.output_frames - 1, 1))
    return before + PLAYED * played + PLAYHEAD + TO_PLAY * (room - played) + after
