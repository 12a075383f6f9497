"""Tables to learn on. docs/data.md gives their sources and terms."""

from importlib.resources import files

import pandas as pd

from clusterlab.datasets.made_up import beetles, meadows, noise, pollen_core, simulated
from clusterlab.datasets.mysteries import mystery
from clusterlab.datasets.retail import customers, shops
from clusterlab.errors import InputError, generator

__all__ = [
    "beetles",
    "cars",
    "countries",
    "customers",
    "five_trilobites",
    "meadows",
    "messy_penguins",
    "mystery",
    "noise",
    "penguins",
    "pollen_core",
    "shops",
    "simulated",
    "trilobites",
]

MISTYPED_CAR = 149  # the row whose decimal point lesson 20 asks the learner to find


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


def cars() -> pd.DataFrame:
    """406 cars of 1970 to 1982 (Auto MPG), with one value mistyped on purpose. See lesson 20.

    Returns
    -------
    DataFrame
        We added `car_id` and the mistake. The missing values are those of the source.

    Examples
    --------
    >>> cl.datasets.cars().shape
    (406, 10)
    """
    table = _read("cars.csv")
    table.loc[table.index == MISTYPED_CAR, "acceleration"] *= 10
    return table


def messy_penguins() -> pd.DataFrame:
    """The Palmer penguins, with faults that we added for the challenge of lesson 20.

    Returns
    -------
    DataFrame
        Four measurements, and a made-up ring number and observer. It has no species.

    Examples
    --------
    >>> cl.datasets.messy_penguins().shape
    (342, 6)
    """
    table = penguins().drop(columns="species")
    table.attrs.clear()
    random = generator(0)
    rows = table.index[random.permutation(len(table))]
    table.insert(0, "ring", 5001 + random.permutation(len(table)))
    table.insert(1, "observer", random.integers(1, 5, len(table)))
    table.loc[rows[:1], "bill_length_mm"] /= 10
    table.loc[rows[1:7], "bill_depth_mm"] = float("nan")
    table.loc[rows[7:16], "flipper_length_mm"] = 0  # for "not measured"
    table.loc[rows[16:36], "body_mass_g"] /= 1000  # in kilograms
    return table.round(3)


def _read(name: str) -> pd.DataFrame:
    with (files("clusterlab.datasets") / name).open(encoding="utf-8") as file:
        return pd.read_csv(file)
