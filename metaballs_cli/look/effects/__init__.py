"""Effects: what is done to the finished drawing, or added behind it. Each is an `Effect`."""
