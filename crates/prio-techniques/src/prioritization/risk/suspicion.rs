use prio_core::{Coverage, Evidence, Level};

use crate::fault_index;
use crate::greedy::ones;

pub(super) fn param(i: usize) -> f64 {
    static P: std::sync::OnceLock<Vec<f64>> = std::sync::OnceLock::new();
    P.get_or_init(|| {
        let names = [
            "floor",
            "keep",
            "unchanged",
            "fi",
            "size",
            "rare",
            "beta",
            "wf",
            "ws",
            "wb",
            "max",
            "fiexp",
            "focus",
        ];
        let mut v = vec![0.0002, 0.3, 0.01, 0.5, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 12.0, 1.0, 0.0];
        for kv in std::env::var("P").unwrap_or_default().split_whitespace() {
            let (k, x) = kv.split_once('=').unwrap();
            v[names.iter().position(|n| *n == k).unwrap()] = x.parse().unwrap();
        }
        v
    })[i]
}

pub(super) struct Suspicion<'a> {
    layers: Vec<Layer<'a>>,
}

struct Layer<'a> {
    coverage: &'a Coverage,
    weights: Vec<f64>,
    passes: Vec<u8>,
    live: Vec<u64>,
    focus: Vec<f64>,
}

impl<'a> Suspicion<'a> {
    pub(super) fn new(evidence: &'a Evidence) -> Self {
        let index = fault_index(evidence).ok();
        let changed: std::collections::HashSet<usize> =
            evidence.change().iter().flat_map(|c| c.functions.iter().copied()).collect();
        let mut layers = Vec::new();
        let only_functions = evidence.finest_level() == Some(Level::Function);
        let mut sum = 0.0;
        for (level, share) in [
            (Level::Function, if only_functions { 1.0 } else { param(7) }),
            (Level::Statement, param(8)),
            (Level::Branch, param(9)),
        ] {
            let Some(coverage) = evidence.coverage(level).filter(|_| share > 0.0) else { continue };
            sum += share;
            let counts = coverage.matrix().column_counts();
            let n = counts.len();
            let mut sizes = std::collections::HashMap::new();
            for e in 0..n {
                if counts[e] > 0 {
                    *sizes.entry(coverage.function_of(e)).or_insert(0.0) += 1.0f64;
                }
            }
            let norm = |f: &dyn Fn(usize) -> f64| {
                let v: Vec<f64> = (0..n).map(|e| if counts[e] > 0 { f(e) } else { 0.0 }).collect();
                let t: f64 = v.iter().sum();
                (t > 0.0).then(|| v.iter().map(|x| x / t).collect::<Vec<f64>>())
            };
            let size = |e: usize| sizes[&coverage.function_of(e)].powf(-param(4));
            let flat = norm(&|e| (counts[e] as f64).powf(-param(5))).unwrap_or(vec![0.0; n]);
            let fi = index.as_ref().and_then(|ix| {
                norm(&|e| {
                    flat[e]
                        * size(e)
                        * coverage
                            .function_of(e)
                            .and_then(|f| ix.get(f))
                            .copied()
                            .unwrap_or(0.0)
                            .powf(param(11))
                })
            });
            let mix = |a: Vec<f64>, b: Option<Vec<f64>>, s: f64| match b {
                Some(b) => a.iter().zip(b).map(|(a, b)| a * (1.0 - s) + b * s).collect(),
                None => a,
            };
            let base = mix(flat.clone(), fi, param(3));
            let ch = norm(&|e| {
                base[e]
                    * size(e)
                    * f64::from(coverage.function_of(e).is_some_and(|f| changed.contains(&f)))
            });
            let w = mix(base, ch, 1.0 - param(2));
            let weights: Vec<f64> = (0..n)
                .map(|e| {
                    share * w[e] * coverage.function_of(e).map_or(1.0, |f| evidence.criticality(f))
                })
                .collect();
            let focus = (0..evidence.test_count())
                .map(|t| (coverage.matrix().row_count(t).max(1) as f64 / n as f64).powf(param(12)))
                .collect();
            layers.push(Layer {
                coverage,
                weights,
                passes: vec![0; n],
                live: vec![u64::MAX; n.div_ceil(64)],
                focus,
            });
        }
        let total: f64 = layers.iter().flat_map(|l| &l.weights).sum();
        let _ = sum;
        if total > 0.0 {
            layers.iter_mut().flat_map(|l| &mut l.weights).for_each(|w| *w /= total);
        }
        Self { layers }
    }

    pub(super) fn reached_by(&self, test: usize) -> f64 {
        let mut sum = 0.0;
        for layer in &self.layers {
            for (word, bits) in layer.coverage.matrix().words(test) {
                sum += layer.focus[test]
                    * ones(bits & layer.live[word])
                        .map(|bit| layer.weights[word * 64 + bit])
                        .sum::<f64>();
            }
        }
        sum
    }

    pub(super) fn pass(&mut self, test: usize) {
        for layer in &mut self.layers {
            for (word, bits) in layer.coverage.matrix().words(test) {
                for bit in ones(bits & layer.live[word]) {
                    let e = word * 64 + bit;
                    let j = f64::from(layer.passes[e]);
                    layer.weights[e] *= if param(6) > 0.0 {
                        let b = param(6) * param(1) / (1.0 - param(1));
                        (b + j) / (b + param(6) + j)
                    } else {
                        param(1)
                    };
                    layer.passes[e] += 1;
                    if j + 1.0 >= param(10) {
                        layer.live[word] &= !(1 << bit);
                    }
                }
            }
        }
    }
}

pub(super) fn changed_functions_reached(evidence: &Evidence) -> Vec<usize> {
    let (Some(coverage), Some(change)) = (evidence.coverage(Level::Function), evidence.change())
    else {
        return vec![0; evidence.test_count()];
    };
    (0..evidence.test_count())
        .map(|test| {
            change.functions.iter().filter(|&&f| coverage.matrix().contains(test, f)).count()
        })
        .collect()
}
