"""prio's tox plugin. It passes on to the commands the variables that load prio's pytest plugin."""

from __future__ import annotations

import contextlib
import json
import os
from typing import Any

import pluggy

_VARIABLE = "PRIO_PYTEST"
_SEPARATORS = {"PYTHONPATH": os.pathsep, "PYTEST_ADDOPTS": " "}

_hook = pluggy.HookimplMarker("tox")


@_hook(optionalhook=True)
def tox_before_run_commands(tox_env: Any) -> None:
    # If this fails, prio says that it has not heard from pytest.
    with contextlib.suppress(Exception):
        handover = os.environ[_VARIABLE]
        variables = {_VARIABLE: handover}
        for name, addition in json.loads(handover)["added"].items():
            value = tox_env.environment_variables.get(name, "")
            if addition not in value:
                variables[name] = addition + _SEPARATORS[name] + value if value else addition
        tox_env.conf["set_env"].update(variables)
