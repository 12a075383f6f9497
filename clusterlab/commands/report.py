"""`clusterlab report FILE -o report.html`"""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from clusterlab import shell
from clusterlab.errors import Ambiguity, InputError, Remedy, TooManyRows, choose
from clusterlab.files import save
from clusterlab.partitions.methods import PARTITIONS, as_partition
from clusterlab.reading.content import load
from clusterlab.reading.kinds import KINDS
from clusterlab.reading.numerals import is_numeric
from clusterlab.reading.options import Options
from clusterlab.reading.values import BELOW_LIMIT
from clusterlab.report import account, gaps
from clusterlab.report.analysis import Analysis
from clusterlab.report.choices import VERDICT, Choices
from clusterlab.report.exports import checked_target
from clusterlab.report.loaded_file import FORMS, LoadedFile
from clusterlab.report.naming import with_names
from clusterlab.report.study import Study, analyse
from clusterlab.tables.metrics import METRICS, as_metric
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.agglomerative import ALIASES
from clusterlab.trees.cuts import RULES
from clusterlab.trees.methods import METHODS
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
        "verdict supports, or else a segmentation. Options let you make any choice yourself.",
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
    add("--method", "--linkage", help=", ".join([*METHODS, *PARTITIONS, VERDICT]))
    add("--metric", help=", ".join(METRICS))
    add("--transform", help=", ".join(TRANSFORMS))
    add("--standardize", action=argparse.BooleanOptionalAction)
    add("--cluster-names", nargs="+", metavar="NAME", help="for clusters 1, 2 and so on")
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
        analysis = analysis_of(loaded, options)
    except Ambiguity as question:
        flags = " or ".join(map(_flag, question.remedies[:4]))
        raise InputError(f"{question.problem} Say which with {flags}.") from None
    except TooManyRows as error:
        remedy = f"To use a random sample of the rows, add --sample {error.limit}."
        raise InputError(f"{error.problem} {remedy}") from None
    save(output, live_report(analysis), options.overwrite)
    how = f"{analysis.grouping.words} {analysis.answer.how_chosen}".strip()
    print(how, analysis.support.sentence, *account.in_full(analysis), sep="\n")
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
            words.append(f"line:{value}" if isinstance(value, int) else str(value))
    flag = "--" + remedy.option.replace("_", "-")
    if len(words) == 1 and words[0].startswith("-"):  # by itself, it would be taken for a flag
        return shell.arguments(f"{flag}={words[0]}")
    return shell.arguments(flag, *words)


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


def analysis_of(loaded: LoadedFile, flags: argparse.Namespace) -> Analysis:
    if loaded.note_on_remaining_gaps and not (loaded.missing or as_metric(flags.metric).mixed):
        ways = gaps.options(loaded.variables, loaded.reading.table.kind.abundances)
        raise InputError(
            f"{loaded.note_on_remaining_gaps} Choose with --missing and one of: {', '.join(ways)}."
        )
    choices = _choices(flags)
    study = Study.of(loaded, flags.seed)
    print(*filter(None, [*loaded.notes, loaded.note_on_gaps]), sep="\n")
    study = study.ready_for(choices)
    study = study.tested(study.tree(choices))
    analysis = analyse(study, choices)
    if why := study.reason(analysis.tree):
        print(why)
    if not flags.cluster_names:
        return analysis
    given = dict(enumerate(flags.cluster_names, 1))
    names = with_names((), given, analysis.grouping.numbers, study.loaded.keys)
    return analyse(study, replace(choices, names=names))


def _choices(flags: argparse.Namespace) -> Choices:
    choices = Choices(
        metric=flags.metric,
        standardize=flags.standardize,
        transform=flags.transform,
        k=flags.k,
        cut_height=flags.height,
        rule=flags.rule,
    )
    if partition := as_partition(flags.method):
        return replace(choices, groups_from=partition.name)
    if not flags.method:
        return choices
    method = choose("method", flags.method, [*METHODS, *ALIASES, *PARTITIONS, VERDICT])
    if method == VERDICT:
        return replace(choices, groups_from=VERDICT)
    return replace(choices, method=method)
