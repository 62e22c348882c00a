"""Fields in, paths out: contours as curves, for any vector format to write."""
