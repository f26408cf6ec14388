"""The names of the settings that count for whoever reads them. Each reads as a part of a sentence."""

from __future__ import annotations

ALL_VARIABLES = "the set of environment variables"
ENTRY_POINTS = "the set of installed entry points"

# What CI services, shells, terminals and test tools set anew for each run, job or window.
_PASSING_FAMILIES = (
    *("ACTIONS_", "AGENT_", "BITBUCKET_", "BUILDKITE_", "CI_", "CIRCLE_", "GITHUB_", "GITLAB_"),
    *("JENKINS_", "RUNNER_", "SYSTEM_", "TEAMCITY_", "TRAVIS_"),
    *("ITERM_", "KITTY_", "KONSOLE_", "SSH_", "TMUX", "VSCODE_", "WEZTERM_", "XDG_SESSION_"),
    *("COV_CORE_", "COVERAGE_", "PRIO_", "PYTEST_", "TOX_"),
)
_PASSING = frozenset(
    ["BUILD_BUILDID", "BUILD_BUILDNUMBER", "BUILD_ID", "BUILD_NUMBER", "BUILD_TAG", "BUILD_URL"]
    + ["BRANCH_NAME", "EXECUTOR_NUMBER", "GIT_BRANCH", "GIT_COMMIT", "JOB_NAME", "NODE_NAME"]
    + ["HOSTNAME", "INVOCATION_ID", "JOURNAL_STREAM", "SYSTEMD_EXEC_PID", "ImageVersion"]
    + ["_", "COLUMNS", "GPG_TTY", "LINES", "OLDPWD", "PWD", "SHLVL", "TERM_SESSION_ID", "WINDOWID"]
    + ["NODE_OPTIONS", "PYTHONHASHSEED", "PYTHONPATH", "WT_SESSION"]
)


def is_passing(variable: str) -> bool:
    """Such a variable counts only for the project's code and tests, where they read it by name."""
    return variable in _PASSING or variable.startswith(_PASSING_FAMILIES)


def of_variable(name: str) -> str:
    return f"the variable `{name}`"


def of_distribution(folder: str) -> str:
    """`folder` is the name of its `.dist-info` or `.egg-info`."""
    name = folder.rpartition(".")[0].partition("-")[0]
    return f"the installed version of `{name.lower()}`"
