"""Warm-ups on reading and preparing a real table, for lessons 10, 11, 15 and 20."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.exercise import (
    SHOULD_BE,
    Exercise,
    Hint,
    answered,
    close,
    examined_by,
    expect,
)
from clusterlab.datasets import MISTYPED_CAR

if TYPE_CHECKING:
    from sklearn.compose import ColumnTransformer

MEASURED = ["mpg", "displacement", "horsepower", "weight", "acceleration"]
SKEWED = ["displacement", "horsepower"]
SAME_COLUMN = 0.05  # standard deviations. It allows np.log1p in place of np.log


def rescue(answer: object) -> str:
    if not isinstance(answer, pd.DataFrame):
        raise Hint("Give the table that cl.read_table returns.")
    if "mass" not in answer:
        raise Hint(
            "The table has no column called mass. Were its columns separated at the semicolons?"
        )
    if not pd.api.types.is_numeric_dtype(answer["mass"]):
        raise Hint("The masses were read as text. Say which character is the decimal mark.")
    masses = np.array([1.25, 1.375, 3.125])
    heavy = "That makes each nut weigh over a thousand grams. Here the comma is the decimal mark."
    otherwise = "Expected masses of 1.25, 1.375 and 3.125, but got {got}."
    expect(answer["mass"], masses, otherwise, [(1000 * masses, heavy)])
    return "The file does not show what the comma means, so read_table had to ask you."


def spring_trap(answer: object) -> str:
    if isinstance(answer, pd.Series | str):
        raise Hint("That is one column. Give the table of all the columns that you keep.")
    if not isinstance(answer, pd.DataFrame):
        raise Hint("Give the table without that column: trapped.drop(columns=...).")
    if "lot" in answer:
        raise Hint("It still has a column with no unit, whose numbers are only identifiers.")
    if answer.shape[1] != 5 or not all(str(name).endswith("_mm") for name in answer):
        raise Hint("Keep the five columns of `trapped` that are in millimetres, and nothing else.")
    return "Its catalogue numbers are in two ranges, which would have looked like two clusters."


def car_columns(answer: tuple[object, object, object]) -> str:
    identifier, category, incomplete = map(_names, answer)
    if "car_id" not in identifier or not identifier <= {"car_id", "name"}:
        raise Hint("Which column has a different value in every one of the 406 rows?")
    if category & {"cylinders", "year"}:
        raise Hint(
            "Cylinders and years have few values, but they are real numbers: 8 cylinders are twice "
            "as many as 4. Look for a column whose values have no order."
        )
    if category != {"origin"}:
        raise Hint("The category is a column of text with only a few different values.")
    if incomplete != {"mpg", "horsepower"}:
        raise Hint("List every column whose count under `missing` is above 0, and no other.")
    return "`name` is almost an identifier too, with 311 different values. We leave out both."


def _names(answer: object) -> set[str]:
    """One heading or several, if the cars have them all."""
    if isinstance(answer, pd.Series | pd.DataFrame):
        raise Hint("Give the heading of a column, in quotes, and not the values in it.")
    headings = np.array(list(answer) if isinstance(answer, set) else answer, ndmin=1)
    names = set(map(str, headings))
    if unknown := names - set(cl.datasets.cars()):
        raise Hint(f"There is no column {min(unknown)!r}. Give each heading in its own quotes.")
    return names


def mistyped_car(answer: tuple[object, object]) -> str:
    row, value = (np.asarray(each).squeeze() for each in answer)  # a list of one is accepted
    car = cl.datasets.cars().loc[MISTYPED_CAR]
    if close(row, car.car_id):
        raise Hint("That is the car's `car_id`. Give its label in the index, at the far left.")
    if close(row, car.acceleration):
        raise Hint("That is the largest value. `.idxmax()` gives the row that holds it.")
    if not close(row, MISTYPED_CAR):
        raise Hint(
            "Give the index label of one row. First find the column whose maximum is furthest "
            "above its median, as a ratio."
        )
    if not close(value, car.acceleration / 10):
        raise Hint(
            f"The row is right, and its value is {car.acceleration:g}. Keep these digits, and move "
            "the decimal point until the value is like those of the other cars."
        )
    return f"The {car['name'].title()} needed {car.acceleration / 10:g} seconds."


def car_transformer(transformer: "ColumnTransformer") -> str:
    if not hasattr(transformer, "transformers"):
        raise Hint("Give the ColumnTransformer itself, and not the table that it makes.")
    for _, step, columns in transformer.transformers:
        answered([step, columns])
        if isinstance(step, type):
            raise Hint(f"{step.__name__} needs brackets after its name.")
        if isinstance(columns, str):
            raise Hint(f"Give the columns as a list, even if there is only one: [{columns!r}].")
    cars = cl.datasets.cars()
    cars.loc[cars.index == MISTYPED_CAR, "acceleration"] /= 10
    prepared = pd.DataFrame(transformer.fit_transform(cars))
    if not all(map(pd.api.types.is_numeric_dtype, prepared.infer_objects().dtypes)):
        raise Hint("Only `origin` needs an encoder. `name` stays out, and so does any other text.")
    if prepared.isna().any(axis=None):
        raise Hint("Your table still has missing values. Each measurement needs an imputer.")

    def has(column: pd.Series) -> bool:
        return any(close(prepared[each], column, SAME_COLUMN) for each in prepared)

    for name, column in cars[MEASURED].fillna(cars[MEASURED].median()).items():
        values = pd.Series(np.log(column)) if name in SKEWED else column
        if not has((values - values.mean()) / values.std(ddof=0)):
            logarithm = "replaced by its logarithm, " if name in SKEWED else ""
            raise Hint(
                f"`{name}` must be imputed with its median, {logarithm}and standardized, with no other step."
            )
    origins = pd.get_dummies(cars.origin, dtype=float)
    if not all(has(origins[each]) for each in origins):
        raise Hint("`origin` must become three columns of 0 and 1, one for each origin.")
    if prepared.shape[1] != len(MEASURED) + origins.shape[1]:
        raise Hint(f"Your table has {prepared.shape[1]} columns. Use each of our six only once.")
    return "It makes eight columns: five measurements and three origins."


# fmt: off
CHECKS = {
    **examined_by(rescue, spring_trap, car_columns, mistyped_car, car_transformer),
    "bray_curtis": Exercise(
        lambda a, b: sum(abs(a - b)) / sum(a + b),
        [(lambda a, b: sum(a - b) / sum(a + b), "Differences of opposite sign cancel. Use np.abs before summing."),
         (lambda a, b: sum(abs(a - b)), "That is the Manhattan distance. Divide by the total of both samples."),
         (lambda a, b: sum(abs(a - b) / (a + b)),
          "That divides species by species. Make the two sums first, then divide."),
         (lambda a, b: abs(sum(a - b)) / sum(a + b), "Differences cancel. Take np.abs first, and then sum."),
         (lambda a, b: abs(a - b) / sum(a + b), "That is one number for each species. Add them up."),
         (lambda a, b: 1 - sum(abs(a - b)) / sum(a + b), "That is the similarity. Subtract it from 1.")],
        inputs=[(np.array([6, 0, 6]), np.array([2, 2, 4])), (np.array([1, 9]), np.array([4, 1])),
                (np.array([0, 3, 2]), np.array([7, 1, 2]))],
        otherwise=SHOULD_BE + "Compare your brackets with the formula.",
        praise="A species that both samples lack adds nothing to either sum.",
    ),
}
