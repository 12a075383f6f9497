"""The mystery game: commit to an answer, and then see the truth."""

import secrets
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

import clusterlab as cl
from clusterlab.datasets.mysteries import Mystery, made
from clusterlab.errors import InputError, choose
from clusterlab.evidence import KINDS
from clusterlab.prose.account import Account, Finding

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEANINGS = {
    "gradient": "a gradient",
    "none": "that you found no separate groups",
    "unclear": "that it is unclear",
    "too_few": "that there are too few to tell",
}


def evidence(mystery: Mystery) -> dict[str, Any]:
    """What `assess` says of the true measurements, as they are and with size removed."""
    table = mystery.table[mystery.measured]
    return {
        "the measurements": cl.assess(table),
        "their shapes": cl.assess(table, transform="shape"),
    }


def is_sound(answer: str, k: int | None, verdicts: list[Any]) -> bool:
    """Whether the evidence supports an answer. A lucky guess is not sound."""
    if grouped := [verdict for verdict in verdicts if verdict.has_groups]:
        # The main groups are as good an answer as those within them.
        return answer == "groups" and any(
            len(each.nesting) <= (k or 0) <= each.k for each in grouped
        )
    return answer in [verdict.kind for verdict in verdicts]


@dataclass(frozen=True, repr=False)
class Revelation(Finding):
    mystery: Mystery
    account: Account

    def plot(self) -> "Figure":
        transform = "shape" if self.mystery.plan == "hidden" else "log"
        apart = cl.distances(self.mystery.table[self.mystery.measured], transform=transform)
        kinds = "made as group " + self.mystery.made_as.astype(str) if self.mystery.k > 1 else None
        return replace(cl.pcoa(apart), of=f", {transform} transform").plot(
            known=kinds, size=(6, 3.4)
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
    """With no seed, every game is a new one."""

    def __init__(self, seed: int | None = None) -> None:
        self._seed = secrets.randbits(40) if seed is None else seed
        self._dealt: Mystery | None = None
        self.rounds: list[tuple[bool, bool]] = []  # whether each answer was true, and was sound

    def deal(self) -> pd.DataFrame:
        """The same table, until you commit to an answer."""
        self._dealt = made(self._seed + len(self.rounds))
        return self._dealt.table.copy()

    def commit(
        self, answer: Any, k: int | None = None, *, because: str = ""
    ) -> Revelation | Account:
        """answer: "groups" (give k too), "gradient", "none", "unclear" or "too_few"."""
        if answer is ...:
            return Account("Not answered yet.", ["Replace each ... and run the cell again."])
        if not (mystery := self._dealt):
            raise InputError("This table has been answered. Run game.deal() for the next.")
        if (answer := choose("answer", answer, KINDS)) == "groups" and k is None:
            raise InputError('Say how many groups, as in game.commit("groups", 3, because="...").')
        if not isinstance(because, str) or not because.strip(". "):
            raise InputError('Give your reason, as because="...".')
        verdicts = evidence(mystery)
        true = answer == mystery.kind and (answer != "groups" or k == mystery.k)
        sound = is_sound(answer, k, list(verdicts.values()))
        self.rounds.append((true, sound))
        self._dealt = None
        lines = [mystery.trap] if mystery.trap else []
        for what, verdict in verdicts.items():
            lines.append(f"On {what}, assess said: {verdict.account.heading}")
        said = f"{k} groups" if answer == "groups" else MEANINGS[answer]
        matched = "That is how it was made" if true else "That is not how it was made"
        support = "supports" if sound else "does not support"
        lines.append(f"You said {said}, because: {because}")
        lines += [f"{matched}. The evidence {support} it.", repr(self)]
        return Revelation(mystery, Account(mystery.story, lines))

    def __repr__(self) -> str:
        true, sound = (sum(each[i] for each in self.rounds) for i in (0, 1))
        return f"Score: {sound} of {len(self.rounds)} sound, and {true} true."
