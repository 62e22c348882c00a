"""Users' files in, plain data out. A file that cannot be used raises `Invalid`."""
