"""`clusterlab colab`: copies of a fork's lessons that install that fork, and a Colab link to each."""

import argparse
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from clusterlab.course.lessons import for_learner
from clusterlab.course.notebooks import Cell, as_file
from clusterlab.errors import InputError
from clusterlab.files import write_whole, writing_in

FOLDER = "colab"
# Only the owner and the name are taken: the rest of the address may hold a password.
ON_GITHUB = re.compile(r"(?:^|[@/])github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$")
LINK_TO_LESSON = re.compile(r"(?<=\]\()\w+\.ipynb(?=\))")
RUN_IT_FIRST = (
    "**In Colab,** run the cell above first: it installs clusterlab. "
    "To keep your work, choose *File → Save a copy in Drive*."
)


@dataclass(frozen=True)
class Fork:
    clone: Path
    repository: str  # OWNER/NAME
    branch: str
    commit: str

    @property
    def requirement(self) -> str:
        """With its address, since the name on PyPI is not ours; and its commit, to match the text."""
        return f"clusterlab @ git+https://github.com/{self.repository}@{self.commit}"

    def link(self, lesson: str) -> str:
        path = quote(f"{self.repository}/blob/{self.branch}/{FOLDER}/{lesson}")
        return f"https://colab.research.google.com/github/{path}"


def fork_here() -> Fork:
    clone = Path(_git("rev-parse", "--show-toplevel"))
    if not clone.joinpath("notebooks").is_dir() or not clone.joinpath("clusterlab").is_dir():
        raise InputError("Run this in a clone of your fork of clusterlab. It needs git.")
    origin = ON_GITHUB.search(_git("config", "remote.origin.url"))
    if not origin:
        raise InputError("Colab opens lessons from GitHub, and this clone's origin is not there.")
    branch = _git("branch", "--show-current")
    if not branch:
        raise InputError("This clone is on no branch. Switch to the one that your class will use.")
    return Fork(clone, origin[1], branch, _git("rev-parse", "HEAD"))


def _git(*words: str) -> str:
    """What git prints, or nothing if it fails."""
    try:
        return subprocess.run(["git", *words], capture_output=True, encoding="utf-8").stdout.strip()
    except OSError:
        return ""


def for_colab(lesson: Path, fork: Fork) -> bytes:
    notebook = json.loads(for_learner(lesson))
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            text = "".join(cell["source"])
            cell["source"] = LINK_TO_LESSON.sub(lambda name: fork.link(name[0]), text)
    install: Cell = {
        "id": "colab-install",
        "cell_type": "code",
        "metadata": {},
        "source": f'%pip install --quiet "{fork.requirement}"',
        "execution_count": None,
        "outputs": [],
    }
    note = {"id": "colab-note", "cell_type": "markdown", "metadata": {}, "source": RUN_IT_FIRST}
    notebook["cells"] = [install, note, *notebook["cells"]]
    return as_file(notebook)


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "clusterlab colab",
        description=f"In a clone of your public fork, write the lessons for Colab into {FOLDER}/.",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace the earlier copies")
    options = parser.parse_args(arguments)

    fork = fork_here()
    folder = fork.clone / FOLDER
    if folder.exists() and not options.overwrite:
        raise InputError(f"{folder} exists already. To replace its lessons, add --overwrite.")
    lessons = sorted(fork.clone.glob("notebooks/*.ipynb"))
    links = "".join(f"- [{lesson.stem}]({fork.link(lesson.name)})\n" for lesson in lessons)
    with writing_in(folder):
        for lesson in lessons:
            write_whole(folder / lesson.name, for_colab(lesson, fork))
        write_whole(folder / "README.md", f"# The lessons in Colab\n\n{links}".encode())
    print(f"Once {FOLDER}/ is committed and pushed, these links open the lessons:\n\n{links}")
