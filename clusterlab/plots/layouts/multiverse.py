"""Many analyses of one table, in one picture."""

from collections.abc import Sequence

import numpy as np

from clusterlab.evidence.multiverse import Consensus
from clusterlab.plots.panels import FAINT, INK, NEUTRAL, Axis, Bars, Invitation, Matrix

MAX_SIDE = 80  # rows of the matrix. Beyond that, neighbours in its order share one
MAX_WANDERERS = 6
TOGETHER = "together in {}% of the analyses"


def together_matrix(consensus: Consensus, names: Sequence[str]) -> Matrix:
    order = consensus.tree.order
    runs = np.array_split(order, min(len(order), MAX_SIDE))
    shares = np.array([np.isin(np.arange(len(order)), run) / len(run) for run in runs])
    labels = [names[run[0]] + f" + {len(run) - 1}" * (len(run) > 1) for run in runs]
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
    percents = 100 * consensus.wandering[rows]
    return Bars(
        title="Observations that change cluster" if rows else "No observation changes cluster",
        axis=Axis("Share of the analyses (%)", 0, 100),
        labels=[names[row] for row in rows],
        values=percents,
        texts=[f"{percent:.0f}%" for percent in percents],
        colours=[NEUTRAL] * len(rows),
        rows=rows,
    )


def effect_bars(consensus: Consensus) -> Bars:
    effects = consensus.effects
    return Bars(
        title="Which choice matters most",
        axis=Axis("Change (0: none; 1: unrelated)", 0, 1.1),
        labels=list(effects.index),
        values=effects.to_numpy(),
        texts=[f"{effect:.2f}" for effect in effects],
        colours=[INK if place == 0 else NEUTRAL for place in range(len(effects))],
    )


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
