import json
import subprocess
import sys
import venv
from types import SimpleNamespace
from urllib.parse import unquote

import pytest

from clusterlab.commands import check as readiness
from clusterlab.commands import launch as cli
from clusterlab.course.lessons import FIRST_LESSON, for_learner, originals
from clusterlab.shell import command


def test_edited_lessons_are_kept_and_missing_ones_restored(tmp_path, capsys):
    cli.main([str(tmp_path / "my work"), "--no-launch"])
    first, second, *_ = copies = sorted((tmp_path / "my work").iterdir())
    assert [copy.read_bytes() for copy in copies] == list(map(for_learner, originals()))
    first.write_text("my answers")
    second.unlink()
    cli.main(["--no-launch", str(tmp_path / "my work")])
    assert first.read_text("utf-8") == "my answers"
    assert second.exists()
    assert "(1 file copied)" in capsys.readouterr().out


def test_a_copy_with_an_old_name_is_kept_beside_the_new_one(tmp_path, capsys):
    (old := tmp_path / "16_a_real_specimen.ipynb").write_text("my answers")
    for _ in range(2):
        cli.main([str(tmp_path), "--no-launch"])
    assert old.read_text("utf-8") == "my answers"
    assert (tmp_path / "16_k_medoids.ipynb").exists()
    assert capsys.readouterr().out.count("version of 16 has another file name") == 1


@pytest.mark.parametrize(
    ("words", "folder", "passed"),
    [
        ("", "clusterlab-lessons", ""),
        ("--port 9000", "clusterlab-lessons", "--port 9000"),
        ("--port=9000 work", "work", "--port=9000"),
        ("--no-browser work --ip localhost", "work", "--no-browser --ip localhost"),
    ],
)
def test_other_options_go_to_jupyterlab(words, folder, passed, tmp_path, monkeypatch):
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "launch", lambda *arguments: launches.append(arguments))
    cli.main(words.split())
    assert launches == [(tmp_path / folder, tmp_path / folder, passed.split())]


def test_a_fresh_copy_goes_beside_the_edited_one(tmp_path):
    (mine := tmp_path / originals()[3].name).write_text("my answers")
    for _ in range(2):
        cli.main(["fresh", "3", str(tmp_path)])
    assert mine.read_text("utf-8") == "my answers"
    assert [path.read_bytes() for path in tmp_path.glob("*fresh*")] == [
        for_learner(originals()[3])
    ] * 2


@pytest.mark.parametrize("lesson", ["3", "003", "03_cutting.ipynb"])
def test_fresh_reads_the_whole_number_and_knows_the_home_folder(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    cli.main(["fresh", lesson, "~/course"])
    assert list(tmp_path.rglob("*.ipynb")) == [tmp_path / "home/course" / originals()[3].name]


def test_check_passes_here(capsys):
    cli.main(["check"])
    assert "Ready" in capsys.readouterr().out


def test_check_finds_a_kernel_without_clusterlab(tmp_path, monkeypatch, capsys):
    (spec := tmp_path / "kernels/python3/kernel.json").parent.mkdir(parents=True)
    spec.write_text(
        json.dumps({"argv": [str(tmp_path / "gone"), "{connection_file}"], "display_name": "Old"})
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    with pytest.raises(SystemExit):
        cli.main(["check"])
    assert "ipykernel install" in capsys.readouterr().out


def test_check_finds_missing_extensions(tmp_path, monkeypatch):
    monkeypatch.setattr(readiness, "jupyter_path", lambda *parts: [str(tmp_path)])
    assert "anywidget" in readiness.extensions()


def test_a_file_in_the_way_gets_one_clear_message(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match=r"Cannot write in .*taken"):
        cli.main([str(tmp_path / "taken"), "--no-launch"])


def test_check_looks_into_the_server_that_it_runs_in(tmp_path):
    builder = venv.EnvBuilder()
    builder.create(tmp_path / "bare")
    server = tmp_path / "jupyter-lab"  # a stand-in, which only starts the check as a terminal would
    check = "from clusterlab.commands.check import server; print(server())"
    server.write_text(f"import subprocess; subprocess.run({[sys.executable, '-c', check]!a})")

    def remedy(python):
        return subprocess.run(
            [python, server], capture_output=True, encoding="utf-8", check=True
        ).stdout

    bare = builder.ensure_directories(tmp_path / "bare").env_exec_cmd
    assert command(bare, "-m", "pip", "install", "anywidget", "jupyterlab_widgets") in remedy(bare)
    assert remedy(sys.executable) == "\n"


@pytest.mark.parametrize(
    ("words", "root", "url"),
    [
        ("--notebook-dir other", "other", "clusterlab-lessons/"),
        ("--notebook-dir=clusterlab-lessons", "clusterlab-lessons", ""),
        ("work/a#1 --ServerApp.root_dir=work", "work", "a%231/"),
    ],
)
def test_another_top_folder_still_opens_lesson_00(words, root, url, tmp_path, monkeypatch):
    launches = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launches.append)
    cli.main(words.split())
    assert launches == [
        [
            f"--ServerApp.root_dir={tmp_path / root}",
            f"--LabApp.default_url=/lab/tree/{url}{FIRST_LESSON}",
        ]
    ]
    assert (tmp_path / root / unquote(url) / FIRST_LESSON).exists()


def test_check_sees_through_the_framework_python_of_macos(monkeypatch):
    server = SimpleNamespace(
        cmdline=lambda: ["/Library/Frameworks/Python", "/env/bin/jupyter-lab"],
        environ=lambda: {"__PYVENV_LAUNCHER__": sys.executable},
    )
    monkeypatch.setattr("psutil.Process.parents", lambda self: [server])
    tried, run = [], subprocess.run

    def noting(words, **options):
        tried.append(words[0])
        return run(words, **options)

    monkeypatch.setattr(subprocess, "run", noting)
    assert (readiness.server(), tried) == ("", [sys.executable])
