"""The four panels from which every picture is made, as plain data.

The browser (widgets/browser/static) and matplotlib (drawing/) both draw from these.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self  # noqa: TID251 (for the fields of a Picture)

from clusterlab.arrays import Floats, Ints

NEUTRAL, INK, FAINT = -1, -2, -3  # colours that belong to no cluster; clusters count up from 0
PIXELS_AN_INCH = 90  # when a picture is printed
UNTITLED = "Known groups"  # whose column has no heading
POINT_FOR_NAME = "Point at an observation for its name."  # a hint that holds on any page

# For clusters. The first six are from Okabe and Ito's set for colour blindness.
_ON_LIGHT_AND_DARK = [
    ("#0072b2", "#3d9be9"),
    ("#e69f00", "#e69f00"),
    ("#009e73", "#1fb88c"),
    ("#cc79a7", "#e08fbc"),
    ("#56b4e9", "#a8dcfa"),
    ("#d55e00", "#e8632b"),
    ("#332288", "#8a6ff0"),
    ("#b8b03a", "#f0e442"),
    ("#882255", "#c2457e"),
    ("#5c4a1e", "#d9c9a8"),
]
LIGHT, DARK = zip(*_ON_LIGHT_AND_DARK, strict=True)


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    whole: bool = False  # ticks at whole numbers only

    @classmethod
    def around(cls, title: str, values: Floats, whole: bool = False) -> "Axis":
        low, high = (float(values.min()), float(values.max())) if values.size else (0, 1)
        margin = 0.08 * (high - low) or 0.1 * abs(high) or 1
        return cls(title, low - margin, high + margin, whole)


@dataclass(frozen=True)
class Colouring:
    """Each observation's cluster number (0 for none) and colour."""

    numbers: Ints
    colours: Ints
    memberships: Floats | None = None  # each observation's share in each cluster, if they blend
    letters: str = ""  # one for each colour, where the picture has letters in place of numbers
    names: Sequence[str] = ()  # for each cluster, if the user has named any

    @property
    def legend(self) -> dict[str, int]:
        """Each named cluster's number and name, with its colour."""
        named = {number: name for number, name in enumerate(self.names, 1) if name}
        return {
            f"{number}: {name}": int(self.colours[self.numbers == number][0])
            for number, name in named.items()
        }


@dataclass(frozen=True)
class Known:
    """Groups that came with the table, such as species. They are shown by shape, not colour."""

    labels: Sequence[str]
    codes: Ints
    coloured: bool = False  # in print: marks with a legend, in colour if no clusters were found
    title: str = UNTITLED  # of its legend

    @property
    def heading(self) -> str:
        """For a strip under a tree, where a bare title could be taken for one of the kinds."""
        return UNTITLED if self.title == UNTITLED else f"{UNTITLED}: {self.title}"


@dataclass(frozen=True)
class Diagram:
    """Taxa against depth, beside a core's tree. Places down the core are in leaves, as in the tree."""

    axis: Axis  # `low` is the first level's depth, and `high` the last's
    taxa: Sequence[str]
    percents: Floats  # a row for each taxon
    limits: Sequence[float]  # the percentage that each taxon's column has room for
    runs: Sequence[tuple[int, int]]  # of levels with no gap in the sampling


@dataclass(frozen=True, kw_only=True)
class Dendrogram:
    title: str
    axis: Axis
    children: Ints
    heights: Floats
    order: Ints  # the observation at each leaf
    x: Floats  # for each node, in leaves from the first
    starts: Ints  # for each node, its first leaf
    sizes: Ints
    colours: Ints  # for each node, the colour that it has as a cluster
    shown: tuple[int, int]  # the range of merges to draw
    joined: int  # how many merges make the clusters
    line: float | None = None  # the height of the phenon line
    cores: Floats | None = None  # for each observation, the height below which it is in no cluster
    flags: Mapping[int, str] = field(default_factory=dict)  # a word beside some merges
    marked: Sequence[int] = ()  # merges with a dot on them
    root: str = "top"  # or "left" or "right", with the first leaf at the top
    anonymous: bool = False
    diagram: Diagram | None = None
    strip: Colouring | None = None  # clusters to show under the leaves, in place of the line's
    leaves: tuple[int, int] | None = None  # in print: the range to draw, if not all
    margin: int = 0  # pixels before the first leaf, to line up with a matrix beneath
    decimals: int = 2

    @property
    def drawn_leaves(self) -> tuple[int, int]:
        return self.leaves or (0, len(self.order))


@dataclass(frozen=True)
class Path:
    points: Floats
    colour: int = NEUTRAL
    dashed: bool = False
    label: str = ""
    label_at: tuple[float, float] | None = None  # it stands above this; by default, near the end
    row: int = -1  # the observation that it is about
    arrow: bool = False  # with a head, and its label beyond that


