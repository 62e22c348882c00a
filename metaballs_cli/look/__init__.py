"""One field in, one frame out. A style is one module with a `Style` class."""
