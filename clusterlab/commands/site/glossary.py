"""Links from the terms in a lesson to their rows in the glossary."""

import re
from dataclasses import dataclass
from functools import partial
from html import escape, unescape

ROW = re.compile(r"<tr>\s*<td>([^<]+)</td>\s*<td>(.*?)</td>")
TAG = re.compile(r"(<[^>]*>)")
# Text inside these is not the author's running prose, or cannot hold a link.
NOT_PROSE = re.compile(r"<(/?)(?:a|code|pre|math|h[1-6]|summary|table|div|header|noscript)\b")
# These also have everyday meanings, so they are terms only where a lesson puts them in bold.
EVERYDAY = {
    *("average", "complete", "single", "weighted", "divisive", "ward", "height", "tie"),
    *("shape", "transform", "noise", "profile", "component", "segment", "loading"),
    *("observation", "variable", "feature", "distance", "metric", "r"),
}


@dataclass(frozen=True)
class Entry:
    anchor: str
    meaning: str


def anchor_of(words: str) -> str:
    return re.sub(r"\W+", "-", unescape(words).lower()).strip("-")


def with_anchors(glossary: str) -> str:
    return ROW.sub(
        lambda row: row[0].replace("<tr>", f'<tr id="term-{anchor_of(row[1])}">'), glossary
    )


def entries_in(glossary: str) -> dict[str, Entry]:
    """By each of their names, in lower case. A name that two rows share belongs to the later."""
    return {
        name.lower(): Entry(f"term-{anchor_of(names)}", unescape(TAG.sub("", meaning)))
        for names, meaning in ROW.findall(glossary)
        for name in names.split(", ")
    }


def with_links(body: str, entries: dict[str, Entry]) -> str:
    """Each term is a link where it is first used."""
    longest_first = sorted(entries, key=len, reverse=True)
    names = "|".join(map(re.escape, longest_first))
    terms = re.compile(rf"(?<![\w-])({names})s?(?![\w-])", re.IGNORECASE)
    linked: set[Entry] = set()

    def link(tag_before: str, found: re.Match[str]) -> str:
        name = found[1].lower()
        entry = entries[name]
        is_bold = tag_before == "<strong>" and found[0] == found.string
        if entry in linked or (name in EVERYDAY and not is_bold):
            return found[0]
        linked.add(entry)
        address = f"glossary.html#{entry.anchor}"
        return f'<a class="term" href="{address}" title="{escape(entry.meaning)}">{found[0]}</a>'

    parts, depth = TAG.split(body), 0
    for place, part in enumerate(parts):
        if tag := NOT_PROSE.match(part):
            is_closing = tag[1] == "/"
            depth += -1 if is_closing else 1
        elif not depth and not part.startswith("<"):
            parts[place] = terms.sub(partial(link, parts[place - 1]), part)
    return "".join(parts)
