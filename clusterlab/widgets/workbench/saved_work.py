"""The .clusterlab format: a table's file and every choice about it, as JSON. See docs/data.md."""

import gzip
import io
import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from types import NoneType
from typing import Any  # noqa: TID251 (for a file's entries, not yet checked)

from clusterlab.errors import InputError
from clusterlab.reading.content import MAX_BYTES, SAVED_WORK
from clusterlab.reading.options import LISTS, Options
from clusterlab.report.loaded_file import LoadedFile
from clusterlab.report.naming import Name, checked_name
from clusterlab.trees.cuts import RULES
from clusterlab.widgets.states.base import OWN

SUFFIX = ".clusterlab"
FORMAT = "clusterlab workbench"
VERSION = 2
MAX_SAVED_BYTES = 2 * MAX_BYTES  # base64 makes a workbook a third larger

Section = dict[str, Any]  # as it was read from the file

# The types that each entry may have. Whatever takes a value then checks its meaning.
TEXT = (str, NoneType)
READING = {
    **dict.fromkeys(["encoding", "separator", "decimal", "below_limit", "kind", "depth"], TEXT),
    **dict.fromkeys(["missing_codes", "hidden", "sort"], (bool,)),
    **dict.fromkeys(LISTS, (list,)),
    "sheet": (str, int, NoneType),
    "header": (bool, int, NoneType),
    "transpose": (bool, NoneType),
    "names": (str, bool, NoneType),
    "long": (list, bool, NoneType),
}
TABLE = {
    **dict.fromkeys(["form", "known", "missing"], TEXT),
    **dict.fromkeys(["rare", "sample"], (int, NoneType)),
}
SETTINGS = {
    **dict.fromkeys(["method", "groups_from", "view", "printed_at", "tree_lies"], (str,)),
    **dict.fromkeys(["metric", "transform"], TEXT),
    **dict.fromkeys(["standardize", "arrows"], (bool,)),
    **dict.fromkeys(["neighbours", "k"], (int,)),
    "cut_height": (float, int),
}
ANALYSIS = {
    "settings": (dict,),
    "rule": TEXT,
    "chosen": (list,),
    "tested": (bool,),
    "names": (list,),
}
ANALYSIS_1 = {"settings": (dict,), "rule": TEXT, "chosen": (bool,), "scalings_tested": (int,)}
NAME = {"text": (str,), "members": (list,)}
FILE = {"name": (str,), "gzip_base64": (str,)}


@dataclass(frozen=True)
class SavedWork:
    loaded: LoadedFile
    settings: Mapping[str, object] = field(default_factory=dict)  # none until there is an answer
    rule: str | None = None  # which put the phenon line where it is
    chosen: Sequence[str] = ()  # the settings that the user chose. We chose the rest
    tested: bool = False  # whether the verdict is on screen
    names: tuple[Name, ...] = ()
    version: int = VERSION

    @property
    def choices(self) -> dict[str, dict[str, object]]:
        """All but the file, as plain data. A function is code, so only its absence is recorded."""
        settings = {name: OWN if callable(each) else each for name, each in self.settings.items()}
        names = [
            {"text": text, "members": sorted(members, key=str)} for text, members in self.names
        ]
        analysis = {name: getattr(self, name) for name in ANALYSIS}
        return {
            "reading": asdict(self.loaded.options),
            "table": {name: getattr(self.loaded, name) for name in TABLE},
            "analysis": analysis | {"settings": settings, "names": names},
        }


def is_saved_work(name: str, content: bytes) -> bool:
    return name.lower().endswith(SUFFIX) or bool(SAVED_WORK.match(content))


def encode(work: SavedWork) -> bytes:
    file = {"name": work.loaded.title, "gzip_base64": _packed(work.loaded.content)}
    document = {"format": FORMAT, "version": VERSION, **work.choices, "file": file}
    return json.dumps(document, indent=1, default=lambda number: number.item()).encode()


@lru_cache(maxsize=1)  # the same file is saved again after every choice
def _packed(content: bytes) -> str:
    return b64encode(gzip.compress(content, compresslevel=1, mtime=0)).decode()


def decode(content: bytes, name: str) -> SavedWork:
    try:
        return _work_in(json.loads(content))
    except InputError as error:
        cause = error.problem
    except (ValueError, RecursionError):
        cause = "It is damaged, or it was not saved completely."
    raise InputError(f"Cannot open {name} as saved work. {cause} The file was not changed.")


def _work_in(document: object) -> SavedWork:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError("It was not saved by the workbench.")
    if document.get("version") not in (1, VERSION):
        raise InputError("It needs a later version of clusterlab, so please upgrade.")
    reading = _section(document, "reading", READING)
    for name, value in reading.items():
        if isinstance(value, list):
            allowed = (str, int) if name.endswith("_rows") else (str,)
            if any(type(each) not in allowed for each in value):
                raise _damaged(name)
            reading[name] = tuple(value)
    if document["version"] == 1:
        analysis = _from_version_1(_section(document, "analysis", ANALYSIS_1))
    else:
        analysis = _section(document, "analysis", ANALYSIS)
    analysis["names"] = tuple(map(_name_in, analysis["names"]))
    if analysis["settings"]:
        analysis["settings"] = _section(analysis, "settings", SETTINGS)
    if analysis["rule"] not in (None, *RULES):
        raise _damaged("rule")
    file = _section(document, "file", FILE)
    content = _unpacked(file["gzip_base64"])
    table = _section(document, "table", TABLE)
    return SavedWork(
        LoadedFile(file["name"], content, None, Options(**reading), **table), **analysis
    )


def _from_version_1(old: Section) -> Section:
    """It says only whether the user changed anything, so every setting counts as their choice."""
    set_by_rule = ("k", "cut_height") if old["rule"] else ()
    return {
        "settings": old["settings"],
        "rule": old["rule"],
        "chosen": [name for name in SETTINGS if old["chosen"] and name not in set_by_rule],
        "tested": bool(old["scalings_tested"]),
        "names": [],
        "version": 1,
    }


def _name_in(entry: object) -> Name:
    name = _section({"names": entry}, "names", NAME)
    if any(type(member) not in (int, str) for member in name["members"]):
        raise _damaged("members")
    return Name(checked_name(name["text"]), frozenset(name["members"]))


def _section(parent: Section, name: str, types: Mapping[str, tuple[type, ...]]) -> Section:
    section = parent.get(name)
    if not isinstance(section, dict):
        raise _damaged(name)
    for entry, allowed in types.items():
        if entry not in section or type(section[entry]) not in allowed:
            raise _damaged(entry)
    return {entry: section[entry] for entry in types}


def _unpacked(text: str) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(b64decode(text))).read(MAX_BYTES + 1)
    except (ValueError, OSError, EOFError, zlib.error):
        raise InputError("The table in it is damaged.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"The table in it is over the limit of {MAX_BYTES >> 20} MB.")
    return content


def _damaged(entry: str) -> InputError:
    return InputError(f"Its entry {entry!r} is missing or damaged.")