@dataclass(frozen=True)
class Marker:
    """A centre, or a seed that can be dragged."""

    x: float
    y: float
    colour: int
    number: int | str
    draggable: bool = False


@dataclass(frozen=True, kw_only=True)
class Scatter:
    """Points are observations (`first`), pairs of them (`first` and `second`), or those of a chart."""

    title: str
    x: Axis
    y: Axis
    points: Floats
    first: Ints | None = None
    second: Ints | None = None
    paths: Sequence[Path] = ()
    regions: Sequence[Path] = ()  # outlines that are shaded, and that do not widen the axes
    markers: Sequence[Marker] = ()
    tool: str = ""  # "add" or "move", if the points can be edited
    texts: Sequence[str] = ()  # what each point of a chart says
    choices: Sequence[tuple[str, int | str]] = ()  # the setting that a click on each makes
    ringed: Sequence[int] = ()
    named: bool = False
    equal: bool = False  # one unit is as long across as up
    decimals: int = 2


@dataclass(frozen=True, kw_only=True)
class Matrix:
    """Cells are shaded by value; NaN is blank. Rows and columns stand for sets of observations."""

    title: str
    values: Floats
    rows: Sequence[str]
    columns: Sequence[str]
    row_members: Sequence[Sequence[int]]
    column_members: Sequence[Sequence[int]]
    top: float  # the value that gets the darkest shade
    ringed: Sequence[tuple[int, int]] = ()
    worked: Sequence[tuple[int, int]] = ()  # cells that the arithmetic uses or gives
    shades: Floats | None = None  # for a table of values, which its rows scale differently
    margins: tuple[int, int] | None = None  # pixels at each side, to line up with a tree above
    key: Sequence[tuple[float, str]] = ()  # shades on the colour bar, and what they mean
    sections: Sequence[tuple[int, int, str]] = ()  # in print: runs of columns, and their headings
    # The words for a cell below the diagonal, and for one above. Its value goes in the braces.
    meanings: tuple[str, str] = ("distance {}", "distance {}")
    decimals: int = 2


@dataclass(frozen=True, kw_only=True)
class Bars:
    title: str
    axis: Axis
    labels: Sequence[str]
    values: Floats
    texts: Sequence[str]
    colours: Sequence[int]
    choices: Sequence[tuple[str, int | str]] = ()  # the setting that a click on each bar makes
    rows: Sequence[int] = ()  # the observation that each bar is about

    @classmethod
    def of(
        cls, title: str, axis: Axis, labels: list[str], values: Floats, form: str, dark: str = ""
    ) -> Self:
        """Grey bars, but for any that is labelled `dark`. `form` writes a value, as "{:.0f}%" does."""
        texts = [form.format(value) for value in values]
        colours = [INK if dark and label == dark else NEUTRAL for label in labels]
        return cls(
            title=title, axis=axis, labels=labels, values=values, texts=texts, colours=colours
        )


Panel = Dendrogram | Scatter | Matrix | Bars


@dataclass(frozen=True, kw_only=True)
class Picture:
    """Panels on a grid, about one set of observations."""

    panels: Mapping[str, Panel]
    grid: Sequence[Sequence[str]]  # the panel in each cell; a panel may span cells
    widths: Sequence[float]
    heights: Sequence[int]  # in pixels
    names: Sequence[str] = ()
    grouping: Colouring | None = None
    known: Known | None = None
    stacks: bool = True  # whether a narrow screen may put the panels one under another
    projected: "Picture | None" = None  # a wider grid for these panels, if large type would not fit

    @classmethod
    def row(cls, panels: Mapping[str, Panel], height: int, **rest: Any) -> "Picture":
        """Side by side, and equally wide unless given `widths`."""
        rest.setdefault("widths", [1] * len(panels))
        return cls(panels=panels, grid=[list(panels)], heights=[height], **rest)


def titled(title: object, unit: str) -> str:
    title = title if isinstance(title, str) else f"Column {title}"
    return f"{title} ({unit})" if unit and not title.endswith(f"_{unit}") else title


class Invitation(str):
    """Words that ask for a gesture. They are shown as any other text is.

    A page that lacks the gesture shows `otherwise`.

    `needs` is the gesture's name. Text that is joined to an invitation is plain text again, so an
    invitation must be the whole of a hint, a title or a note.
    """

    needs: str
    otherwise: str

    def __new__(cls, words: str, needs: str = "", *, otherwise: str = POINT_FOR_NAME) -> Self:
        invitation = super().__new__(cls, words)
        invitation.needs, invitation.otherwise = needs, otherwise
        return invitation
