"""`clusterlab report FILE -o report.html`"""

import argparse
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from clusterlab import shell
from clusterlab.errors import Ambiguity, InputError, Remedy, TooManyRows, choose
from clusterlab.files import save
from clusterlab.partitions.methods import PARTITIONS, as_partition
from clusterlab.reading.cells import is_numeric
from clusterlab.reading.content import load
from clusterlab.reading.kinds import KINDS
from clusterlab.reading.options import Options
from clusterlab.reading.values import BELOW_LIMIT
from clusterlab.report import account, gaps
from clusterlab.report.analysis import Analysis, as_measured
from clusterlab.report.first_answer import Answer, first_answer, verdict_on
from clusterlab.report.loaded_file import FORMS, LoadedFile
from clusterlab.report.saving import checked_target
from clusterlab.report.starting import reason_for, suitable_start
from clusterlab.tables.distances import as_distances
from clusterlab.tables.metrics import METRICS, as_metric
from clusterlab.tables.recipe import Recipe
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.cuts import RULES
from clusterlab.trees.methods import ALIASES, METHODS, Method, as_method
from clusterlab.trees.tree import Tree
from clusterlab.widgets.live_report import live_report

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
        description="Cluster a table, and write an HTML report. It gives the clusters that the "
        "verdict supports, or else a partition. Options let you make any choice yourself.",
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
    add("--depth", metavar="COLUMN", help="the column that places the levels of a sediment core")
    add("--header", metavar="yes|no|LINE", help="whether there are headings, or their line")
    add("--transpose", action=argparse.BooleanOptionalAction, help="observations are in columns")
    add("--long", nargs="+", metavar="COLUMN", help="observations, variables and values; or no")
    add("--names", metavar="COLUMN", help="the column of observations' names, or no")
    add("--known", metavar="COLUMN", help="known groups, to compare with")
    for flag, meaning in COLUMNS.items():
        add(f"--{flag}", nargs="+", default=[], metavar="COLUMN", help=meaning)
    add("--keep-rows", nargs="+", default=[], metavar="ROW", help="by name, or as line:12")
    add("--drop-rows", nargs="+", default=[], metavar="ROW")
    add(
        "--no-sort",
        dest="sort",
        action="store_false",
        help="leave the levels of a sediment core as they are",
    )
    add("--decimal", choices=[".", ","])
    add("--below-limit", choices=BELOW_LIMIT, help="how to read cells such as <0.01")
    add("--blanks", nargs="+", default=[], metavar="TEXT", help="texts that mean missing")
    add("--no-missing-codes", dest="missing_codes", action="store_false", help="-99 is a number")
    add("--drop-rare", dest="rare", type=int, metavar="N", help="species in under N observations")
    add("--sample", type=int, metavar="ROWS", help="use so many, drawn at random")
    add("--missing", help=", ".join(gaps.CHOICES))
    add("--method", "--linkage", help=", ".join([*METHODS, *PARTITIONS]))
    add("--metric", help=", ".join(METRICS))
    add("--transform", help=", ".join(TRANSFORMS))
    add("--standardize", action=argparse.BooleanOptionalAction)
    add("--seed", type=int, default=0)
    cut = parser.add_mutually_exclusive_group().add_argument
    cut("-k", "--k", "--groups", type=int, help="the number of clusters")
    cut("--height", type=float)
    cut("--rule", help=", ".join(RULES))
    return parser


def main(arguments: list[str]) -> None:
    options = parser().parse_args(arguments)
    try:
        loaded = load_file(options)
        output = checked_target(options.output, loaded, options.overwrite, "--overwrite")
        analysis = analyse(loaded, options)
    except Ambiguity as question:
        flags = " or ".join(map(_flag, question.remedies[:4]))
        raise InputError(f"{question.problem} Say which with {flags}.") from None
    except TooManyRows as error:
        remedy = f"To use a random sample of the rows, add --sample {error.limit}."
        raise InputError(f"{error.problem} {remedy}") from None
    save(output, live_report(analysis), options.overwrite)
    how = f"{analysis.grouping.words} {analysis.answer.how_chosen}".strip()
    print(how, analysis.standing.sentence, sep="\n")
    for part in (account.basis, account.marks, account.firmness):
        for sentence in part(analysis):
            print(sentence)
    print(f"Wrote {output}")


