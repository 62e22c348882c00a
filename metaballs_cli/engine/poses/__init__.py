"""Words and logos: where they stand, their heights while they hold, and how they flow into each other."""
