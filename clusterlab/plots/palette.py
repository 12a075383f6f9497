"""Colours for clusters. The first six are from Okabe and Ito's set for colour blindness."""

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
