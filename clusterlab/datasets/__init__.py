"""Tables to learn on. docs/data.md gives their sources and terms."""

from importlib.resources import files

import pandas as pd

from clusterlab.datasets.made_up import beetles, meadows, noise, pollen_core, simulated
from clusterlab.datasets.mysteries import mystery
from clusterlab.datasets.sales import shops
from clusterlab.errors import InputError

__all__ = [
    "beetles",
    "countries",
    "five_trilobites",
    "meadows",
    "mystery",
    "noise",
    "penguins",
    "pollen_core",
    "shops",
    "simulated",
    "trilobites",
]


def trilobites() -> pd.DataFrame:
    """Three lengths of one specimen from each of 20 trilobite genera (MacLeod). See lesson 05.

    Returns
    -------
    DataFrame
        In mm.

    Examples
    --------
    >>> cl.datasets.trilobites().shape
    (20, 3)
    """
    table = _read("trilobites.csv").set_index("genus")
    table.attrs["units"] = dict.fromkeys(table.columns, "mm")
    return table


def five_trilobites() -> pd.DataFrame:
    """The five genera that MacLeod clusters by hand. See lesson 02.

    Returns
    -------
    DataFrame
        In mm.

    Examples
    --------
    >>> cl.datasets.five_trilobites().shape
    (5, 3)
    """
    return trilobites().loc[["Acaste", "Cheirurus", "Phacops", "Rhenops", "Trimerus"]]


def penguins() -> pd.DataFrame:
    """Palmer penguins (Gorman, Williams and Fraser). See lesson 11.

    Returns
    -------
    DataFrame
        The species, and four measurements.

    Examples
    --------
    >>> cl.datasets.penguins().shape
    (342, 5)
    """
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


def countries(year: int = 2007) -> pd.DataFrame:
    """Life expectancy, population and GDP per person of 142 countries (Gapminder). See lesson 18.

    Parameters
    ----------
    year : int
        Every fifth year from 1952 to 2007.

    Returns
    -------
    DataFrame
        With each country's continent too.

    Examples
    --------
    >>> cl.datasets.countries().shape
    (142, 4)
    """
    headings = {"lifeExp": "life_expectancy", "pop": "population", "gdpPercap": "gdp_per_person"}
    table = _read("countries.csv").rename(columns=headings).set_index("country")
    if year not in table.year.tolist():
        raise InputError(f"There are data for 1952, 1957 and so on to 2007, but not for {year!r}.")
    table = table[table.year == year].drop(columns="year")
    table.attrs["units"] = {"life_expectancy": "years", "gdp_per_person": "dollars"}
    return table


def _read(name: str) -> pd.DataFrame:
    with (files("clusterlab.datasets") / name).open(encoding="utf-8") as file:
        return pd.read_csv(file)
