"""The studies and replay, against the command and against plain Python."""

import json
import os
import signal
import threading
import time
import traceback

import numpy as np
import pandas as pd
import polars as pl
import prio_study as ps
import pytest


def additional(evidence):
    """`fn-addtl` as the 2001 paper describes it."""
    covers = [set(row.tolist()) for row in evidence.coverage("function")]
    weights, costs = evidence.criticality.tolist(), evidence.costs.tolist()
    left, order, covered = list(range(len(evidence))), [], set()

    def worth(test):
        return sum(weights[function] for function in covers[test] - covered) / costs[test]

    while left:
        best = max(left, key=worth)
        if worth(best) == 0 and covered:
            covered = set()
            continue
        order.append(best)
        left.remove(best)
        covered |= covers[best]
    return order


def files_in(folder):
    return {it.relative_to(folder): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def test_space_gives_the_commands_files(prio, root, tmp_path):
    prio("study", root / "data/space", "--seeds=0", "--out", tmp_path / "command")
    report = ps.study("space", seeds=0)
    report.save(tmp_path / "python")
    assert files_in(tmp_path / "python") == files_in(tmp_path / "command")
    written = pl.read_csv(tmp_path / "command/observations.csv")
    assert report.tables["observations"]["apfdc"] == written["apfdc"].to_list()
    assert len(written) == 18_000


def test_a_replay_gives_the_commands_figures_and_files(prio, history_file, tmp_path):
    printed = json.loads(prio("replay", history_file, "--json", "--out", tmp_path / "command"))
    history = ps.History.load(history_file)
    history.name = "history"
    report = ps.replay(history)
    report.save(tmp_path / "python")
    assert {"schema": 1, **report.summary} == printed
    assert files_in(tmp_path / "python") == files_in(tmp_path / "command")


@pytest.mark.parametrize("threads", [1, 3])
def test_fn_addtl_in_plain_python_gives_the_same_observations(small, threads):
    report = ps.study(small, additional, seeds=0, threads=threads)
    frame = pd.DataFrame(report.tables["observations"])
    own, built_in = (frame[frame.technique == it].apfdc for it in ["additional", "fn-addtl"])
    assert own.nunique() > 50
    np.testing.assert_array_equal(own, built_in)
    leads = pl.DataFrame(report.leads())
    assert leads.filter(rival="fn-addtl")["difference"].to_list() == [0]


def test_the_draws_are_those_of_the_study(small):
    frame = pl.DataFrame(ps.study(small, seed=7, seeds=0).tables["observations"])
    expected = frame.filter(technique="fn-addtl").drop("technique").rows()
    found = []
    for draw in small.draws(seed=7):
        apfdc = ps.apfdc(ps.order("fn-addtl", draw.evidence), draw.evidence.costs, draw.faults)
        found.append((draw.suite, draw.version, draw.costs, draw.severities, apfdc))
        covers = small.step().evidence.coverage().dense()[[int(test) for test in draw.tests]]
        np.testing.assert_array_equal(draw.evidence.coverage().sparse().toarray(), covers)
    assert found == expected


def test_the_cases_share_one_coverage_that_nobody_can_alter(small):
    seen = []

    def look(evidence):
        seen.append(evidence.coverage().indices)
        return range(len(evidence))

    ps.study(small, look, seeds=0)
    assert len(seen) == 4 * 3 * 9
    assert all(np.shares_memory(it, seen[0]) and not it.flags.writeable for it in seen)


def test_a_callable_that_lacks_its_evidence_is_left_out_with_a_note(small):
    report = ps.study(small, {"by-branch": lambda it: it.coverage("branch")}, seeds=0)
    assert "`by-branch` needs branch coverage, and is left out." in report.summary["notes"]


def test_a_learner_hears_of_a_run_only_after_it_has_ordered_it(runs):
    failed, seconds = runs
    events = []

    class Learner:
        heard = 0

        def __call__(self, evidence):
            events.append(("order", self.heard))
            past = evidence.past["failures"]
            np.testing.assert_array_equal(past, failed[: self.heard + 1].sum(axis=0))
            return np.argsort(-past)

        def learn(self, evidence, outcome, times):
            self.heard += 1
            events.append(("learn", self.heard))
            np.testing.assert_array_equal([outcome, times], [it[self.heard] for it in runs])

    histories = [ps.History.from_arrays(name, failed, seconds) for name in "ab"]
    report = ps.replay(histories, [Learner(), "risk"])
    assert events == 2 * [it for run in range(59) for it in [("order", run), ("learn", run + 1)]]
    assert report.leads()["rival"] == ["risk"]
    assert report.parts["a"].tables["scores"]["technique"] == ["Learner", "risk"]


def test_an_exception_comes_back_with_its_own_traceback(small, runs):
    def broken(evidence):
        return 1 / 0

    history = ps.History.from_arrays("h", *runs)
    for run in [lambda: ps.study(small, broken), lambda: ps.replay(history, broken)]:
        with pytest.raises(ZeroDivisionError) as caught:
            run()
        assert traceback.extract_tb(caught.value.__traceback__)[-1].line == "return 1 / 0"


def test_other_threads_run_progress_shows_and_ctrl_c_stops_the_work(small, capsys):
    calls = []

    def slow(evidence):
        calls.append(time.sleep(0.01))
        return range(len(evidence))

    def interrupt():
        while len(calls) < 30:
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    # A job that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        ps.study("space", slow, seeds=0, threads=1, progress=True)
    stopped_at = len(calls)
    time.sleep(0.2)
    assert len(calls) <= stopped_at + 1 < 4500
    assert " of 500 cases" in capsys.readouterr().err


def test_a_notebook_gets_the_page_and_names_stay_text(small):
    step = small.step()
    versions = {"=1+1": ps.Version([0, 1])}
    report = ps.study(ps.Subject("<b>", step.evidence, step.faults, versions=versions), seeds=0)
    assert "<b>" not in report.html and report._repr_html_().count("<") == 2
    assert report.figures["techniques"]._repr_svg_().startswith("<svg")
    assert set(report.tables["versions"]["version"]) == {"=1+1"}


@pytest.mark.parametrize("example", [0, 1])
def test_the_guides_examples_run(example, root, history_file, monkeypatch, capsys):
    monkeypatch.chdir(history_file.parent)
    blocks = (root / "docs/python.md").read_text().split("```python\n")[1:]
    exec(blocks[example].split("```")[0], {"__name__": "example"})  # noqa: S102
    assert "risk" in capsys.readouterr().out


def test_a_callable_sees_the_names_in_the_study_of_real_faults(root):
    seen = set()

    def namesakes_first(evidence):
        seen.update(evidence.test_names, evidence.function_names, evidence.changed_names)
        words = [name.rpartition(".")[2] for name in evidence.changed_names]
        unlike = [not any(word in name for word in words) for name in evidence.test_names]
        return np.lexsort((evidence.costs, unlike))

    report = ps.study(["commons-csv", "bash"], namesakes_first, real_faults=True)
    for table in ["test-names", "function-names"]:
        names = pd.read_csv(root / f"data/commons-csv/{table}.tsv", sep="\t").name
        assert set(names) <= seen
    scores = pd.DataFrame(report.tables["versions"]).groupby("technique").apfdc.mean()
    assert scores["random"] < scores["namesakes_first"] < scores["optimal"]
    assert "risk" in report.leads()["rival"]
    assert report.findings[-1].startswith("bash is left out")
