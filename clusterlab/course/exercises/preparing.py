"""Warm-ups for lesson 20."""

from typing import Any

import numpy as np
import pandas as pd

import clusterlab as cl
from clusterlab.course.exercise import Exercise
from clusterlab.course.hints import Hint, answered, close
from clusterlab.datasets import MISTYPED_CAR

MEASURED = ["mpg", "displacement", "horsepower", "weight", "acceleration"]
SKEWED = ["displacement", "horsepower"]
ROUNDING = 0.05  # standard deviations. It allows np.log1p in place of np.log


def car_columns(answer: tuple[Any, Any, Any]) -> str:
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


def _names(answer: Any) -> set[str]:
    """One heading or several, if the cars have them all."""
    if isinstance(answer, pd.Series | pd.DataFrame):
        raise Hint("Give the heading of a column, in quotes, and not the values in it.")
    names = set(map(str, np.atleast_1d(list(answer) if isinstance(answer, set) else answer)))
    if unknown := names - set(cl.datasets.cars()):
        raise Hint(f"There is no column {min(unknown)!r}. Give each heading in its own quotes.")
    return names


def mistyped_car(answer: tuple[Any, Any]) -> str:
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


def car_transformer(transformer: Any) -> str:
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
        return any(close(prepared[each], column, ROUNDING) for each in prepared)

    for name, column in cars[MEASURED].fillna(cars[MEASURED].median()).items():
        values = pd.Series(np.log(column)) if name in SKEWED else column
        if not has((values - values.mean()) / values.std(ddof=0)):
            steps = "imputed with its median, " + "replaced by its logarithm, " * (name in SKEWED)
            raise Hint(f"`{name}` must be {steps}and standardized, with no other step.")
    origins = pd.get_dummies(cars.origin, dtype=float)
    if not all(has(origins[each]) for each in origins):
        raise Hint("`origin` must become three columns of 0 and 1, one for each origin.")
    if prepared.shape[1] != len(MEASURED) + origins.shape[1]:
        raise Hint(f"Your table has {prepared.shape[1]} columns. Use each of our six only once.")
    return "It makes eight columns: five measurements and three origins."


CHECKS = {
    each.__name__: Exercise(examine=each) for each in (car_columns, mistyped_car, car_transformer)
}
