"""The mystery game: commit to an answer, and then see the truth."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.feedback import UNANSWERED, Feedback
from clusterlab.datasets.mysteries import Mystery, made
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.evidence import KINDS
from clusterlab.evidence.assess.verdict import Verdict
from clusterlab.plots.layouts.maps import ordination_picture
from clusterlab.results import Account, Finding

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEANINGS = {
    "gradient": "a gradient",
    "none": "that you found no separate clusters",
    "unclear": "that it is unclear",
    "too_few": "that there are too few to tell",
}
JUDGEMENTS = {
    "sound": "Your answer is sound.",
    "lucky": "Your answer was lucky: so few observations could not show that.",
    "unsound": "Your answer is unsound: the evidence does not support it.",
}
OVER = (
    "You have already answered for this table, and only your first answer counts. "
    "It is repeated below. Run game.deal() for the next table."
)
NO_REASON = 'Write what you saw in your own words, as in because="the plot has one dense region".'
MAX_CLAIMED = 20  # clusters


def verdicts_on(table: pd.DataFrame) -> dict[str, Verdict]:
    """What `assess` says of the measurements as they are, and with size removed."""
    transforms = {"the measurements": None, "their shapes": "shape"}
    found = {what: cl.assess(table, transform=each) for what, each in transforms.items()}
    return {what: each for what, each in found.items() if isinstance(each, Verdict)}


def heading_of(verdict: Verdict) -> str:
    """The first line that it prints."""
    return str(verdict).partition("\n")[0]


def revealing_transform(mystery: Mystery) -> str:
    """The one under which a PCA plot shows how the table was made."""
    return "shape" if mystery.plan == "hidden" else "log"


def is_supported(answer: str, k: int | None, verdicts: Collection[Verdict]) -> bool:
    with_clusters = [verdict for verdict in verdicts if verdict.has_groups]
    if not with_clusters:
        return answer in [verdict.kind for verdict in verdicts]
    if answer != "groups" or k is None:
        return False
    # The main clusters are as good an answer as those within them.
    return any(len(verdict.nesting) <= k <= verdict.k for verdict in with_clusters)


def _judgement(is_true: bool, supported: bool, verdicts: Collection[Verdict]) -> str:
    """One of JUDGEMENTS. The truth is never unsound."""
    if supported:
        return "sound"
    if not is_true:
        return "unsound"
    return "lucky" if all(verdict.kind == "too_few" for verdict in verdicts) else "sound"


@dataclass(frozen=True, repr=False)
class Revelation(Finding):
    mystery: Mystery
    story: Account

    @property
    def _account(self) -> Account:
        return self.story

    def plot(self) -> "Figure":
        transform = revealing_transform(self.mystery)
        apart = cl.distances(self.mystery.mended, transform=transform)
        kinds = "cluster " + self.mystery.made_as.astype(str) if self.mystery.k > 1 else None
        if mistyped := self.mystery.mistyped:
            kinds = pd.Series("the rest", apart.names) if kinds is None else kinds
            kinds = kinds.mask(kinds.index == mistyped, f"{mistyped}, after correction")
        # In this order, so that the legend is too.
        places = self.mystery.made_as.mask(apart.names == mistyped, np.inf)
        rows = np.argsort(places.to_numpy(), kind="stable")
        known = None if kinds is None else kinds.rename("Made as")
        picture = ordination_picture(cl.pcoa(apart.take(rows)), None, known)
        panel = replace(picture.panels["map"], title=f"PCA plot, {transform} transform")

        from clusterlab.plots.drawing.figures import figure_of  # which loads matplotlib

        return figure_of(replace(picture, panels={"map": panel}), size=(6, 4))


def reveal(seed: int) -> Revelation:
    """Tell how `cl.datasets.mystery(seed)` was made, with a picture. See lesson 15.

    Parameters
    ----------
    seed : int
        Which table.

    Returns
    -------
    Revelation
        It shows itself.

    Examples
    --------
    >>> from clusterlab.course import reveal
    >>> story = reveal(7)
    """
    mystery = made(seed)
    return Revelation(mystery, Account(mystery.story, [mystery.trap] if mystery.trap else []))


class Game:
    """Mystery tables, one round at a time. Lesson 15 plays it.

    Parameters
    ----------
    seed : int, optional
        With none, every game is a new one.

    Examples
    --------
    >>> game = Game(258)
    >>> table = game.deal()
    >>> truth = game.commit("clusters", 3, because="the plot has three dense regions")
    """

    def __init__(self, seed: int | None = None) -> None:
        self._seed = secrets.randbits(40) if seed is None else seed
        self._dealt: Mystery | None = None
        self._reminder: Revelation | None = None  # of the last round, if its cell is run again
        self.rounds: list[tuple[bool, bool]] = []  # whether each answer was true, and was sound

    def deal(self) -> pd.DataFrame:
        """The same table, until you commit to an answer."""
        self._dealt = made(self._seed + len(self.rounds))
        return self._dealt.table.copy()

    def commit(self, answer: object, k: object = None, because: str = "") -> Revelation | Feedback:
        """Answer "clusters" (and give k), "gradient", "none", "unclear" or "too_few", with a reason.

        An answer that cannot be understood is refused, and costs nothing.
        """
        if answer is ... or k is ...:
            return UNANSWERED
        if not (mystery := self._dealt):
            if self._reminder:
                return self._reminder
            raise InputError("There is no table yet. Run game.deal() first.")
        kind = choose("answer", answer, ("clusters", *KINDS)).replace("clusters", "groups")
        if kind != "groups" and isinstance(k, str):  # no number is needed, so it is the reason
            because = because or k
        number = _number_claimed(k) if kind == "groups" else None
        if not isinstance(because, str) or not because.strip(". …"):
            raise InputError(NO_REASON)

        verdicts = verdicts_on(mystery.mended)
        is_true = kind == mystery.kind and number in (None, mystery.k)
        supported = is_supported(kind, number, verdicts.values())
        judgement = _judgement(is_true, supported, verdicts.values())
        self.rounds.append((is_true, judgement == "sound"))
        self._dealt = None

        said = f"{number} clusters" if number else MEANINGS[kind]
        matched = "is" if is_true else "is not"
        lines = [
            *(f"On {what}, assess said: {heading_of(each)}" for what, each in verdicts.items()),
            f"You said {said}, because: {because}",
            f"That {matched} how the table was made. {JUDGEMENTS[judgement]}",
            repr(self),
        ]
        if mystery.trap:
            lines.insert(0, f"{mystery.trap} That was corrected for the results below.")
        self._reminder = Revelation(mystery, Account(OVER, [mystery.story, *lines]))
        return Revelation(mystery, Account(mystery.story, lines))

    def __repr__(self) -> str:
        true = sum(is_true for is_true, _ in self.rounds)
        sound = sum(is_sound for _, is_sound in self.rounds)
        return f"Score: {sound} of {len(self.rounds)} sound, and {true} true."


def _number_claimed(k: object) -> int:
    if k is None:
        raise InputError(
            'Say how many clusters, as in game.commit("clusters", 3, because="I see three").'
        )
    typed = str(k).strip().removesuffix(".0")
    number = int(typed) if typed.isdecimal() else k
    return whole_number("The number of clusters", number, 2, MAX_CLAIMED)
