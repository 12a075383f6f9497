"""The mystery game: commit to an answer, and then see the truth."""

import secrets
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.feedback import UNANSWERED, Feedback
from clusterlab.datasets.mysteries import Mystery, made
from clusterlab.errors import InputError, choose, whole_number
from clusterlab.evidence import KINDS
from clusterlab.prose.account import Account, Finding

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


def evidence(mystery: Mystery) -> dict[str, Any]:
    """What `assess` says of the table with any trap taken out, as they are and with size removed."""
    return {
        "the measurements": cl.assess(mystery.mended),
        "their shapes": cl.assess(mystery.mended, transform="shape"),
    }


def is_supported(answer: str, k: int | None, verdicts: list[Any]) -> bool:
    if grouped := [verdict for verdict in verdicts if verdict.has_groups]:
        # The main clusters are as good an answer as those within them.
        return answer == "groups" and any(
            len(each.nesting) <= (k or 0) <= each.k for each in grouped
        )
    return answer in [verdict.kind for verdict in verdicts]


def judged(mystery: Mystery, answer: str, k: int | None, verdicts: list[Any]) -> tuple[bool, str]:
    """Whether the answer is true; and "sound", "lucky" or "unsound". The truth is never unsound."""
    true = answer == mystery.kind and (answer != "groups" or k == mystery.k)
    if is_supported(answer, k, verdicts):
        return true, "sound"
    too_few = all(verdict.kind == "too_few" for verdict in verdicts)
    return true, "unsound" if not true else "lucky" if too_few else "sound"


@dataclass(frozen=True, repr=False)
class Revelation(Finding):
    mystery: Mystery
    _account: Account

    def plot(self) -> "Figure":
        transform = "shape" if self.mystery.plan == "hidden" else "log"
        apart = cl.distances(self.mystery.mended, transform=transform)
        kinds = "cluster " + self.mystery.made_as.astype(str) if self.mystery.k > 1 else None
        if mistyped := self.mystery.mistyped:
            kinds = pd.Series("the rest", apart.names) if kinds is None else kinds
            kinds = kinds.mask(kinds.index == mistyped, f"{mistyped}, after correction")
        # In this order, so that the legend is too.
        rows = np.argsort(
            self.mystery.made_as.mask(apart.names == mistyped, np.inf).to_numpy(), kind="stable"
        )
        ordination = replace(cl.pcoa(apart.take(rows)), _of=f", {transform} transform")
        return ordination.plot(
            known=None if kinds is None else kinds.rename("Made as"), size=(6, 4)
        )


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
        self._revealed: Revelation | None = None
        self.rounds: list[tuple[bool, bool]] = []  # whether each answer was true, and was sound

    def deal(self) -> pd.DataFrame:
        """The same table, until you commit to an answer."""
        self._dealt = made(self._seed + len(self.rounds))
        return self._dealt.table.copy()

    def commit(self, answer: Any, k: Any = None, because: str = "") -> Revelation | Feedback:
        """Answer "clusters" (and give k), "gradient", "none", "unclear" or "too_few", with a reason.

        An answer that cannot be understood is refused, and costs nothing.
        """
        if answer is ... or k is ...:
            return UNANSWERED
        if not (mystery := self._dealt):
            if self._revealed:  # the cell was run again
                told = self._revealed._account
                return replace(self._revealed, _account=Account(OVER, [told.heading, *told.lines]))
            raise InputError("There is no table yet. Run game.deal() first.")
        answer = choose("answer", answer, ("clusters", *KINDS)).replace("clusters", "groups")
        if answer != "groups" and isinstance(k, str):  # no number is needed, so it is the reason
            because = because or k
        k = _number_claimed(k) if answer == "groups" else None
        if not isinstance(because, str) or not because.strip(". …"):
            raise InputError(NO_REASON)

        verdicts = evidence(mystery)
        true, judgement = judged(mystery, answer, k, list(verdicts.values()))
        self.rounds.append((true, judgement == "sound"))
        self._dealt = None
        lines = (
            [f"{mystery.trap} That was corrected for the results below."] if mystery.trap else []
        )
        for what, verdict in verdicts.items():
            lines.append(f"On {what}, assess said: {verdict._account.heading}")
        said = f"{k} clusters" if answer == "groups" else MEANINGS[answer]
        matched = "is" if true else "is not"
        lines.append(f"You said {said}, because: {because}")
        lines += [f"That {matched} how the table was made. {JUDGEMENTS[judgement]}", repr(self)]
        self._revealed = Revelation(mystery, Account(mystery.story, lines))
        return self._revealed

    def __repr__(self) -> str:
        true, sound = (sum(each[i] for each in self.rounds) for i in (0, 1))
        return f"Score: {sound} of {len(self.rounds)} sound, and {true} true."


def _number_claimed(k: Any) -> int:
    if k is None:
        raise InputError(
            'Say how many clusters, as in game.commit("clusters", 3, because="I see three").'
        )
    typed = str(k).strip().removesuffix(".0")
    return whole_number(
        "The number of clusters", int(typed) if typed.isdecimal() else k, 2, MAX_CLAIMED
    )
