"""One sentence on how far a report's clusters depend on the choices that were made."""

from contextlib import suppress

import numpy as np
import pandas as pd

from clusterlab.errors import InputError
from clusterlab.evidence.agreement import adjusted_rand
from clusterlab.evidence.multiverse import FACTORS, MAX_COMPARED_ROWS, Choice, Consensus, defensible
from clusterlab.prose.words import count
from clusterlab.report.analysis import Analysis
from clusterlab.report.answer import NEARLY

MAX_GROUPS = 10


def dependence_sentence(analysis: Analysis) -> str:
    """Nothing, if there are too many observations or clusters, or nothing else to choose."""
    ours, k = analysis.grouping.numbers, analysis.grouping.k
    if analysis.has_verdicts_stability:
        return ""
    if len(ours) > MAX_COMPARED_ROWS or not 1 < k <= min(MAX_GROUPS, len(ours) - 1):
        return ""
    counts, in_order = analysis.counts is not None, analysis.grouping.procedure.keeps_order
    found, others = {}, []
    for choice in defensible(analysis.table, counts, in_order):
        with suppress(InputError):
            found[choice.names] = choice.run(k, exactly=False).numbers
            if not _is_our_own(choice, analysis):
                others.append(found[choice.names])
    if len(found) < 2:
        return ""

    alike = sum(adjusted_rand(ours[ours > 0], each[ours > 0]) >= NEARLY for each in others)
    choices = pd.DataFrame(list(found), columns=FACTORS)
    effects = Consensus(choices, np.array(list(found.values())), analysis.tree.names, k).effects
    sentences = [
        f"We tried {count(len(others), 'other reasonable method')} with {k} {analysis.noun}s.",
        _outcome(alike, analysis.noun),
    ]
    if effects.any():
        sentences.append(f"The choice of {effects.index[0]} matters most.")
    return " ".join(sentences)


def _outcome(alike: int, noun: str) -> str:
    if not alike:
        return f"None gave similar {noun}s, so this result depends strongly on the method."
    return f"{alike} of them gave the same or similar {noun}s."


def _is_our_own(choice: Choice, analysis: Analysis) -> bool:
    method = analysis.answer.partition or analysis.tree.method
    return choice.method == method and choice.distances.recipe == analysis.tree.distances.recipe
