"""Tables with one row for each count, and spreading them out to one row for each observation."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.prose.words import listing
from clusterlab.reading.cells import as_text, check_cells
from clusterlab.reading.columns import SPECIES, VARIABLES, columns_of, heading_words, is_depth
from clusterlab.reading.kinds import Kind, chosen_kind, core_sentence, judge_kind
from clusterlab.reading.numerals import is_number
from clusterlab.reading.options import Options
from clusterlab.tables.observations import is_text

Form = tuple[str, str, str]  # the columns of observations, of variables and of values
MIN_ROWS = 5
MAX_LABELS = 12  # columns that are tried in pairs
REPEATING = 0.8  # a site or a species is on several rows, so there are fewer than this share
FEW_REPEATS = 0.1  # the share of rows that may give a pair again
MAX_VALUES = 3  # such as a count, a cover and a biomass


class Widened(NamedTuple):
    frame: pd.DataFrame
    kind: Kind
    note: str


def widened(table: pd.DataFrame, options: Options) -> Widened | None:
    """None if the table is not a long one. Its rows' names are one of its columns."""
    if depths := [name for name in table if is_depth(str(name))]:
        table = table.astype(dict.fromkeys(depths, "category"))
    if options.long is None:
        if forms := _forms(table):
            raise _question(forms)
        return None
    form = options.long
    if isinstance(form, bool):
        form = next(iter(_forms(table)), ())
    wide, note = _pivoted(table, form)

    chosen = chosen_kind(options)
    heading = str(wide.index.name)
    levels = pd.to_numeric(wide.index.to_series(), errors="coerce").to_numpy(float)
    is_core = chosen is None and is_depth(heading) and np.isfinite(levels).all()
    # Its headings were values in the file, so they hint at nothing.
    unheaded = columns_of(wide.set_axis(range(wide.shape[1]), axis=1))
    kind = judge_kind(unheaded, {}, "core" if is_core else chosen, None)
    if is_core:
        wide = wide.iloc[levels.argsort()]
        kind = replace(kind, sentence=core_sentence(heading))
    wide.attrs = {"units": {}, "aside": [], "kind": kind.name, "counts": kind.abundances}
    return Widened(wide, kind, note)


def _forms(table: pd.DataFrame) -> list[Form]:
    """One for each column of values, if two labels between them name each row."""
    values = table.select_dtypes("number").columns
    if not 0 < len(values) <= MAX_VALUES or len(table) < MIN_ROWS:
        return []
    labels = table.select_dtypes(exclude="number").iloc[:, :MAX_LABELS]
    kinds = labels.nunique()
    repeating = kinds.index[(kinds > 1) & (kinds <= REPEATING * len(table))]
    repeats = {pair: labels.duplicated(list(pair)).mean() for pair in combinations(repeating, 2)}

    def names_variables(heading: str) -> bool:
        return bool(heading_words(heading) & VARIABLES)

    def merit(pair: tuple[str, str]) -> tuple[bool, float, int]:
        """Sites and species are finer than regions and families."""
        return any(map(names_variables, pair)), -repeats[pair], int(kinds[pair[0]] * kinds[pair[1]])

    pairs = [pair for pair, share in repeats.items() if share <= FEW_REPEATS]
    if not pairs:
        return []
    observations, variables = sorted(max(pairs, key=merit), key=names_variables)
    # Two measurements in a crossed experiment look the same, so then a heading must say so.
    if len(values) > 1 and not names_variables(variables):
        return []
    return [(observations, variables, value) for value in values]


def _question(forms: list[Form]) -> Ambiguity:
    observation, variable, value = forms[0]
    which = {form: f", by {form[2]}" if len(forms) > 1 else "" for form in forms}
    return Ambiguity(
        f"Does each row give one {value!r}, for one {variable!r} at one {observation!r}?",
        *(
            Remedy(f"One observation for each {observation}{by}", "long", form)
            for form, by in which.items()
        ),
        Remedy(f"One for each {variable}", "long", (variable, observation, value)),
        Remedy("One for each row", "long", False),
    )


def _pivoted(table: pd.DataFrame, columns: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """The wide table, and a sentence on it."""
    are_three = isinstance(columns, Collection) and len(columns) == 3
    if isinstance(columns, str) or not are_three or not set(columns) <= set(table):
        raise InputError(
            f"A long table needs three of these headings: {listing(table.columns, 20)}."
        )
    observations, variables, values = columns
    if is_text(table[values]) or table[[observations, variables]].isna().any().any():
        raise InputError(
            f"Every row needs a {observations!r} and a {variables!r}, and {values!r} must hold numbers."
        )
    keys = [table[name].map(as_text).astype(str) for name in (observations, variables)]
    check_cells(keys[0].nunique() * keys[1].nunique())
    pairs = table[values].groupby(keys)
    sums, sizes = pairs.sum(min_count=1), pairs.size()
    # A species that is not listed was not found. A measurement that is not listed is unknown.
    whole = not (sums % 1).any() and not all(map(is_number, keys[1].unique()))
    counts = sums.min() >= 0 and (whole or bool(heading_words(variables) & SPECIES))
    wide = sums.unstack(fill_value=0) if counts else sums.unstack()
    wide = wide.loc[keys[0].unique(), keys[1].unique()].rename_axis(columns=None)
    note = f"Spread out to a row for each {observations!r} and a column for each {variables!r}"
    if len(sums) < len(table):
        if not counts:
            raise InputError(
                f"{' and '.join(sums.index[sizes > 1][0])} have more than one {values!r}. Keep one row for them."
            )
        note += ", with repeats added up"
    return wide, f"{note}. Pairs that are not listed are {'0' if counts else 'missing'}."
