//! The statistics against SciPy and statsmodels, on the cases that `make_cases.py` stored.

use approx::assert_relative_eq;
use prio_study::stats::{
    Effect, Paired, Regression, Summary, friedman, holm, one_way_anova, tukey, two_way_anova,
    wilcoxon,
};
use serde::Deserialize;

#[derive(Deserialize)]
struct Cases {
    one_way: Vec<OneWay>,
    two_way: Vec<TwoWay>,
    regression: Vec<Line>,
    paired: Vec<Differences>,
    friedman: Vec<Ranked>,
    holm: Vec<Vec<(f64, f64)>>,
}

#[derive(Deserialize)]
struct OneWay {
    groups: Vec<Vec<f64>>,
    anova: [f64; 3],
    pairs: Vec<[f64; 4]>,
    summary: [f64; 5],
}

#[derive(Deserialize)]
struct TwoWay {
    table: Vec<Vec<Vec<f64>>>,
    effects: [[f64; 3]; 3],
}

#[derive(Deserialize)]
struct Line {
    points: Vec<(f64, f64)>,
    line: [f64; 3],
    bands: Vec<(f64, [f64; 2])>,
}

#[derive(Deserialize)]
struct Differences {
    differences: Vec<f64>,
    answers: [f64; 4],
}

#[derive(Deserialize)]
struct Ranked {
    units: Vec<Vec<f64>>,
    test: [f64; 2],
    mean_ranks: Vec<f64>,
}

fn cases() -> Cases {
    serde_json::from_str(include_str!("cases.json")).unwrap()
}

/// To five significant digits, or to nine decimals for a tiny *p*.
#[track_caller]
fn agree<const N: usize>(ours: [f64; N], theirs: [f64; N]) {
    assert_relative_eq!(&ours[..], &theirs[..], max_relative = 1e-5, epsilon = 1e-9);
}

fn row(effect: Effect) -> [f64; 3] {
    [effect.f, effect.p, effect.eta_squared]
}

#[test]
fn anova_agrees_with_scipy_and_statsmodels() {
    for case in cases().one_way {
        agree(row(one_way_anova(&case.groups).unwrap()), case.anova);
    }
    for case in cases().two_way {
        let ours = two_way_anova(&case.table).unwrap();
        for (ours, theirs) in [ours.rows, ours.columns, ours.interaction].iter().zip(case.effects) {
            agree(row(*ours), theirs);
        }
    }
}

#[test]
fn tukeys_test_and_the_effect_sizes_agree_with_scipy() {
    for case in cases().one_way {
        let ours = tukey(&case.groups).unwrap();
        assert_eq!(ours.len(), case.pairs.len());
        for (ours, theirs) in ours.iter().zip(case.pairs) {
            agree([ours.difference, ours.p, ours.cohens_d, ours.a12], theirs);
        }
    }
}

#[test]
fn a_summary_agrees_with_scipy() {
    for case in cases().one_way {
        let ours = Summary::of(&case.groups[0]).unwrap();
        let deviation = ours.deviation.unwrap();
        let high = ours.mean + ours.margin.unwrap();
        agree(
            [deviation, high, ours.lower_quartile, ours.median, ours.upper_quartile],
            case.summary,
        );
    }
}

#[test]
fn regression_bands_agree_with_statsmodels() {
    for case in cases().regression {
        let ours = Regression::fit(&case.points).unwrap();
        agree([ours.intercept, ours.slope, ours.r_squared], case.line);
        for (x, theirs) in case.bands {
            agree(ours.band(x).into(), theirs);
        }
    }
}

#[test]
fn wilcoxons_test_and_the_paired_interval_agree_with_scipy() {
    for case in cases().paired {
        let Paired { wilcoxon, difference, margin, .. } = Paired::of(&case.differences).unwrap();
        let low = difference - margin.unwrap();
        let high = difference + margin.unwrap();
        agree([wilcoxon.statistic, wilcoxon.p, low, high], case.answers);
    }
}

#[test]
fn friedmans_test_agrees_with_scipy() {
    for case in cases().friedman {
        let ours = friedman(&case.units).unwrap();
        agree([ours.statistic, ours.p], case.test);
        assert_relative_eq!(&ours.mean_ranks[..], &case.mean_ranks[..], max_relative = 1e-9);
    }
}

#[test]
fn holms_correction_agrees_with_statsmodels() {
    for case in cases().holm {
        let (p_values, theirs): (Vec<f64>, Vec<f64>) = case.into_iter().unzip();
        assert_relative_eq!(&holm(&p_values)[..], &theirs[..], max_relative = 1e-9);
    }
}

#[test]
fn too_little_data_gives_no_answer_and_no_nan() {
    assert_eq!(one_way_anova(&[[0.1, 0.2]]), None);
    assert_eq!(one_way_anova(&[[0.1], [0.2]]), None);
    assert_eq!(tukey(&[[0.1; 3], [0.7; 3]]), None);
    assert_eq!(tukey(&[vec![0.1, 0.2], vec![]]), None);
    assert_eq!(two_way_anova(&[vec![[0.1, 0.2], [0.3, 0.5]]]), None);
    assert_eq!(Regression::fit(&[(0.0, 0.0), (1.0, 1.0)]), None);
    assert_eq!(Regression::fit(&[(0.1, 0.0), (0.1, 1.0), (0.1, 2.0)]), None);
    assert_eq!(Summary::of(&[0.5]).unwrap().deviation, None);
    assert_eq!(Paired::of(&[]), None);
    assert_eq!(Paired::of(&[0.5]).unwrap().margin, None);
    assert_eq!(wilcoxon(&[0.0; 60]).p, 1.0);
    assert_eq!(friedman(&[[0.1, 0.2]]), None);
    assert_eq!(friedman(&[[0.1, 0.1], [0.2, 0.2]]), None);
    assert_eq!(friedman(&[[0.1], [0.2]]), None);
}
