import os
import subprocess
from pathlib import Path

import numpy as np
import prio_study as ps
import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def prio():
    """Runs the command that $PRIO names."""
    if "PRIO" not in os.environ:
        pytest.skip("PRIO does not name the command")

    def run(*words):
        line = [os.environ["PRIO"], *map(str, words)]
        return subprocess.run(line, check=True, capture_output=True, text=True).stdout

    return run


@pytest.fixture(scope="session")
def small():
    """A simulated subject of 30 tests, 20 functions and 6 faults."""
    random = np.random.default_rng(1)
    covers = random.random((30, 20)) < 0.2
    places = random.choice(20, 6, replace=False)
    faults = ps.Faults(covers[:, places] & (random.random((30, 6)) < 0.6))
    return ps.Subject(
        "small",
        ps.Evidence(np.ones(30), {"function": covers}),
        faults,
        fault_functions=places,
        versions={f"v{at}": ps.Version([at, at + 3], places[[at, at + 3]]) for at in range(3)},
        suites={f"s{at}": random.permutation(30)[:24] for at in range(4)},
    )


@pytest.fixture(scope="session")
def runs():
    """A simulated history of 60 runs of 12 tests, in which failures tend to last."""
    random = np.random.default_rng(2)
    failed = random.random((60, 12)) < np.linspace(0, 0.15, 12)
    failed[1:] |= failed[:-1] & (random.random((59, 12)) < 0.6)
    return failed, random.uniform(1, 5, (60, 12))


@pytest.fixture
def history_file(runs, tmp_path):
    rows = [
        f"{run},{test},{runs[1][run, test]},{'fail' if failed else 'pass'}\n"
        for (run, test), failed in np.ndenumerate(runs[0])
    ]
    path = tmp_path / "history.csv"
    path.write_text("build,test,duration,outcome\n" + "".join(rows))
    return path
