"""What can be taken away from the workbench."""

import pandas as pd

from clusterlab.errors import choose
from clusterlab.plots.drawing.figures import render
from clusterlab.reading.intake import Intake
from clusterlab.reading.options import Options
from clusterlab.report.analysis import Analysis, memberships
from clusterlab.tables.distances import Distances
from clusterlab.widgets.machinery.scene import Control, button, upload
from clusterlab.widgets.pages.live_report import live_report

EXPORTS = {"html": "Report", "csv": "Groups (CSV)", "nwk": "Newick"}
EXPORTS |= {kind: f"Tree ({kind.upper()})" for kind in ("svg", "pdf", "png")}
HOW_TO_READ = ("transpose", "decimal", "below_limit", "blanks", "missing_codes", "hidden")
RELABELLED = {  # where the groups on screen are not the tree's
    "kmeans": {"html": "Report on the tree", "csv": "k-means groups (CSV)"},
    "verdict": {"csv": "The verdict's groups (CSV)"},
}


def export_controls(view: str) -> list[Control]:
    exports = EXPORTS | RELABELLED.get(view, {}) | {"map.pdf": "Map (PDF)"}
    placing = upload("place", "Place new specimens")
    return [*(button("download", f"⤓ {label}", kind) for kind, label in exports.items()), placing]


def exported(kind: str, analysis: Analysis, groups: pd.Series) -> bytes:
    """`groups` are those on screen, which need not be the tree's."""
    if kind == "map.pdf":
        return render(analysis.plot_map(), "pdf")
    match choose("file ending", kind, EXPORTS):
        case "html":
            return live_report(analysis)
        case "csv":
            return memberships(groups, analysis.known)
        case "nwk":
            return analysis.tree.to_newick().encode()
        case picture:
            return render(analysis.plot(), picture)


def newcomers(content: bytes, given: Options, table: pd.DataFrame | Distances) -> pd.DataFrame:
    """Another file, read as the first was."""
    measured = [] if isinstance(table, Distances) else list(table.select_dtypes("number").columns)
    same = {name: getattr(given, name) for name in HOW_TO_READ}
    return Intake("", content, options=Options(keep=measured, kind="measurements", **same)).table
