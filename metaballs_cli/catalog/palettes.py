"""Colours that go together."""

# The background, then the colours from the outside of a blob to its core.
PALETTES = {
    "ember": "140f26 7a2bb5 f5487f ffcf70",
    "ocean": "04152b 0b5fa5 12b5cb c8fbf1",
    "lava": "1c0509 b3122e ff5e1a ffd23f",
    "forest": "0b1d17 1f7a4d 7ac74f eef7b3",
    "neon": "07041a ff2bd6 8a5cff 19e6ff",
    "candy": "fff1f5 ff6fa5 ffb86b 6fd8ff",
    "sunset": "2a1245 b5307a ff7657 ffd98a",
    "aurora": "050d1f 5b3fd1 17b8a6 9dffb0",
    "ice": "0a1a2f 3d6fb4 8fcdf2 f4fcff",
    "gold": "17100a 7d4a12 dd9f2b fff0b8",
    "slime": "0e1206 2f8f1d 9be31b f4ff9e",
    "berry": "1d0a1f 7b1450 d92f72 ffb3c7",
    "peach": "fff4e8 ffb38a ff7a6b c2386b",
    "mint": "f0fbf5 8fe0c0 2bb596 0b5c5e",
    "ink": "f5efe2 9aa7bd 3c4a6e 12172b",
    "mono": "0b0b0d 55565c a9abb3 ffffff",
    "bauhaus": "f3ecdc 1d4e9e e63b2e f7b915",
    "retro": "23201f 1f8a8a e8d5a3 f28c28 d1382b",
    "handheld": "0f380f 306230 8bac0f c9e265",
    "rainbow": "101018 7048e8 1c9cf0 2fd07c ffd93b ff7a2f ff3d68",
}
