"""`clusterlab practice`: a sheet of problems for pen and paper, with worked answers."""

import argparse
import secrets
from pathlib import Path

from clusterlab.errors import InputError, whole_number
from clusterlab.files import save
from clusterlab.practice.sheet import TOPICS, sheet

NEW_SEEDS = 100_000  # short enough to copy from a printed sheet
MAX_EACH = 10


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab practice",
        description="Write a page of problems for pen and paper, with worked answers.",
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, help="default: practice-SEED.html")
    add("--seed", type=int, help="the same seed gives the same sheet; default: a new one")
    add("--topics", nargs="+", choices=TOPICS, default=list(TOPICS), metavar="TOPIC",
        help=f"any of {', '.join(TOPICS)}; default: all")  # fmt: skip
    add("--each", type=int, default=1, help="the number of problems on each topic")
    add("--overwrite", action="store_true", help="replace the file if it exists")
    options = parser.parse_args(arguments)

    seed = secrets.randbelow(NEW_SEEDS) if options.seed is None else options.seed
    each = whole_number("--each", options.each, 1, MAX_EACH)
    file = (options.file or Path(f"practice-{seed}.html")).expanduser()
    if file.suffix.lower() not in (".html", ".htm"):
        raise InputError("The file's name must end in .html. For a PDF, print it from a browser.")
    if file.exists() and not options.overwrite:
        raise InputError(f"{file} exists already. Choose another name, or add --overwrite.")
    save(file, sheet(seed, list(dict.fromkeys(options.topics)), each).encode(), options.overwrite)
    print(f"Open {file}. Its seed is {seed}.")
