"""Subjects, metrics and cost models, against answers worked by hand, and bad input."""

import numpy as np
import pandas as pd
import polars as pl
import prio_study as ps
import pytest
from scipy import sparse, stats

GRID = {"test": ["a", "b", "c"], "cost": [1.0, 2.0, 7.0], "crash": [0, 0, 1], "typo": [0, 1, 1]}
DETECTS = [[0, 0], [0, 1], [1, 1]]
FAULTS = ps.Faults(DETECTS, severities=[3, 1])
EVIDENCE = ps.Evidence(GRID["cost"], {"function": DETECTS}, changed=[0])


def test_the_metrics_and_models_match_a_count_by_hand():
    order, costs = [1, 2, 0], GRID["cost"]
    assert ps.apfd(order, FAULTS) == pytest.approx(1 - 3 / 6 + 1 / 6)
    assert ps.apfdc(order, costs, FAULTS) == pytest.approx((3 * 4.5 + 1 * 9) / 40)
    assert ps.delay(order, costs, FAULTS) == 3 * 9 + 1 * 2
    assert ps.assess_selection([1], costs, FAULTS, fault=2) == ps.Assessment(
        2, 8, 1, 8 / 3, "below"
    )
    assert ps.assess_reduction([([2], costs, FAULTS)] * 2, fixed_analysis=1).savings == 5
    at_random = 3 * (7 + 3 / 2) + 1 * (1 / 3 + 9 / 2)
    assert ps.assess_prioritization(order, costs, FAULTS).savings == pytest.approx(at_random - 29)


def test_techniques_order_select_and_reduce():
    assert ps.order("fn-addtl", EVIDENCE).tolist() == [1, 2, 0]
    assert ps.order("optimal", EVIDENCE, faults=FAULTS).tolist() == [2, 0, 1]
    assert ps.select("modified", EVIDENCE).tolist() == [2]
    assert ps.reduce("ghs", EVIDENCE).tolist() == [2]


@pytest.mark.parametrize(
    "spell", [np.array, sparse.csr_matrix, sparse.coo_array, pd.DataFrame, np.asfortranarray]
)
def test_a_matrix_is_the_same_however_it_is_given(spell):
    assert ps.Faults(spell(DETECTS)).detections.dense().tolist() == DETECTS


@pytest.mark.parametrize(
    "spell", [dict, pd.DataFrame, pl.DataFrame, lambda it: pd.DataFrame(it).set_index("test")]
)
def test_a_frame_is_the_same_however_it_is_given(spell):
    step = ps.Subject.from_frame("grid", spell(GRID)).step()
    assert (step.tests, step.evidence.costs.tolist()) == (GRID["test"], GRID["cost"])
    assert step.faults.detections.dense().tolist() == DETECTS


def test_a_history_is_the_same_from_a_file_a_frame_and_arrays(runs, history_file):
    histories = [
        ps.History.load(history_file.parent),
        ps.History.from_frame("frame", pl.read_csv(history_file)),
        ps.History.from_arrays("arrays", *runs),
    ]
    first, *others = (ps.replay(it, "risk").summary for it in histories)
    assert first["scored_runs"] > 20 and others == [first, first]


def test_the_shipped_subjects_load_by_name():
    assert [ps.Subject.load(name).name for name in ps.SUBJECTS] == list(ps.SUBJECTS)
    assert {"space", "bash", "marshmallow", "starlette", "commons-cli", "ufo"} <= set(ps.SUBJECTS)


def test_evidence_of_your_own_has_the_names_that_it_is_given():
    names = {"test_names": ["test_add", "test_pay"], "function_names": ["add", "pay"]}
    evidence = ps.Evidence([1, 1], {"function": np.ones((2, 2), bool)}, changed=[1], **names)
    assert evidence.changed_names == ["pay"]
    assert ps.order("bm25", evidence).tolist() == [1, 0]


