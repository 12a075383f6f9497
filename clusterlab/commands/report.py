"""`clusterlab report FILE -o report.html`"""

import argparse
import sys
from pathlib import Path

from clusterlab.errors import Ambiguity, InputError, NotANumber
from clusterlab.reading import cells, gaps
from clusterlab.reading.cells import read_grid
from clusterlab.reading.selection import select
from clusterlab.reading.table import table_from
from clusterlab.report.analysis import Analysis
from clusterlab.report.page import report
from clusterlab.report.saving import checked_target, save
from clusterlab.tables.distances import as_distances
from clusterlab.tables.metrics import METRICS
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.methods import METHODS, as_method


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "clusterlab report", description="Cluster a table, and write an HTML report."
    )
    add = parser.add_argument
    add("file", type=Path)
    add("-o", "--output", type=Path, default=Path("report.html"))
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add("--sheet")
    add("--names", metavar="COLUMN", help="the column of specimens' names")
    add("--variables", nargs="+", metavar="COLUMN", help="default: every measurement")
    add("--labels", nargs="+", default=[], metavar="COLUMN", help="numbers to read as text")
    add("--known", metavar="COLUMN", help="known groups, to compare with")
    add("--transpose", action="store_true", help="the specimens are in columns")
    add("--header", choices=["yes", "no"], help="whether the first row holds headings")
    add("--decimal", choices=[".", ","])
    add("--separator")
    add("--missing", default="leave", help=", ".join(gaps.CHOICES[1:]))
    add("--method", "--linkage", default="average", help=", ".join(METHODS))
    add("--metric", default="euclidean", help=", ".join(METRICS))
    add("--transform", help=", ".join(TRANSFORMS))
    add("--standardize", action="store_true")
    add("--seed", type=int, default=0)
    cut = parser.add_mutually_exclusive_group().add_argument
    cut("-k", "--k", "--groups", type=int, help="the number of groups")
    cut("--height", type=float)
    cut("--rule", help="greatest_gap (the default) or first_long_gap")
    return parser


def main(arguments: list[str]) -> None:
    options = parser().parse_args(arguments)
    try:
        content, source = cells.load(options.file), options.file.expanduser()
        output = checked_target(options.output, source, content, options.overwrite, "--overwrite")
        analysis = analyse(options, content)
        save(output, report(analysis), options.overwrite)
    except Ambiguity as question:
        answers = ["yes", "no"] if question.option == "header" else map(repr, question.answers)
        sys.exit(
            f"clusterlab: {question.problem} Say which with --{question.option} {' or '.join(answers)}."
        )
    except NotANumber as error:
        sys.exit(f"clusterlab: {error.advice(f'--labels {error.column!r}')}")
    except InputError as error:
        sys.exit(f"clusterlab: {error}")
    print(*analysis.notes, analysis.verdict.account.heading, f"Wrote {output}", sep="\n")


def analyse(options: argparse.Namespace, content: bytes) -> Analysis:
    grid = read_grid(content, options.sheet, options.separator)
    header = None if options.header is None else options.header == "yes"
    labels = [*options.labels, *([options.known] if options.known else [])]
    read = table_from(
        grid,
        options.names,
        options.variables or (),
        labels,
        options.transpose,
        header,
        options.decimal,
    )
    recipe = Recipe.of(options.metric, options.standardize, options.transform)
    chosen = select(read, options.variables, options.known, options.missing)
    if chosen.gaps and not recipe.metric.mixed:
        raise InputError(
            f"{chosen.gaps} Choose with --missing drop_rows, drop_columns, fill or zero, or use --metric gower."
        )
    table = chosen.measured(recipe.metric.mixed)
    tree = as_method(options.method).build(as_distances(table, recipe))
    k, height, rule = options.k, options.height, options.rule
    if (k, height, rule) == (None, None, None):
        height = tree.first_line()[1]
    cut = f"by the {(rule or 'greatest_gap').replace('_', '-')} rule"
    if options.height is not None:
        cut = f"at height {height:g}"
    elif k is not None:
        cut = "a number chosen by the analyst"
    k, height = tree.line(k, height, rule)
    return Analysis(
        options.file.name,
        table,
        tree,
        k,
        cut,
        chosen.known,
        (*chosen.notes, chosen.settled),
        options.seed,
        height,
    )
