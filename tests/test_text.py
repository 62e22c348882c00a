"""Setting text. Only the built-in fonts and those made here are used, whatever the machine has installed."""

import contextlib
import random
from pathlib import Path

import numpy as np
import pytest
from font_makers import bars, bitmap_emoji, collection, painted_emoji
from helpers import pixels, run, scene_of, small
from hypothesis import given
from hypothesis import strategies as st

from metaballs_cli import InputError, load_scene, render
from metaballs_cli.assets.fontnames import UnreadableFont
from metaballs_cli.assets.text import library, set_text
from metaballs_cli.assets.text.library import BUILT_IN_FILES, font_folders
from metaballs_cli.invalid import Invalid
from metaballs_cli.scene.dump import to_toml

THIN_BY_DEFAULT = BUILT_IN_FILES[0]
ALEF, BET, BEH = "\u05d0", "\u05d1", "\u0628"
SMILE = "\U0001f600"
JOINING = """languagesystem arab dflt;
feature init { sub u0628 by first; } init; feature medi { sub u0628 by middle; } medi;
feature fina { sub u0628 by last; } fina;"""


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    """The only folder of installed fonts."""
    folder = tmp_path / "fonts"
    folder.mkdir()
    monkeypatch.setattr(library, "font_folders", lambda _: [folder])
    return folder


def saved(builder, file="font.ttf"):
    builder.save(file)
    return Path(file)


def typeset(text, font=None, weight=None, aspect=3):
    return set_text(text, font, weight, aspect)


def drawn(text, **options):
    """At 100 pixels to an em."""
    artwork = typeset(text, **options)
    return artwork.coverage((round(artwork.extent.width * 100), round(artwork.extent.height * 100)))


def same(one, other):
    return np.array_equal(one, other)


def heights(text, **options):
    """Of each bar from left to right, in tenths of an em."""
    return [round(column.sum() / 10) for column in drawn(text, **options).T[25::100]]


def lines_in(text, **options):
    rows = drawn(text, **options).any(axis=1)
    return 1 + np.count_nonzero(rows[1:] & ~rows[:-1])


@pytest.mark.parametrize("text", ["Café", "€", "\N{EN DASH}", "Привет", "Ωμέγα", "Việt", "Łódź", "→"])
def test_the_built_in_font_draws_without_looking_for_others(text, monkeypatch):
    monkeypatch.setattr(library, "font_folders", lambda _: pytest.fail("it looked for fonts"))
    assert drawn(text).max() == 1
    assert not typeset(text).notes


def test_a_greek_word_keeps_to_one_font():
    assert typeset("Ωμέγα").extent.width == typeset("Ωμέγα", font=BUILT_IN_FILES[1], weight=800).extent.width


@pytest.mark.parametrize("hidden", "\u200c\u200d\u200b\u200e\u2060\ufeff\ufe0f\xad")
def test_invisible_characters_draw_nothing(hidden):
    assert heights(f"a{hidden}b", font=saved(bars("Bars", {"a": 300, "b": 500}))) == [3, 5]


def test_an_accent_is_the_same_however_it_was_typed():
    assert same(drawn("Cafe\u0301"), drawn("Café"))


def test_the_extent_is_in_ems_about_the_middle_of_the_capitals():
    extent = typeset("H", font=saved(bars("Bars", {"H": 700}))).extent
    assert extent == pytest.approx((-0.5, -0.35, 0, 0.35), abs=0.001)  # positions are rounded to 1/4096


@pytest.mark.parametrize("size", [(1, 1), (30, 9), (301, 77), (5000, 2100)])
def test_coverage_is_true_at_any_size(size):
    coverage = typeset("ab", font=saved(bars("Bars", {"a": 400, "b": 800}))).coverage(size)
    assert coverage.shape == size[::-1]
    assert coverage.mean() == pytest.approx(0.5, abs=0.004)  # one step of 8 bits


def test_pairs_are_kerned():
    font = saved(bars("Bars", {"A": 700, "V": 700}, features="feature kern { pos u0041 u0056 -250; } kern;"))
    assert typeset("VA", font).extent.width - typeset("AV", font).extent.width == 0.25


