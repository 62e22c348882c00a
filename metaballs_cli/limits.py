"""The largest inputs that are accepted."""

SIDE = 16_384
PIXELS = 8192 * 8192
FRAMES = 10_000_000
FPS = 240
BALLS = 50_000
RADIUS = 4
BRUSH_PIXELS = 2_000_000_000  # that the balls add into one frame, which takes some seconds
STRENGTH = 1000
DECAY = 0.99
COORDINATE = 8
DEGREES = 3600
CYCLES = 10**9
WAVES = 16
BANDS = 32
CURVE_STOPS = 1000
PROFILE_STEPS = 4096
TABLE_POINTS = 100_000
TEXT_LENGTH = 500
JOBS = 64
TEXT_FILE_BYTES = 32_000_000
IMAGE_FILE_BYTES = 100_000_000
SVG_BYTES = 20_000_000  # once unzipped, and with its entities written out
SVG_ELEMENTS = 100_000  # counting every copy that a reference makes
SVG_DEPTH = 64
SVG_SECONDS = 5  # to draw it once, and as long again for each 4 megapixels
