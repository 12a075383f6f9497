"""Words that ask for a gesture, which a recorded page may not have."""

from typing import Self


class Invitation(str):
    """It is shown as any other text is. A page that lacks the gesture shows `otherwise`.

    `needs` is the gesture's name. Text that is joined to an invitation is plain text again, so an
    invitation must be the whole of a hint, a title or a note.
    """

    needs: str
    otherwise: str

    def __new__(cls, words: str, needs: str = "", *, otherwise: str = "") -> Self:
        invitation = super().__new__(cls, words)
        invitation.needs, invitation.otherwise = needs, otherwise
        return invitation
