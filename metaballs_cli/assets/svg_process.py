"""Run as a script: draws one SVG, so that a renderer that hangs or runs out of memory takes nothing else with it."""

import json
import sys

MEMORY_BYTES = 4 << 30


def main() -> None:
    """From the renderer's arguments as JSON on stdin to a PNG on stdout."""
    import resvg_py

    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        most, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if most == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, ceiling))
    sys.stdout.buffer.write(resvg_py.svg_to_bytes(**json.load(sys.stdin)))


if __name__ == "__main__":
    main()