@pytest.mark.parametrize(
    ("text", "order"),
    [
        (f"{ALEF}{BET}", [2, 1]),
        (f"a{ALEF}{BET}b", [3, 2, 1, 4]),
        (f"{ALEF}ab{BET}", [2, 3, 4, 1]),
        (f"{ALEF}12{BET}", [2, 5, 6, 1]),
        (f"{ALEF}({BET})", [7, 2, 8, 1]),
        (f"a{ALEF}12{BET}b", [3, 2, 5, 6, 1, 4]),
        (f"\u2067a{ALEF}\u2069b", [1, 3, 4]),
    ],
)
def test_mixed_directions_are_in_reading_order(text, order):
    letters = {letter: 100 * (index + 1) for index, letter in enumerate(f"{ALEF}{BET}ab12()")}
    assert heights(text, font=saved(bars("Bars", letters))) == order


@pytest.mark.parametrize(("text", "forms"), [(BEH * 3, [4, 3, 2]), (f"{BEH}\u200c{BEH}", [1, 1])])
def test_arabic_joins_in_a_font_that_fills_in(installed, text, forms):
    bars("Joined", {BEH: 100, "first": 200, "middle": 300, "last": 400}, features=JOINING).save(installed / "a.ttf")
    assert heights(text) == forms


@pytest.mark.parametrize(
    ("name", "weight", "height"),
    [
        ("Bars", None, 4),
        ("bars bold", None, 7),
        ("Bars-SemiBold", None, 6),
        ("Bars Semi Bold", None, 6),
        ("BarsPS-Thin", None, 1),
        ("Bars", 900, 7),
        ("Bars Bold", 100, 1),
        ("Bars Italic", None, 2),
        ("Bars Italic", 700, 3),
    ],
)
def test_an_installed_family_is_found_by_name_and_style(installed, name, weight, height):
    styles = {"Thin": (100, 100), "Regular": (400, 400), "SemiBold": (600, 600), "Bold": (700, 700)}
    styles |= {"Italic": (400, 200), "Bold Italic": (700, 300)}
    (installed / "inner").mkdir()
    for style, (own_weight, own_height) in styles.items():
        bars("Bars", {"a": own_height}, style, own_weight).save(installed / "inner" / f"{style}.TTF")
    assert heights("a", font=name, weight=weight) == [height]


@pytest.mark.parametrize(("name", "message"), [("Brs", "Did you mean 'Bars'"), ("Bars Wide", "Bars has Regular")])
def test_a_font_that_is_not_installed_is_refused_with_what_is(installed, name, message):
    bars("Bars", {"a": 400}).save(installed / "a.ttf")
    with pytest.raises(InputError, match=f"--font: no font called.*{message}"):
        pixels(small(text="a", font=name))


def test_rubbish_among_the_installed_fonts_is_passed_over(installed):
    (installed / "empty.ttf").touch()
    (installed / "text.otf").write_text("not a font")
    (installed / "dangling.ttf").symlink_to("nowhere")
    (installed / "ring").symlink_to(installed)
    bars("Bars", {"a": 400}).save(installed / "z.ttf")
    assert heights("a", font="Bars") == [4]


@pytest.mark.parametrize(
    ("platform", "ending"),
    [("linux", ".local/share/fonts"), ("darwin", "Library/Fonts"), ("win32", "Microsoft/Windows/Fonts")],
)
def test_the_users_own_fonts_come_first(platform, ending, monkeypatch):
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    assert font_folders(platform)[0].as_posix().endswith(ending)


def test_weights_of_a_variable_font_grow():
    stems = [typeset("l", weight=weight).extent.width for weight in range(200, 1000, 100)]
    assert stems == sorted(set(stems))


def test_a_variable_font_that_is_thin_by_default_is_set_regular():
    assert same(drawn("Hi", font=THIN_BY_DEFAULT), drawn("Hi", weight=400))


def test_a_variable_fonts_style_is_found_by_name():
    assert same(drawn("Hi", font="Nunito Black"), drawn("Hi", weight=900))


def test_a_weight_that_the_font_lacks_is_noted():
    assert typeset("a", saved(bars("Bars", {"a": 400})), 900).notes == (
        "Bars has no weight 900, so the text is set in 400",
    )


