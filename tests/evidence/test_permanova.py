import itertools
import subprocess

import numpy as np
import pytest

import clusterlab as cl
from tests.report.test_report import need_r

MEADOWS, PENGUINS = cl.datasets.meadows(), cl.datasets.penguins()[::4]


@pytest.mark.parametrize(
    ("d", "known"),
    [
        (cl.distances(MEADOWS.drop(columns="grazing"), "bray_curtis"), MEADOWS.grazing),
        (cl.distances(MEADOWS.drop(columns="grazing"), "jaccard"), MEADOWS.grazing),
        (cl.distances(PENGUINS.iloc[:, 1:], standardize=True), PENGUINS.species),
    ],
)
def test_the_spreads_equal_vegans(d, known, tmp_path):
    need_r()
    d.to_frame().assign(known=known).to_csv(tmp_path / "d.csv", index=False)
    script = """x <- read.csv("d.csv"); fit <- vegan::betadisper(as.dist(x[-ncol(x)]), x$known)
        cat(unlist(anova(fit)[1, 4:5]))"""
    (tmp_path / "a.R").write_text(script, encoding="utf-8")
    said = subprocess.check_output(["Rscript", "a.R"], cwd=tmp_path, encoding="utf-8")
    found = cl.permanova(d, known, 9).dispersion
    assert [found.f, found.p_value] == pytest.approx(list(map(float, said.split())), rel=2e-3)


def test_groups_that_differ_only_in_spread_are_not_said_to_differ_in_centre():
    known, passed, misled = ["few"] * 8 + ["many"] * 32, 0, 0
    for seed in range(20):
        table = (
            np.random.default_rng(seed).normal(size=(40, 4)) * np.repeat([3, 1], [8, 32])[:, None]
        )
        test = cl.permanova(table, known, 199)
        passed += test.p_value <= 0.05
        misled += "points to their centres" in str(test)
    assert (passed > 4, misled) == (True, 0)


def test_a_measurement_is_not_groups_but_a_dose_is():
    table = PENGUINS.iloc[:, 1:3]
    with pytest.raises(cl.InputError, match="look like a measurement"):
        cl.permanova(table, PENGUINS.body_mass_g)
    doses = np.resize([0.5, 1, 2], len(table))
    assert cl.permanova(table, doses, 9).groups == 3


@pytest.mark.parametrize("known", ["aaabbb", "aabbcc", "aabbbb"])
def test_the_lowest_p_is_the_share_of_shuffles_that_give_the_groups_back(known):
    def parts(labels):
        return {frozenset(i for i in range(6) if labels[i] == each) for each in labels}

    same = [parts(each) == parts(known) for each in itertools.permutations(known)]
    test = cl.permanova([0, 1, 2.5, 10, 12, 13], list(known))
    assert test.lowest_p == pytest.approx(np.mean(same))
    assert "too few specimens" in str(test)


def test_the_words_name_the_column_and_warn_of_circles():
    said = str(cl.permanova(PENGUINS.iloc[:, 1:], PENGUINS.species, 99))
    assert ("groups of species" in said, "known beforehand" in said) == (True, True)
