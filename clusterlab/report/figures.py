"""An analysis's figures, at the size at which they will be printed."""

from dataclasses import replace

from matplotlib.figure import Figure

from clusterlab.evidence.assess.zones import Zones
from clusterlab.plots.drawing.figures import figure_of
from clusterlab.plots.layouts.charts import silhouette_profile
from clusterlab.plots.layouts.cores import MAX_TAXA, diagram_picture, zones_picture
from clusterlab.plots.layouts.evidence import verdict_picture
from clusterlab.plots.layouts.heat import heat_for_print, heat_matrices
from clusterlab.plots.layouts.maps import specimen_map, with_arrows
from clusterlab.plots.layouts.printing import Paper, tree_on_paper
from clusterlab.plots.panels import Panel, Picture, Scatter
from clusterlab.prose.words import labels
from clusterlab.report.analysis import Analysis
from clusterlab.tables.cores import depths_of, totals_notes

DIAGRAM_HEIGHT = 6.0  # inches, if the paper has them
TAXA_AN_INCH = 2.1  # more, and their names and scales would touch
MAP_SHAPE = 0.8  # height over width


def has_diagram(analysis: Analysis) -> bool:
    return analysis.tree.method.keeps_order and analysis.counts is not None


def tree_figure(
    analysis: Analysis, paper: Paper, lie: str = "auto", diagram: bool = False
) -> Figure:
    """With `diagram`, a core's tree stands beside its pollen diagram."""
    core, names = analysis.frame, labels(analysis.tree.names)
    if diagram and core is not None:
        taxa = min(MAX_TAXA, int(TAXA_AN_INCH * paper.width))
        picture = diagram_picture(
            core, depths_of(core), analysis.dendrogram, analysis.colouring, taxa
        )
        size = paper.width, min(paper.height, DIAGRAM_HEIGHT)
        caption = " ".join([*_apart_from_tree(analysis), *totals_notes(core)])
        return figure_of(picture, caption=caption, size=size)
    caption = ". ".join([analysis.tree.distances.description, *_apart_from_tree(analysis)])
    picture, size = tree_on_paper(analysis.dendrogram, names, analysis.shapes, paper, lie)
    return figure_of(replace(picture, grouping=analysis.colouring), caption=caption, size=size)


def map_figure(analysis: Analysis, paper: Paper, arrows: bool) -> Figure:
    picture = _picture(analysis, {"map": _map(analysis, arrows)})
    size = paper.width, min(paper.height, MAP_SHAPE * paper.width + 0.6)
    caption = ". ".join([analysis.tree.distances.description, *_method(analysis)])
    return figure_of(picture, caption=caption, size=size)


def separation_figure(analysis: Analysis, width: float) -> Figure:
    """The map, beside each observation's silhouette."""
    panels: dict[str, Panel] = {"map": _map(analysis, arrows=analysis.frame is not None)}
    if analysis.silhouettes is not None:
        widths, names = analysis.silhouettes.to_numpy(), labels(analysis.tree.names)
        panels["silhouettes"] = silhouette_profile(widths, analysis.colouring, names)
    return figure_of(replace(_picture(analysis, panels), widths=[3, 2][: len(panels)]), width)


def heat_figure(analysis: Analysis, width: float) -> Figure:
    assert analysis.frame is not None
    counts = analysis.counts is not None
    heat, _ = heat_matrices(analysis.frame, analysis.tree, analysis.colouring, counts)
    picture = heat_for_print(heat, analysis.grouping.numbers)
    return figure_of(replace(picture, grouping=analysis.colouring), width)


def curves_figure(analysis: Analysis, width: float) -> Figure | None:
    panels = analysis.curve_panels
    return figure_of(Picture.row(panels, 220), width) if panels else None


def evidence_figure(analysis: Analysis, width: float) -> Figure | None:
    """None if it would show other clusters than the report's."""
    verdict = analysis.verdict
    if isinstance(verdict, Zones):
        return figure_of(zones_picture(verdict), width)
    if analysis.differs_from_the_verdict:
        return None
    picture = verdict_picture(verdict, analysis.colouring)
    evidence = {name: picture.panels[name] for name in ("null", "valley") if name in picture.panels}
    return figure_of(Picture.row(evidence, 240), width) if evidence else None


def _method(analysis: Analysis) -> list[str]:
    """A figure has no menu beside it to say that its clusters are from k-means, or the like."""
    partition = analysis.answer.partition
    return [f"The clustering method is {partition.title}."] if partition else []


def _apart_from_tree(analysis: Analysis) -> list[str]:
    """What to say if the clusters are not those that a line cuts from the tree."""
    if not analysis.answer.other:
        return []
    if partition := analysis.answer.partition:
        return [
            f"The clustering method is {partition.title}, so the colours do not come from this tree."
        ]
    return ["The colours are clusters that were found apart from this tree."]


def _map(analysis: Analysis, arrows: bool) -> Scatter:
    d = analysis.tree.distances
    return with_arrows(specimen_map(d), d.points) if arrows else specimen_map(d)


def _picture(analysis: Analysis, panels: dict[str, Panel]) -> Picture:
    names = labels(analysis.tree.names)
    return Picture.row(panels, 340, names=names, grouping=analysis.colouring, known=analysis.shapes)
