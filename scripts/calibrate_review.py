"""How often `review` finds a mistake that was made on purpose, and how often it objects to none.

python -m scripts.calibrate_review FOLDER [SEED], where FOLDER holds CSV files of real tables.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, KMeans

import clusterlab as cl

ROWS, MIN_VARIABLES = range(50, 5001), 3
MAX_USED = 300  # rows of each table
SKEWED = 2  # a skewness at which a careful analyst would take logarithms
WILD = 5  # standard deviations from the mean, beyond which they would leave a row out
FOUND_BY = {
    "unscaled": "One variable decides",
    "identifier": "identifier",
    "random code": "code for a category",
    "real code": "code for a category|only repeat the values",
    "outliers": "has only",
    "order": "do not fit",
}


def scaled(table: pd.DataFrame) -> pd.DataFrame:
    return (table - table.mean()) / table.std()


def prepared(table: pd.DataFrame) -> pd.DataFrame:
    """The numbers with over 12 different values, without skew, wild values or an identifier."""
    numbers = table.select_dtypes("number").dropna().astype(float)
    numbers = numbers.loc[:, numbers.columns.str.lower() != "id"]
    numbers = numbers.loc[:, (numbers.nunique() > 12) & (numbers.diff().nunique() > 2)]
    skewed = numbers.columns[(numbers.skew() > SKEWED) & (numbers.min() >= 0)]
    numbers[skewed] = np.log1p(numbers[skewed])
    return numbers[(scaled(numbers).abs() < WILD).all(axis=1)]


def versions(
    table: pd.DataFrame, numbers: pd.DataFrame, random: np.random.Generator
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each as it is clustered. An added column has a heading that gives nothing away."""
    n, column = len(numbers), numbers.columns[int(random.integers(numbers.shape[1]))]
    yield "none", scaled(numbers)
    yield "order", scaled(numbers)
    yield "unscaled", scaled(numbers).assign(**{column: 10 * scaled(numbers)[column]})
    yield "identifier", scaled(numbers.assign(v=1000 + random.choice(n + n // 10, n, False)))
    yield "random code", scaled(numbers.assign(v=random.integers(random.integers(3, 9), size=n)))
    text = table.loc[numbers.index].select_dtypes(exclude="number")
    for name in [name for name in text if 3 <= text[name].nunique() <= 12][:1]:
        one_hot = pd.get_dummies(text[name], dtype=float).add_prefix("v ")
        yield "none", scaled(numbers).join(one_hot)
        yield "real code", scaled(numbers.assign(v=pd.factorize(text[name], sort=True)[0]))
    mistyped = numbers.copy()
    mistyped.loc[random.choice(numbers.index, random.integers(1, 4), False), column] = (
        100 * numbers[column].abs().max()
    )
    yield "outliers", scaled(mistyped)


def outcomes(table: pd.DataFrame, random: np.random.Generator) -> Iterator[tuple[str, bool]]:
    numbers = prepared(table)
    if len(numbers) not in ROWS or numbers.shape[1] < MIN_VARIABLES:
        return
    numbers = numbers.sample(min(len(numbers), MAX_USED), random_state=random)
    k = int(random.integers(2, 7))
    model = [KMeans(k, n_init=10, random_state=0), AgglomerativeClustering(k)][random.integers(2)]
    for mistake, version in versions(table, numbers, random):
        labels = model.fit_predict(version)
        if mistake == "outliers" and np.bincount(labels).min() > 3:
            continue  # they got no cluster of their own, so that mistake was not made
        labels = random.permutation(labels) if mistake == "order" else labels
        problems = pd.Series(cl.review(version, labels).problems, dtype=str)
        yield mistake, bool(problems.str.contains(FOUND_BY.get(mistake, "")).any())


def main(folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    rows = [
        (file.stem, *outcome)
        for file in sorted(folder.glob("*.csv"))
        for outcome in outcomes(pd.read_csv(file), random)
    ]
    found = pd.DataFrame(rows, columns=["table", "mistake", "reported"])
    print(found.groupby("mistake").reported.agg(["size", "mean"]).round(3))
    print(f"All mistakes: {found.reported[found.mistake != 'none'].mean():.1%} found.")
    print("Sound, but reported:", *found.table[(found.mistake == "none") & found.reported])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 0)
