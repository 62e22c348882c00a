"""One field in, one frame out. chain.py runs the stages, and stages.py says what a stage is."""
