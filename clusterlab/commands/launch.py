"""The `clusterlab` command."""

import argparse
import gc
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from io import TextIOWrapper
from pathlib import Path
from types import ModuleType
from urllib.parse import quote

from clusterlab.course.lessons import DEFAULT_FOLDER, FIRST_LESSON, copy_lessons
from clusterlab.errors import InputError
from clusterlab.files import writing_in

COMMANDS = ("check", "colab", "deal", "fresh", "html", "mark", "practice", "report")


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names may be beyond the terminal
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments and arguments[0] in COMMANDS:
            _loaded(arguments[0]).main(list(arguments[1:]))
        else:
            start_course(arguments)
    except InputError as error:
        sys.exit(f"clusterlab: {error.problem}")
    except KeyboardInterrupt:
        sys.exit("clusterlab: Stopped.")


def _loaded(command: str) -> ModuleType:
    """Modules are never garbage, and searching them for it takes a fifth of a short command's time."""
    gc.disable()
    try:
        return import_module(f"clusterlab.commands.{command}")
    finally:
        gc.freeze()
        gc.enable()


def start_course(arguments: Sequence[str]) -> None:
    version = metadata.version("clusterlab")
    parser = argparse.ArgumentParser(
        prog="clusterlab",
        usage="clusterlab [FOLDER] [--no-launch] [JupyterLab options]",
        description=f"Copy the lessons into FOLDER (default: {DEFAULT_FOLDER}) and open the first "
        "in JupyterLab. A lesson that is already there is never overwritten.",
        epilog="Other options, such as --port 9000 or --no-browser, go to JupyterLab. "
        f"Other commands, each with its own --help: {', '.join(COMMANDS)}.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"clusterlab {version}")
    parser.add_argument("--no-launch", action="store_true", help="only copy the lessons")
    roots = ["--notebook-dir", "--ServerApp.root_dir", "--ServerApp.notebook_dir"]
    parser.add_argument(*roots, dest="root", help="JupyterLab's top folder, if not FOLDER itself")
    options, rest = parser.parse_known_args(arguments)
    folders, lab_options = split_folders(rest)
    if len(folders) > 1:
        parser.error(f"give one folder, not {len(folders)}; put quotes around a name with spaces")
    folder = Path(folders[0] if folders else DEFAULT_FOLDER).expanduser().resolve()
    root = Path(options.root).expanduser().resolve() if options.root else folder
    if not folders and not folder.is_relative_to(root):
        folder = root / DEFAULT_FOLDER  # where JupyterLab can see it
    with writing_in(root), writing_in(folder):
        print(copy_lessons(folder), flush=True)
    if not options.no_launch:
        launch(root, folder, lab_options)


def split_folders(words: list[str]) -> tuple[list[str], list[str]]:
    """A bare word is the folder, unless it is the value of an option, as in --port 9000."""
    folders: list[str] = []
    options: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith("-") or takes_value(before):
            options.append(word)
        else:
            folders.append(word)
    return folders, options


def takes_value(word: str) -> bool:
    if not word.startswith("-") or "=" in word:
        return False
    from jupyterlab.labapp import LabApp

    return word.lstrip("-") not in LabApp.flags


def launch(root: Path, folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    ours = [f"--ServerApp.root_dir={root}"]
    # JupyterLab refuses an option that is given twice.
    if folder.is_relative_to(root) and not any("default_url" in option for option in options):
        first = (folder / FIRST_LESSON).relative_to(root).as_posix()
        ours.append(f"--LabApp.default_url=/lab/tree/{quote(first)}")
    LabApp.launch_instance([*ours, *options])
