import itertools
import subprocess

import numpy as np
import pandas as pd
import pytest

import clusterlab as cl
from clusterlab.report.scripts import r_script
from tests.report.test_report import INPUTS, analysis_of, need_r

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
    assert "too few observations" in str(test)


def test_the_words_name_the_column_and_warn_of_circles():
    said = str(cl.permanova(PENGUINS.iloc[:, 1:], PENGUINS.species, 99))
    assert ("groups of species" in said, "known beforehand" in said) == (True, True)


ONE_ALONE = pd.read_csv(INPUTS / "other-fields/group_of_one.csv")


def test_a_group_of_one_takes_no_part_in_the_test_of_spread():
    test = cl.permanova(ONE_ALONE.drop(columns="g"), ONE_ALONE.g, metric="bray_curtis")
    assert (test.groups, test.dispersion.p_value) == (3, pytest.approx(0.15, abs=0.005))
    assert test.dispersion.spreads.isna().to_dict() == {"A": False, "B": False, "C": True}
    assert "leaves out C" in str(test)


@pytest.mark.parametrize("known", ["AAAAAABBBBBBC", "CAAAAA  BBBBD", "AAAAAAAAAAAAC"])
def test_the_reports_r_leaves_it_out_too(known, tmp_path):
    need_r()
    counts = ONE_ALONE.drop(columns="g")
    groups = pd.Series(list(known)).replace(" ", None)
    analysis = analysis_of(counts, cl.linkage(counts, metric="bray_curtis"), 2, groups)
    ending = 'cat("FOUND", if (exists("spread")) unlist(spread[1, 4:5]) else c(NaN, NaN))'
    (tmp_path / "a.R").write_text(r_script(analysis) + ending, encoding="utf-8")
    said = subprocess.check_output(["Rscript", "a.R"], cwd=tmp_path, encoding="utf-8")
    theirs = list(map(float, said.partition("FOUND")[2].split()))
    ours = analysis.permanova.dispersion
    assert [ours.f, ours.p_value] == pytest.approx(theirs, rel=2e-3, nan_ok=True)


def test_the_spreads_cannot_be_overwritten():
    found = cl.permanova([0, 1, 2, 10, 13, 16], list("aaabbb"), 9).dispersion
    spreads = found.spreads
    spreads[:] = 0
    assert found.spreads.tolist() == pytest.approx([2 / 3, 2])
