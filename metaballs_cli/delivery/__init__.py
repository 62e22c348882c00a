"""From a scene and an output name to a finished file: what is checked first, and how a size is met."""
