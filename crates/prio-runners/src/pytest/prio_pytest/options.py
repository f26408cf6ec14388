"""The options and the plugins that a test's result may rest on: all but those listed here."""

from __future__ import annotations

import pytest

# These only choose, order, distribute or report on tests.
_HARMLESS_PLUGINS = frozenset(
    ["allure-pytest", "prio-run", "pytest-cov", "pytest-html", "pytest-json-report"]
    + ["pytest-metadata", "pytest-random-order", "pytest-reportlog", "pytest-split"]
    + ["pytest-sugar", "pytest-testmon", "pytest-xdist"]
)
# The same for options, by the name of their group and of their destination.
_HARMLESS_OPTIONS = {
    "_anonymous": "file_or_dir",
    "collect": """collect_in_virtualenv collectonly continue_on_collection_errors deselect
        doctest_continue_on_failure doctestglob doctestmodules doctestreport ignore ignore_glob
        keepduplicates pyargs""",
    "cov": """cov_append cov_branch cov_config cov_context cov_fail_under cov_precision cov_report
        cov_source no_cov no_cov_on_fail""",
    # What `-c` and `--rootdir` lead to counts in their place.
    "debugconfig": "basetemp debug inifilename rootdir setupshow traceconfig",
    "general": """cacheclear failedfirst keyword last_failed_no_failures lf markexpr maxfail newfirst
        stepwise stepwise_reset stepwise_skip trace usepdb usepdb_cls""",
    "jsonreport": """json_report json_report_file json_report_indent json_report_omit
        json_report_summary json_report_verbosity""",
    "logging": "log_file log_file_date_format log_file_format log_file_mode",
    "pytest-metadata": "metadata metadata_from_json metadata_from_json_file",
    "pytest-random-order options": "random_order_bucket random_order_enabled random_order_seed",
    # pytest 7 files these here.
    "pytest-warnings": "continue_on_collection_errors inifilename maxfail rootdir",
    "reporting": "allure_report_dir clean_alluredir",
    "terminal reporting": """code_highlight color css disable_warnings durations durations_min
        fold_skipped force_short_summary force_sugar fulltrace htmlpath junitprefix no_header
        no_summary pastebin quiet report_log reportchars self_contained_html showcapture showlocals
        tb_summary tbstyle verbose xfail_tb xmlpath""",
    "xdist": """dist distload loadscopereorder looponfail maxprocesses maxschedchunk
        maxworkerrestart numprocesses px ramp rsyncdir rsyncignore testrunuid tx""",
}
_OWN_PLUGIN = "prio_pytest.entry"


def plugins_of(config: pytest.Config) -> list[str]:
    names = {dist.project_name for _, dist in config.pluginmanager.list_plugin_distinfo()}
    return sorted(names - _HARMLESS_PLUGINS)


def options_of(config: pytest.Config) -> dict[str, object]:
    parser = config._parser
    values: dict[str, object] = {}
    for group in [*parser._groups, parser._anonymous]:
        name = "_anonymous" if group is parser._anonymous else group.name
        harmless = _HARMLESS_OPTIONS.get(name, "").split()
        for option in group.options:
            value = getattr(config.option, option.dest, None)
            if option.dest not in harmless and value is not None:
                values[option.dest] = value
    values["plugins"] = sorted(set(config.getoption("plugins", None) or ()) - {_OWN_PLUGIN})
    # Unless it is given one, pytest-randomly draws a seed for each run.
    if "randomly_seed" in values:
        values["randomly_seed"] = getattr(config.known_args_namespace, "randomly_seed", None)
    return values


def settings_of(config: pytest.Config) -> dict[str, object]:
    """As pytest has parsed them, from whichever file."""
    parsed = vars(config).get("_inicfg") or vars(config).get("inicfg") or {}
    values = {name: getattr(value, "value", value) for name, value in parsed.items()}
    # These count as options.
    values.pop("addopts", None)
    return values