def test_a_comparison_agrees_with_scipy():
    own, rival = np.random.default_rng(3).random((2, 12))
    lead = pl.DataFrame(ps.compare("own", {"own": own, "rival": rival})).row(0, named=True)
    assert lead["difference"] == pytest.approx((own - rival).mean())
    assert lead["p"] == pytest.approx(stats.wilcoxon(own, rival).pvalue)


def study_with(order):
    subject = ps.Subject("s", EVIDENCE, FAULTS, suites={"all": [0, 1, 2]})
    return ps.study(subject, {"mine": lambda _: order}, seeds=0)


@pytest.mark.parametrize(
    ("cause", "mistake"),
    [
        ("costs: -1 is negative", lambda: ps.Evidence([1, -1])),
        ("costs: NaN", lambda: ps.Evidence([np.nan])),
        (r"has the shape \(3, 2\)", lambda: ps.Evidence(DETECTS)),
        ("expected 2 rows of coverage", lambda: ps.Evidence([1, 1], {"function": DETECTS})),
        ("not `line`", lambda: ps.Evidence([1, 1, 1], {"line": DETECTS})),
        ("negative or missing", lambda: ps.Faults([[np.nan]])),
        ("booleans or counts", lambda: ps.Faults([["x"]])),
        ("which is the limit", lambda: ps.Faults(sparse.csr_array((2, 10**12)))),
        ("expected 2 severities", lambda: ps.Faults(DETECTS, [1])),
        ("2 costs, and 3 rows", lambda: ps.apfdc([0], [1, 1], FAULTS)),
        ("no test 3", lambda: ps.apfd([3], FAULTS)),
        ("`mine`: test 0 stands twice", lambda: study_with([0, 0, 1])),
        ("`mine`: it omits test 1", lambda: study_with([0, 2])),
        ("holds -1", lambda: study_with([0, 1, -1])),
        ("whole numbers", lambda: study_with([0.0, 1.0, 2.0])),
        ("is NoneType", lambda: study_with(None)),
        ("cannot name a technique", lambda: ps.study("space", lambda it: it)),
        ("cannot name a technique", lambda: ps.study("space", {"original": len})),
        ("no technique `best`", lambda: ps.study("space", "best")),
        ("more than one subject", lambda: ps.study(["space", "space"])),
        ("no price `miss`", lambda: ps.assess_selection([], [1, 1, 1], FAULTS, miss=1)),
        ("two tests are called `a`", lambda: ps.Subject("s", EVIDENCE, FAULTS, tests="aba")),
        ("no fault 5", lambda: ps.Subject("s", EVIDENCE, FAULTS, versions={"v": ps.Version([5])})),
        ("line 3", lambda: ps.Subject.from_frame("g", {**GRID, "cost": [1, -2, 3]})),
        ("line 2", lambda: ps.History.from_arrays("h", [[0, 1]], [-1, 1])),
        ("has the shape", lambda: ps.History.from_arrays("h", [[0, 1]], [1, 1, 1])),
    ],
)
def test_bad_input_raises_an_error_that_names_the_cause(cause, mistake):
    with pytest.raises(ValueError, match=cause):
        mistake()


def test_what_is_missing_has_an_exception_of_its_own(tmp_path):
    with pytest.raises(ps.MissingEvidence, match="st-addtl needs statement coverage"):
        ps.order("st-addtl", EVIDENCE)
    with pytest.raises(FileNotFoundError):
        ps.Subject.load(tmp_path / "gone")


def test_no_technique_panics_on_functions_that_the_coverage_lacks():
    evidence = ps.Evidence(
        [0, 1, 1],
        {"statement": DETECTS, "function": np.zeros((3, 1))},
        functions={"statement": [7, -1]},
        criticality=[2],
        fault_index=[1] * 9,
        changed=[99],
    )
    sizes = {"suites": {"all": [0, 1, 2]}, "versions": {"v": ps.Version([0, 1])}}
    subject = ps.Subject("odd", evidence, FAULTS, fault_functions=[50, -1], **sizes)
    assert "risk" in ps.study(subject, all_techniques=True, seeds=0).summary["techniques"]
    assert ps.select("modified-non-core", evidence).size == 0
