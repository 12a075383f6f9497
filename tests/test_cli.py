import pytest

from clusterlab import cli
from clusterlab.course.lessons import FIRST_LESSON, originals


def test_edited_lessons_are_kept_and_missing_ones_restored(tmp_path, capsys):
    cli.main([str(tmp_path / "my work"), "--no-launch"])
    first, second, *_ = copies = sorted((tmp_path / "my work").iterdir())
    assert [copy.read_bytes() for copy in copies] == [path.read_bytes() for path in originals()]
    first.write_text("my answers")
    second.unlink()
    cli.main(["--no-launch", str(tmp_path / "my work")])
    assert first.read_text() == "my answers"
    assert second.exists()
    assert f"(1 file copied). Kept your own {FIRST_LESSON}" in capsys.readouterr().out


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
    assert launches == [(tmp_path / folder, passed.split())]


def test_a_file_in_the_way_gets_one_clear_message(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SystemExit, match=r"cannot put the lessons in .*taken"):
        cli.main([str(tmp_path / "taken"), "--no-launch"])
