"""What differs on other computers: shells, paths, code pages, Colab's notebooks."""

import ast
import json
import re
import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from types import SimpleNamespace

import nbformat
import pytest

import clusterlab as cl
from clusterlab import notices, shell
from clusterlab.commands import check
from clusterlab.commands.launch import main
from clusterlab.widgets.base import notebook
from tests.reference import ROOT

POWERSHELL = shutil.which("pwsh") or shutil.which("powershell")
WORDS = ["scipy>=1.14", "my work", r"C:\Users\O'Neil (2)\x", ",", "$5 d'or", "@a;b&c", "--k=3"]
FIVE = cl.datasets.five_trilobites()
needs_powershell = pytest.mark.skipif(not POWERSHELL, reason="needs PowerShell")


def in_powershell(line):
    command = [POWERSHELL, "-NoProfile", "-Command", line]
    return subprocess.check_output(command, encoding="utf-8")


@pytest.fixture
def echo(tmp_path):
    """The words that start a program which prints its arguments."""
    script = tmp_path / "say them.py"
    script.write_bytes(b"import json, sys; print(json.dumps(sys.argv[1:]))")
    return sys.executable, str(script)


def test_a_command_reaches_its_program_whole(echo):
    line = shell.for_cmd(*echo, *WORDS) if shell.ON_WINDOWS else shell.command(*echo, *WORDS)
    assert json.loads(subprocess.check_output(line, shell=True)) == WORDS


@needs_powershell
def test_and_from_powershell_too(echo):
    assert json.loads(in_powershell("& " + shell.for_powershell(*echo, *WORDS))) == WORDS


def test_windows_gets_both_forms_only_where_they_differ(monkeypatch):
    monkeypatch.setattr(shell, "ON_WINDOWS", True)
    assert shell.command(r"C:\py\python.exe", "a>=1") == r'C:\py\python.exe "a>=1"'
    powershell, cmd = shell.command(r"C:\My Files\python.exe", "-m").strip().splitlines()
    assert powershell.endswith(r' & "C:\My Files\python.exe" -m')
    assert cmd.endswith(r'  "C:\My Files\python.exe" -m')


@needs_powershell
def test_the_readme_suits_the_powershell_that_windows_comes_with():
    blocks = re.findall(r"```powershell\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.S)
    assert len(blocks) == 2
    for block in blocks:
        parsed = f"[scriptblock]::Create({shell.for_powershell('$null;' + block)})"
        assert int(in_powershell(f"{parsed}.Ast.EndBlock.Statements.Count")) == 4
        assert "&&" not in block  # which came in version 7


def test_whatever_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {need.partition(">=")[0] for need in project["dependencies"]}
    imported = set()
    for path in ROOT.glob("clusterlab/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    packages = metadata.packages_distributions()
    outside = imported - sys.stdlib_module_names - {"clusterlab"}
    assert {packages[name][0].lower().replace("_", "-") for name in outside} <= declared


def test_version_only_says_the_version(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"clusterlab {metadata.version('clusterlab')}\n"
    assert list(tmp_path.iterdir()) == []


def test_check_does_not_blame_the_right_kernel(monkeypatch):
    monkeypatch.setattr(check, "TRIAL", "raise TypeError('not subscriptable')")
    remedy = check.kernel()
    assert "TypeError: not subscriptable" in remedy
    assert "ipykernel" not in remedy


def test_no_progress_bar_goes_to_a_file(monkeypatch, capsys):
    monkeypatch.delenv("TQDM_DISABLE")
    with notices.progress("Working", 2) as tick:
        tick.__self__.refresh()
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("read", [cl.read_table, cl.read_distances, cl.workbench])
@pytest.mark.parametrize("path", ["C:\temp\new.csv", "data\table.xlsx", "D:\raw\v1.2\new.txt"])
def test_a_path_whose_backslashes_python_took(read, path):
    with pytest.raises(cl.InputError, match=r"looks like a path.*forward slashes"):
        read(path)


def test_a_pasted_column_of_file_names_is_no_path():
    assert list(cl.read_table("x\tfile\n7\ta.csv\n2\tb.csv").index) == ["a.csv", "b.csv"]


def test_a_page_can_be_saved_in_any_encoding(tmp_path):
    explorer, path = cl.explore(FIVE), tmp_path / "five.html"
    assert explorer.to_html(seconds=0.01).isascii()
    explorer.to_html(path, title="Łódź <b>", seconds=0.01)
    assert b"<title>&#321;&#243;d&#378; &lt;b&gt;</title>" in path.read_bytes()
    with pytest.raises(cl.InputError, match="exists already"):
        explorer.to_html(str(path), seconds=0.01)


@pytest.mark.parametrize("metadata", [{"cellId": "a"}, {"colab": {"cell_id": "b"}}])
def test_an_edited_cell_closes_its_old_widget(metadata, monkeypatch):
    request = {"msg_type": "execute_request", "metadata": metadata}
    kernel = SimpleNamespace(get_parent=lambda: request)
    ipython = SimpleNamespace(kernel=kernel, user_ns={})
    monkeypatch.setattr(notebook, "get_ipython", lambda: ipython)
    widgets = []
    for k in (2, 3):
        ipython.execution_count = k
        request["content"] = {"code": f"cl.explore(FIVE, k={k})"}
        widgets.append(cl.explore(FIVE, k=k))
    assert [widget.comm is None for widget in widgets] == [True, False]


def git(*words):
    who = ["-c", "user.name=T", "-c", "user.email=t@example.org"]
    return subprocess.check_output(["git", *who, *words], encoding="utf-8").strip()


@pytest.fixture
def fork(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "notebooks", "notebooks")
    (tmp_path / "clusterlab").mkdir()
    git("init", "--initial-branch", "spring")
    git("commit", "--allow-empty", "--message", "Fork")
    return tmp_path


@pytest.mark.parametrize(
    "origin", ["git@github.com:OWNER/REPO.git", "https://me:secret@github.com/OWNER/REPO"]
)
def test_colab_copies_install_their_own_fork(fork, origin, capsys):
    git("remote", "add", "origin", origin)
    main(["colab"])
    links = "https://colab.research.google.com/github/OWNER/REPO/blob/spring/colab/"
    requirement = f"clusterlab @ git+https://github.com/OWNER/REPO@{git('rev-parse', 'HEAD')}"
    printed = capsys.readouterr().out
    for lesson in ROOT.glob("notebooks/*.ipynb"):
        assert links + lesson.name in printed
        copy = nbformat.read(fork / "colab" / lesson.name, 4)
        nbformat.validate(copy)
        assert copy.cells[0].source == f'%pip install --quiet "{requirement}"'
        assert not re.search(r"secret@|\]\(\w+\.ipynb|output_type", json.dumps(copy))
    with pytest.raises(SystemExit, match="--overwrite"):
        main(["colab"])


def test_colab_needs_a_fork_on_github(fork):
    git("remote", "add", "origin", "https://example.org/OWNER/REPO")
    with pytest.raises(SystemExit, match="origin is not there"):
        main(["colab"])
    assert not (fork / "colab").exists()
