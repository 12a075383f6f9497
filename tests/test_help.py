"""What a learner sees at Shift + Tab."""

import doctest
import inspect
import pkgutil
import re

import pytest

import clusterlab as cl
from clusterlab import course
from clusterlab.docstrings import PARAMETERS
from clusterlab.reading.options import Options
from clusterlab.tables.metrics import METRICS
from clusterlab.tables.transforms import TRANSFORMS
from clusterlab.trees.agglomerative import LINKAGES
from clusterlab.trees.cuts import RULES

TABLE = cl.datasets.trilobites()
PUBLIC = [getattr(home, name) for home in (cl, cl.datasets, course) for name in home.__all__]
FUNCTIONS = [each for each in PUBLIC if inspect.isfunction(each)]
FUNCTIONS += [
    cl.Tree.cut,
    cl.Tree.grouping,
    cl.Tree.predict,
    cl.Tree.plot,
    type(cl.pcoa(TABLE)).plot,
]
RESULTS = [
    cl.distances(TABLE),
    cl.Observations.from_table(TABLE),
    cl.linkage(TABLE),
    cl.linkage(TABLE).grouping(3),
    cl.density(TABLE),
    cl.kmeans(TABLE, 2),
    cl.mixture(TABLE, 2),
    cl.kmedoids(TABLE, 2),
    cl.pcoa(TABLE),
    cl.assess(TABLE),
    cl.review(TABLE, [0, 1] * 10),
    cl.assess(TABLE, in_order=True),
    cl.bootstrap(TABLE, replicates=5),
    cl.gap_statistic(TABLE, references=3),
    cl.agreement([1, 2], [1, 2]),
    cl.permanova(TABLE, [0, 1] * 10),
    cl.permanova(TABLE, [0, 1] * 10).dispersion,
]


# A numpydoc entry, such as "groups : Series" or "cut(k, height, rule)".
ENTRY = re.compile(r"^    ([a-z]\w*(?:, \w+)*)(?: : |\(.*\)$)", re.MULTILINE)


def run_examples(thing):
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(thing), {"cl": cl}, "", "", 0)
    return doctest.DocTestRunner().run(test)


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda each: each.__qualname__)
def test_a_function_has_whole_help_and_its_example_runs(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(function)
    listed = re.findall(r"^\*?([\w, ]+) : ", text, re.MULTILINE)
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in ("self", "options"):
            assert name in ", ".join(listed).split(", ")
            assert str(parameter.annotation) != "typing.Any" or name in ("answer", "functions")
    assert "Returns\n-------" in text
    assert re.search(r"[Ll]essons? \d\d", text)
    failed, tried = run_examples(function)
    assert tried
    assert not failed


@pytest.mark.parametrize("result", RESULTS, ids=lambda each: type(each).__name__)
def test_a_result_offers_what_its_help_lists_and_no_plumbing(result):
    assert getattr(cl, type(result).__name__) is type(result)
    docstrings = "\n".join(each.__doc__ for each in type(result).__mro__)
    listed = {name for entry in ENTRY.findall(docstrings) for name in entry.split(", ")}
    assert {name for name in dir(result) if not name.startswith("_")} == listed
    assert not run_examples(type(result)).failed


@pytest.mark.parametrize(
    "name", [name for name in cl.__all__ if name.islower() and name != "datasets"]
)
def test_see_also_names_things_that_exist(name):
    section = inspect.getdoc(getattr(cl, name)).split("See Also\n")[1].split("\n\n")[0]
    for other in re.findall(r"^([\w.]+) : ", section, re.MULTILINE):
        assert pkgutil.resolve_name(other if "." in other else f"clusterlab:{other}")


def test_the_help_lists_every_allowed_value():
    registries = {"metric": METRICS, "transform": TRANSFORMS, "linkage": LINKAGES, "cut": RULES}
    for parameter, registry in registries.items():
        assert set(re.findall(r'"(\w+)"', PARAMETERS[parameter])) == set(registry)
    options = vars(Options())
    assert [name for name in options if name not in cl.read_table.__doc__] == []


WIDGETS = [cl.explore, cl.heat_map, cl.how_many, cl.measure, cl.show_distortion, cl.step_through]
WIDGETS += [cl.compare, cl.lineup, cl.shake, cl.step_kmeans, lambda table: cl.random_tree()]
WIDGETS += [lambda table: cl.how_many(table, "kmeans"), lambda table: cl.workbench(table.to_csv())]
WIDGETS += [cl.step_kmedoids, cl.multiverse, lambda table: cl.noise_variables(table, [0, 1] * 10)]
WIDGETS += [lambda table: cl.stratigraphy(cl.datasets.pollen_core())]


@pytest.mark.parametrize("make", WIDGETS)
def test_a_widget_shows_its_settings_and_refuses_any_other(make):
    widget = make(TABLE)
    assert "Attributes" in inspect.getdoc(widget)
    assert set(widget.state.SETTINGS) <= set(dir(widget))
    assert not {"comm", "send_state", "state", "operate"} & set(dir(widget))
    for name in set(dir(widget)) - {"observe"}:
        assert inspect.getattr_static(widget, name).__doc__, name
        getattr(widget, name)
    with pytest.raises(cl.InputError, match="Unknown setting 'standardise'"):
        widget.standardise = True
    with pytest.raises(cl.InputError, match="Unknown setting"):
        widget.set(colour="red")


def test_settings_and_keywords_take_effect():
    bench, explorer, run = cl.workbench(TABLE.to_csv()), cl.explore(TABLE), cl.step_kmeans()
    bench.k = 5
    explorer.set(k=5, method="ward")
    assert (bench.groups.max(), explorer.groups.max(), explorer.tree.method) == (5, 5, "ward")
    explorer.snap(rule="silhouette")
    assert explorer.groups.equals(cl.linkage(TABLE, "ward").cut(rule="silhouette"))
    run.restart(starts=5)
    assert run.seed == 5
