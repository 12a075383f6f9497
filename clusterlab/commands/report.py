"""`clusterlab report FILE -o report.html`"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from clusterlab import shell
from clusterlab.errors import Ambiguity, InputError, Remedy
from clusterlab.files import save
from clusterlab.prose.words import count
from clusterlab.reading import gaps
from clusterlab.reading.formats import load
from clusterlab.reading.intake import FORMS, Intake
from clusterlab.reading.kinds import KINDS
from clusterlab.reading.numbers import is_numeric
from clusterlab.reading.options import Options
from clusterlab.reading.values import BELOW_LIMIT
from clusterlab.report.analysis import Analysis
from clusterlab.report.saving import checked_target
from clusterlab.tables.distances import as_distances
from clusterlab.tables.metrics import METRICS, as_metric
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.methods import METHODS, as_method
from clusterlab.widgets.pages.live_report import live_report

COLUMNS = {
    "variables": "measure these alone",
    "keep": "measure these too",
    "labels": "numbers to read as text",
    "ignore": "leave these out",
    "thousands": "where the file's decimal mark groups thousands",
}


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "clusterlab report",
        description="Cluster a table, and write an HTML report. With no metric, transform "
        "or standardizing given, it chooses ones that suit the table.",
    )
    add = parser.add_argument
    add("file", type=Path)
    add("-o", "--output", type=Path, default=Path("report.html"))
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add("--sheet")
    add("--encoding", help="such as cp1250; default: a guess")
    add("--separator")
    add("--form", choices=FORMS, help="what the file holds; default: judged by its cells")
    add("--hidden", action="store_true", help="read what a workbook hides, too")
    add("--kind", choices=KINDS, help="default: judged by its values")
    add("--depth", metavar="COLUMN", help="the column that places a core's levels")
    add("--header", metavar="yes|no|LINE", help="whether there are headings, or their line")
    add("--transpose", action="store_true", help="the specimens are in columns")
    add("--long", nargs="+", metavar="COLUMN", help="specimens, variables and values; or no")
    add("--names", metavar="COLUMN", help="the column of specimens' names, or no")
    add("--known", metavar="COLUMN", help="known groups, to compare with")
    for flag, meaning in COLUMNS.items():
        add(f"--{flag}", nargs="+", default=[], metavar="COLUMN", help=meaning)
    add("--keep-rows", nargs="+", default=[], metavar="ROW", help="by name, or as line:12")
    add("--drop-rows", nargs="+", default=[], metavar="ROW")
    add("--no-sort", dest="sort", action="store_false", help="leave a core's levels as they are")
    add("--decimal", choices=[".", ","])
    add("--below-limit", choices=BELOW_LIMIT, help="how to read cells such as <0.01")
    add("--blanks", nargs="+", default=[], metavar="TEXT", help="texts that mean missing")
    add("--no-missing-codes", dest="missing_codes", action="store_false", help="-99 is a number")
    add("--drop-rare", dest="rare", type=int, metavar="N", help="species in under N specimens")
    add("--sample", type=int, metavar="ROWS", help="use so many, drawn at random")
    add("--missing", help=", ".join(gaps.CHOICES))
    add("--method", "--linkage", help=", ".join(METHODS))
    add("--metric", help=", ".join(METRICS))
    add("--transform", help=", ".join(TRANSFORMS))
    add("--standardize", action=argparse.BooleanOptionalAction)
    add("--seed", type=int, default=0)
    cut = parser.add_mutually_exclusive_group().add_argument
    cut("-k", "--k", "--groups", type=int, help="the number of groups")
    cut("--height", type=float)
    cut(
        "--rule", help="greatest_gap (default), first_long_gap or broken_stick (default for CONISS)"
    )
    return parser


def main(arguments: list[str]) -> None:
    options = parser().parse_args(arguments)
    try:
        intake = intake_from(options)
        output = checked_target(options.output, intake, options.overwrite, "--overwrite")
        analysis = analyse(intake, options)
    except Ambiguity as question:
        flags = " or ".join(map(_flag, question.remedies[:4]))
        raise InputError(f"{question.problem} Say which with {flags}.") from None
    save(output, live_report(analysis), options.overwrite)
    if options.k is None:
        print(f"The tree was cut into {count(analysis.k, 'group')}, {analysis.cut}; -k overrules.")
    print(analysis.verdict.account.heading, f"Wrote {output}", sep="\n")


def _flag(remedy: Remedy) -> str:
    values = remedy.value if isinstance(remedy.value, list | tuple) else [remedy.value]
    words = []
    for value in values:
        if isinstance(value, bool):
            words.append("yes" if value else "no")
        else:
            words.append(f"line:{value}" if isinstance(value, int) else value)
    return shell.arguments("--" + remedy.option.replace("_", "-"), *words)


def intake_from(flags: argparse.Namespace) -> Intake:
    given = {name: getattr(flags, name) for name in vars(Options())}
    if flags.header:
        line = int(flags.header) if flags.header.isdecimal() else flags.header
        given["header"] = {"yes": True, "no": False}.get(flags.header, line)
    given["names"] = False if flags.names == "no" else flags.names
    given["long"] = False if flags.long == ["no"] else flags.long
    given["keep"] = [*flags.keep, *flags.variables]
    for name in ("keep_rows", "drop_rows"):
        given[name] = [int(x[5:]) if re.fullmatch(r"line:\d+", x) else x for x in given[name]]
    rest = {name: getattr(flags, name) for name in ("form", "known", "missing", "rare", "sample")}
    path = flags.file.expanduser()
    intake = Intake(path.name, load(flags.file), path, Options(**given), **rest)
    return _only(intake, flags.variables) if flags.variables else intake


def _only(intake: Intake, variables: list[str]) -> Intake:
    reading, keep = intake.reading, list(intake.options.keep)
    for j, (heading, (role, _)) in enumerate(zip(reading.headings, reading.roles, strict=True)):
        if heading in variables and not is_numeric(reading.cells(j)):
            keep.remove(heading)
            intake = intake.plus("labels", heading)
        elif heading not in (*variables, intake.known) and role not in ("name", "depth"):
            intake = intake.plus("ignore", heading)
    return replace(intake, options=replace(intake.options, keep=keep))


def analyse(intake: Intake, options: argparse.Namespace) -> Analysis:
    given = {
        name: getattr(options, name) for name in ("method", "metric", "standardize", "transform")
    }
    choices, why = {name: value for name, value in given.items() if value is not None}, ""
    if intake.gaps and not (intake.missing or as_metric(options.metric).mixed):
        ways = gaps.options(intake.variables, intake.table.attrs["counts"])
        raise InputError(f"{intake.gaps} Choose with --missing and one of: {', '.join(ways)}.")
    if choices.keys() <= {"method"}:
        suited, why = intake.suitable(as_method(options.method).squared if choices else None)
        choices = suited | choices
    method, recipe = as_method(choices.pop("method", "average")), Recipe.of(**choices)
    tree = method.build(as_distances(intake.measured(recipe.metric.mixed), recipe))
    k, height, rule = options.k, options.height, options.rule
    if k is not None:
        cut = "a number chosen by the analyst"
    elif height is not None:
        cut = f"at height {height:g}"
    else:
        cut = f"by the {(rule or tree.usual_rule).replace('_', '-')} rule"
        height = None if rule else tree.first_line()[1]
    k, height = tree.line(k, height, rule)
    print(*intake.notes, *filter(None, [why]), sep="\n")
    return Analysis.of(intake, tree, k, height, cut, options.seed)
