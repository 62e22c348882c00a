"""SVG: one frame for editing, or a clip that plays by itself."""