def _flag(remedy: Remedy) -> str:
    if remedy.option == "transpose":
        return "--transpose" if remedy.value else "--no-transpose"
    values = remedy.value if isinstance(remedy.value, list | tuple) else [remedy.value]
    words = []
    for value in values:
        if isinstance(value, bool):
            words.append("yes" if value else "no")
        else:
            words.append(f"line:{value}" if isinstance(value, int) else value)
    return shell.arguments("--" + remedy.option.replace("_", "-"), *words)


def load_file(flags: argparse.Namespace) -> LoadedFile:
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
    loaded = LoadedFile(path.name, load(flags.file), path, Options(**given), **rest)
    return _only(loaded, flags.variables) if flags.variables else loaded


def _only(loaded: LoadedFile, variables: list[str]) -> LoadedFile:
    reading, keep = loaded.reading, list(loaded.options.keep)
    for j, (heading, (role, _)) in enumerate(
        zip(reading.layout.headings, reading.columns.roles, strict=True)
    ):
        if heading in variables and not is_numeric(reading.values.cells[j]):
            keep.remove(heading)
            loaded = loaded.plus("labels", heading)
        elif heading not in (*variables, loaded.known) and role not in ("name", "depth"):
            loaded = loaded.plus("ignore", heading)
    return replace(loaded, options=replace(loaded.options, keep=keep))


def analyse(loaded: LoadedFile, options: argparse.Namespace) -> Analysis:
    partition = as_partition(options.method)
    method = None if partition or not options.method else _linkage(options.method)
    scaling = {name: getattr(options, name) for name in ("metric", "standardize", "transform")}
    scaling = {name: value for name, value in scaling.items() if value is not None}
    if loaded.gaps and not (loaded.missing or as_metric(options.metric).mixed):
        ways = gaps.options(loaded.variables, loaded.table.attrs["counts"])
        raise InputError(f"{loaded.gaps} Choose with --missing and one of: {', '.join(ways)}.")

    start, why = _start(loaded, method, scaling)
    print(*loaded.notes, sep="\n")
    line_is_ours = (options.k, options.height, options.rule) == (None, None, None)
    either_scaling = line_is_ours and not scaling and not options.method
    verdict = verdict_on(as_measured(loaded, start), start, options.seed, either_scaling)
    if line_is_ours:
        answer = first_answer(start, verdict, any_tree=method is None)
    else:
        rule = options.rule and choose("rule", options.rule, RULES)
        line = start._line(options.k, options.height, rule)
        answer = Answer(start, *line, rule or "user")
    if partition:
        found = partition.group(answer.tree.distances, answer.k, options.seed)
        answer = replace(answer, other=found, chosen_by=answer.chosen_by or "verdict")
    if why := reason_for(answer, start, why):
        print(why)
    return Analysis.of(loaded, answer, verdict, options.seed)


def _linkage(name: str) -> Method:
    return as_method(choose("method", name, [*METHODS, *ALIASES, *PARTITIONS]))


def _start(loaded: LoadedFile, method: Method | None, scaling: dict[str, Any]) -> tuple[Tree, str]:
    """What was asked for, and otherwise what suits the table, with the reason."""
    suited, why = suitable_start(loaded, method.squared if method else None)
    usual = as_method(suited.pop("method", "average"))
    recipe = Recipe.of(**scaling or suited)
    d = as_distances(loaded.measured(recipe.metric.mixed), recipe)
    if not method:
        method = usual if d.is_euclidean else as_method("average")
    return method.build(d), "" if scaling else why
