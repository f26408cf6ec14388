"""Prints cases.json: random data, with what SciPy and statsmodels make of it.

pip install scipy statsmodels && python make_cases.py > cases.json
"""

import itertools
import json
import random
import statistics

import pandas as pd
import scipy
import statsmodels.api as sm  # type: ignore[import-untyped]
from scipy import stats
from statsmodels.formula.api import ols  # type: ignore[import-untyped]
from statsmodels.stats.multitest import multipletests  # type: ignore[import-untyped]

RANDOM = random.Random(1)


def sample(size: int, mean: float) -> list[float]:
    """Rounded, so that some values tie."""
    return [round(RANDOM.gauss(mean, 0.1), 2) for _ in range(size)]


def one_way(sizes: list[int], step: float) -> dict[str, object]:
    groups = [sample(size, 0.5 + step * number) for number, size in enumerate(sizes)]
    anova, tukey = stats.f_oneway(*groups), stats.tukey_hsd(*groups)
    rows = [(value, str(number)) for number, group in enumerate(groups) for value in group]
    fit = ols("y ~ group", pd.DataFrame(rows, columns=["y", "group"])).fit()
    pairs = [
        [
            tukey.statistic[b, a],
            tukey.pvalue[b, a],
            tukey.statistic[b, a] / fit.mse_resid**0.5,
            stats.mannwhitneyu(groups[b], groups[a]).statistic / (sizes[a] * sizes[b]),
        ]
        for a, b in itertools.combinations(range(len(groups)), 2)
    ]
    first = groups[0]
    return {
        "groups": groups,
        "anova": [anova.statistic, anova.pvalue, fit.rsquared],
        "pairs": pairs,
        "summary": [
            statistics.stdev(first),
            stats.ttest_1samp(first, statistics.mean(first)).confidence_interval().high,
            *statistics.quantiles(first, method="inclusive"),
        ],
    }


def two_way(height: int, width: int, size: int, step: float) -> dict[str, object]:
    table = [[sample(size, 0.5 + step * (a + b)) for b in range(width)] for a in range(height)]
    rows = [(y, a, b) for a in range(height) for b in range(width) for y in table[a][b]]
    anova = sm.stats.anova_lm(ols("y ~ C(a) * C(b)", pd.DataFrame(rows, columns=[*"yab"])).fit())
    anova["eta"] = anova["sum_sq"] / anova["sum_sq"].sum()
    return {"table": table, "effects": anova[["F", "PR(>F)", "eta"]].values[:3].tolist()}


def regression(size: int) -> dict[str, object]:
    xs = sample(size, 0.7)
    ys = [sample(1, 0.2 + 0.8 * x)[0] for x in xs]
    fit = sm.OLS(ys, sm.add_constant(xs)).fit()
    at = [0.0, 0.4, 0.7, 1.0]
    bands = fit.get_prediction(sm.add_constant(at)).conf_int().tolist()
    return {
        "points": list(zip(xs, ys, strict=True)),
        "line": [*fit.params, fit.rsquared],
        "bands": list(zip(at, bands, strict=True)),
    }


def paired(size: int, mean: float, digits: int) -> dict[str, object]:
    """Few digits give ties and zeros, which change how Wilcoxon's p is found."""
    differences = [round(RANDOM.gauss(mean, 0.1), digits) for _ in range(size)]
    test = stats.wilcoxon(differences)
    low, high = stats.ttest_1samp(differences, 0).confidence_interval()
    return {"differences": differences, "answers": [test.statistic, test.pvalue, low, high]}


def friedman(count: int, width: int, step: float) -> dict[str, object]:
    units = [[sample(1, 0.5 + step * at)[0] for at in range(width)] for _ in range(count)]
    test = stats.friedmanchisquare(*zip(*units, strict=True))
    ranks = stats.rankdata([[-value for value in unit] for unit in units], axis=1)
    return {"units": units, "test": [*test], "mean_ranks": ranks.mean(axis=0).tolist()}


def holm(size: int) -> list[tuple[float, float]]:
    p_values = [round(RANDOM.random() ** 4, 3) for _ in range(size)]
    return list(zip(p_values, multipletests(p_values, method="holm")[1], strict=True))


CASES = {
    "made_with": f"SciPy {scipy.__version__}, statsmodels {sm.__version__}",
    "one_way": [
        one_way([2, 2], 0.3),
        one_way([3, 2, 2], 0.2),
        one_way([5, 9, 14, 6], 0.06),
        one_way([10] * 14, 0.015),
        one_way([500] * 5, 0.006),
    ],
    "two_way": [two_way(2, 2, 2, 0.1), two_way(3, 4, 8, 0.02), two_way(5, 4, 100, 0.004)],
    "regression": [regression(3), regression(12), regression(50)],
    "paired": [
        paired(size, mean, digits)
        for size in [3, 9, 13, 14, 29, 50, 51, 200]
        for mean, digits in [(0.06, 6), (-0.02, 6), (0.08, 1), (-0.03, 2)]
    ],
    "friedman": [friedman(2, 3, 0.1), friedman(9, 4, 0.05), friedman(19, 18, 0.005)],
    "holm": [holm(1), holm(4), holm(19)],
}
print(json.dumps(CASES, separators=(",", ":")))
