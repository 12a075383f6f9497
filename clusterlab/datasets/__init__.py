"""Tables to learn on. docs/data.md gives their sources and terms."""

from importlib.resources import files

import pandas as pd

from clusterlab.datasets.made_up import meadows, noise, pollen_core, simulated
from clusterlab.datasets.mysteries import mystery

__all__ = [
    "five_trilobites",
    "meadows",
    "mystery",
    "noise",
    "penguins",
    "pollen_core",
    "simulated",
    "trilobites",
]


def trilobites() -> pd.DataFrame:
    """Three lengths in mm of one specimen from each of 20 trilobite genera (MacLeod)."""
    table = _read("trilobites.csv").set_index("genus")
    table.attrs["units"] = dict.fromkeys(table.columns, "mm")
    return table


def five_trilobites() -> pd.DataFrame:
    """The five genera that MacLeod clusters by hand."""
    return trilobites().loc[["Acaste", "Cheirurus", "Phacops", "Rhenops", "Trimerus"]]


def penguins() -> pd.DataFrame:
    """Four measurements and the species of 342 Palmer penguins (Gorman, Williams and Fraser)."""
    units = {
        "bill_length_mm": "mm",
        "bill_depth_mm": "mm",
        "flipper_length_mm": "mm",
        "body_mass_g": "g",
    }
    table = _read("penguins.csv")[["species", *units]]
    table.index = pd.Index([f"P{row + 1}" for row in table.index], name="penguin")
    table = table.dropna()  # two birds were not measured
    table.attrs["units"] = units
    return table


def _read(name: str) -> pd.DataFrame:
    with (files("clusterlab.datasets") / name).open(encoding="utf-8") as file:
        return pd.read_csv(file)
