"""Many analyses of one table, in one picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clusterlab.evidence.multiverse import Consensus
from clusterlab.plots.panels import FAINT, INK, Axis, Bars, Invitation, Matrix

MAX_SIDE = 80  # rows of the matrix. Beyond that, neighbours in its order share one
MAX_WANDERERS = 6
TOGETHER = "together in {}% of the analyses"


def together_matrix(consensus: Consensus, names: Sequence[str]) -> Matrix:
    order = consensus.tree.order
    runs = np.array_split(order, min(len(order), MAX_SIDE))
    shares = np.array([np.isin(np.arange(len(order)), run) / len(run) for run in runs])
    labels = [
        f"{names[run[0]]} + {len(run) - 1}" if len(run) > 1 else names[run[0]] for run in runs
    ]
    members = [run.tolist() for run in runs]
    return Matrix(
        title="How often each pair is in the same cluster",
        values=100 * shares @ consensus.together @ shares.T,
        rows=labels,
        columns=labels,
        row_members=members,
        column_members=members,
        top=100,
        key=[(0, "never"), (100, "always")],
        meanings=(TOGETHER, TOGETHER),
        decimals=0,
    )


def wanderer_bars(consensus: Consensus, names: Sequence[str]) -> Bars:
    ranked = np.argsort(-consensus.wandering, kind="stable")[:MAX_WANDERERS]
    rows = ranked[consensus.wandering[ranked] > 0].tolist()
    title = "Observations that change cluster" if rows else "No observation changes cluster"
    axis, percents = Axis("Share of the analyses (%)", 0, 100), 100 * consensus.wandering[rows]
    bars = Bars.of(title, axis, [names[row] for row in rows], percents, "{:.0f}%")
    return replace(bars, rows=rows)


def effect_bars(consensus: Consensus) -> Bars:
    factors, effects = list(consensus.effects.index), consensus.effects.to_numpy()
    axis = Axis("Change (0: none; 1: unrelated)", 0, 1.1)
    largest = factors[0] if factors else ""
    return Bars.of("Which choice matters most", axis, factors, effects, "{:.2f}", dark=largest)


def analysis_bars(consensus: Consensus, titles: Sequence[str], chosen: str | None) -> Bars:
    ranked = consensus.ranking
    agreements = consensus.agreements[ranked]
    return Bars(
        title=Invitation("Every analysis: click one", "analysis", otherwise="Every analysis"),
        axis=Axis("Agreement with consensus", min(0, float(agreements.min())), 1),
        labels=[titles[row] for row in ranked],
        values=agreements,
        texts=[f"{agreement:z.2f}" for agreement in agreements],
        colours=[INK if titles[row] == chosen else FAINT for row in ranked],
        choices=[("analysis", titles[row]) for row in ranked],
    )
