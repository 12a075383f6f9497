"""Finding fonts for names in other scripts."""

from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.text import Text

DEFAULT = "DejaVu Sans"


@cache
def family_with(character: str) -> str | None:
    fonts = font_manager.fontManager.ttflist
    for font in sorted(fonts, key=lambda f: (f.name != DEFAULT, f.weight != 400, f.name)):
        stand_in = "Last Resort" in font.name  # it has a box for every character
        if not stand_in and font_manager.get_font(font.fname).get_char_index(ord(character)):
            return font.name
    return None


def unusual(text: Text) -> list[str]:
    return [each for each in text.get_text() if not each.isascii() and each.isprintable()]


def keep_text_literal(drawing: Artist) -> None:
    """A name with dollar signs in it is not a formula, and one in another script needs its font."""
    for text in drawing.findobj(Text):
        text.set_parse_math(False)
        if families := {family for c in unusual(text) if (family := family_with(c))} - {DEFAULT}:
            text.set_fontfamily([DEFAULT, *sorted(families), "sans-serif"])


def undrawable(drawing: Artist) -> str | None:
    """The first text that no installed font can draw."""
    lacking = (text for text in drawing.findobj(Text) if not all(map(family_with, unusual(text))))
    return next((text.get_text() for text in lacking), None)
