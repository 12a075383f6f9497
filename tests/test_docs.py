import re
import tomllib

import pytest

import clusterlab as cl
from tests.reference import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", read(page), re.DOTALL)), {})
    links = re.findall(r"\]\((?!http)([^)#]+)", read(page))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_name_is_documented():
    text = "".join(map(read, PAGES))
    as_code = set(re.findall(r"`(?:cl\.)?(\w+)[`(.]", text))
    assert set(cl.__all__) - as_code == set()


def test_ci_runs_the_readme_test_command():
    assert re.search(r".*bin/pytest", read("README.md"))[0] in read(".ci/run")


def test_binder_pins_every_dependency():
    needed = tomllib.loads(read("pyproject.toml"))["project"]["dependencies"]
    pinned = {line.split("==")[0] for line in read("binder/requirements.txt").splitlines()}
    assert "notebook" in pinned  # or the base image's would conflict with our JupyterLab
    assert {re.split("[>=]", requirement)[0] for requirement in needed} <= pinned


def test_the_plans_cover_every_lesson_and_name_its_own_checks():
    rows = re.findall(r"^\|[^|]+\| (\d\d)\b.*?\|(.*✓.*)", read("docs/teaching.md"), re.M)
    lessons = {path.name[:2]: read(path) for path in ROOT.glob("notebooks/*.ipynb")}
    assert {number for number, _ in rows} == set(lessons)
    for number, checks in rows:
        for name in re.findall(r"`(\w+)`", checks):
            assert f'(\\"{name}\\"' in lessons[number]


def test_the_architecture_places_every_module_of_the_analysis():
    named = set(re.findall(r"`(?:\w+/)*(\w+)(?:\.py)?`", read("docs/architecture.md")))
    for folder in ("tables", "trees", "partitions", "reading", "evidence", "plots", "report"):
        modules = {path.stem for path in (ROOT / "clusterlab" / folder).rglob("[a-z]*.py")}
        assert modules
        assert modules - named == set()