@pytest.mark.parametrize(
    ("font", "height"), [("Two", 2), ("fonts/both.ttc", 1), ("fonts/both.ttc#Two", 2), ("fonts/both.ttc#Bold", 3)]
)
def test_a_collection_gives_the_face_that_was_named(installed, font, height):
    faces = bars("One", {"a": 100}), bars("Two", {"a": 200}), bars("One", {"a": 300}, "Bold", 700)
    collection(installed / "both.ttc", *faces)
    assert heights("a", font=small(text="a", font=font).font) == [height]


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_web_fonts_are_read(flavor):
    builder = bars("Bars", {"a": 300})
    builder.font.flavor = flavor
    assert heights("a", font=saved(builder, f"font.{flavor}")) == [3]


def test_a_font_file_that_changed_is_read_again():
    typeset("a", saved(bars("Bars", {"a": 300})))
    assert heights("a", font=saved(bars("Other bars", {"a": 500}))) == [5]


def test_installed_fonts_fill_in_and_are_named(installed):
    bars("Tokyo", {"東": 300, "京": 500}).save(installed / "a.ttf")
    assert typeset("Zoë 東京").notes == ("'東京' is set in Tokyo, to fill in for the built-in font",)


def test_a_font_that_fills_in_matches_the_weight(installed):
    bars("Tokyo", {"東": 400}).save(installed / "a.ttf")
    bars("Tokyo", {"東": 700}, "Bold", 700).save(installed / "b.ttf")
    assert heights("東") + heights("東", weight=400) == [7, 4]


def test_a_letter_that_no_font_has_is_named(installed):
    bars("LastResort", {"猫": 400}).save(installed / "boxes.ttf")
    with pytest.raises(InputError, match=r"--text: no installed font has '猫' \(U\+732B\)"):
        pixels(small(text="a猫"))


@pytest.mark.parametrize("make", [painted_emoji, bitmap_emoji])
def test_an_emoji_is_its_silhouette_with_details_cut_out(installed, make):
    make(SMILE).save(installed / "emoji.ttf")
    column = drawn(SMILE)[:, 25]
    assert column[5:55].min() == 1
    assert column[65:].max() == 0


@pytest.mark.parametrize(
    ("typed", "text"), [(r"Hi\nthere", "Hi\nthere"), (r"C:\\new", r"C:\new"), (r"\o/", r"\o/"), ("a\\", "a\\")]
)
def test_backslashes_as_typed_and_after_printing_the_scene(typed, text):
    scene = small(text=typed)
    assert scene.text == text
    assert scene_of(to_toml(scene)).text == text


@given(st.text("n\\\n", max_size=8))
def test_any_backslashes_survive_printing_the_scene(typed):
    scene = small(text=f"a{typed}")
    assert scene_of(to_toml(scene)).text == scene.text


def test_a_version_1_scene_keeps_its_backslashes():
    assert scene_of(r"version = 1" "\n" r"text = 'C:\new\\'").text == "C:\\new\\\\"


def test_a_seed_keeps_its_backslashes():
    assert small(seed=r"a\nb").seed == r"a\nb"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\u2028"])
def test_a_line_end_starts_a_line(ending):
    assert lines_in(f"HE{ending}THERE") == 2


@pytest.mark.parametrize(("text", "lines"), [("REACH HIGHER", 1), ("THE FIRST OF THE LINES IS THIS ONE\nTHEN", 2)])
def test_short_text_and_typed_lines_are_not_wrapped(text, lines):
    assert lines_in(text, aspect=0.5) == lines


@pytest.mark.parametrize("aspect", [0.5, 1, 4])
@pytest.mark.parametrize("text", ["THE LINE " * 22, "H" * 200])
def test_long_text_takes_the_shape_of_its_box(text, aspect):
    extent = typeset(text, aspect=aspect).extent
    assert 2 / 3 < extent.width / extent.height / aspect < 3 / 2  # lines and words come whole


def test_wrapping_loses_no_letter():
    font = saved(bars("Bars", {"a": 400, " ": 0}))
    assert drawn("aaa aa " * 20, font=font).sum() == pytest.approx(100 * 50 * 40, rel=0.01)  # sizes are rounded


def test_tall_lines_do_not_touch():
    assert lines_in("a\na", font=saved(bars("Bars", {"a": 1500}))) == 2


def test_a_rendered_file_carries_its_text_and_family():
    scene = small(text=r"<a>&\\n\n]]>", font="Nunito Black")
    render(scene, "a.gif")
    stored = load_scene("a.gif")
    assert (stored.text, stored.font) == (scene.text, "Nunito Black")


@pytest.mark.parametrize("font", ["secret.ttf", "secret.ttf#Regular", "secret"])
def test_a_rendered_file_never_names_a_font_file(font):
    saved(bars("Bars", {"a": 400}), font.partition("#")[0])
    render(small(text="a", font=font), "a.gif")
    assert b"secret" not in Path("a.gif").read_bytes()
    with pytest.raises(InputError, match="give that file again"):
        load_scene("a.gif")


def test_a_stored_family_is_not_taken_for_a_file():
    render(small(text="a", font="Nunito"), "a.gif")
    saved(bars("Bars", {"a": 400}), "Nunito")
    assert load_scene("a.gif").font == "Nunito"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--text a --font gone.ttf", "--font: there is no file"),
        ("--text a --font font.ttf#Wide", "it has Bars Regular"),
        ("--text a --font ' '", "--font: expected a font's name"),
        ("--text '\u200c'", "--text: has nothing to draw"),
    ],
)
def test_bad_text_and_fonts_get_status_2(flags, message):
    saved(bars("Bars", {"a": 400}))
    assert message in run(f"render {flags} a.gif", status=2).said


AWKWARD = (
    f"aW1. (\n\t\r\xad\u0301\u200b\u200c\u200d\u200f\u202e\u202c\u2066\u2067\u2069\ufe0f{ALEF}{BEH}\u0661Ω{SMILE}東"
)


@given(st.text(AWKWARD, max_size=150) | st.text(st.characters(codec="utf-8"), max_size=4), st.floats(0.01, 100))
def test_any_text_is_drawn_or_refused(installed, text, aspect):
    bars("Rest", dict.fromkeys(f"{ALEF}{BEH}\u0661{SMILE}東", 500)).save(installed / "a.ttf")
    with contextlib.suppress(Invalid):
        assert 0 < typeset(text, aspect=aspect).coverage((200, 200)).max() <= 1


@given(st.text(max_size=20) | st.lists(st.sampled_from(["Nunito", " Bold", *"#/~.\\\0' ", ".ttf"])).map("".join))
def test_any_font_name_is_used_or_refused(name):
    with contextlib.suppress(InputError):
        assert pixels(small(text="a", font=name, frames=1)).any()


def _sound_font(kind):
    if kind == "variable":
        return THIN_BY_DEFAULT.read_bytes()
    if kind == "collection":
        return collection("sound", bars("One", {"a": 100}), bars("Two", {"a": 200})).read_bytes()
    builder = bitmap_emoji("a") if kind == "bitmap" else painted_emoji("a")
    builder.font.flavor = kind if "woff" in kind else None
    return saved(builder, "sound").read_bytes()


@pytest.mark.parametrize("kind", ["variable", "collection", "bitmap", "painted", "woff", "woff2"])
@given(seed=st.integers(0, 2**32))
def test_a_damaged_font_is_drawn_or_refused(kind, seed):
    chance = random.Random(seed)
    data = bytearray(_sound_font(kind))
    for _ in range(chance.choice([1, 4, len(data) // 50])):
        data[chance.randrange(len(data))] = chance.randrange(256)
    file = Path(f"{seed}.ttf")
    file.write_bytes(data[: chance.choice([None, None, None, chance.randrange(len(data))])])
    with contextlib.suppress(UnreadableFont):
        assert np.isfinite(typeset("a aa", file).coverage((60, 20))).all()


@pytest.mark.parametrize("kind", ["variable", "collection", "bitmap", "painted", "woff", "woff2"])
@pytest.mark.parametrize("share", [0.5, 0.8, 0.95])
def test_a_font_that_is_cut_short_is_refused(kind, share):
    data = _sound_font(kind)
    file = Path(f"{kind}-{share}.ttf")
    file.write_bytes(data[: int(len(data) * share)])
    with pytest.raises(UnreadableFont, match=r"cut short|damaged"):
        typeset("a aa", file)
