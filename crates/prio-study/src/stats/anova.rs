use serde::Serialize;
use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use super::basics::{ALPHA, mean, squares, vary};

/// One row of an analysis of variance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The sum of squares that the factor accounts for.
    pub sum_of_squares: f64,
    /// Its degrees of freedom.
    pub freedom: usize,
    /// The degrees of freedom within the groups.
    pub residual_freedom: usize,
    /// The *F* statistic.
    pub f: f64,
    /// The chance of so large an *F* if the factor had no effect.
    pub p: f64,
    /// The effect's size, η²: the share of all variance that the factor accounts for.
    pub eta_squared: f64,
}

impl Effect {
    /// Whether *p* is below [`ALPHA`].
    pub fn is_significant(&self) -> bool {
        self.p < ALPHA
    }
}

/// An analysis of variance with two crossed factors.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TwoWay {
    /// The factor that varies from row to row.
    pub rows: Effect,
    /// The factor that varies along a row.
    pub columns: Effect,
    /// How far the effect of each depends on the other.
    pub interaction: Effect,
}

/// Some groups' variance, split into the part between them and the part within.
pub(super) struct Variance {
    between: f64,
    within: f64,
    pub(super) freedom: usize,
}

impl Variance {
    pub(super) fn of(groups: &[impl AsRef<[f64]>]) -> Option<Self> {
        let groups: Vec<&[f64]> = groups.iter().map(AsRef::as_ref).collect();
        let overall = mean(groups.iter().copied().flatten().copied())?;
        let mut variance = Self { between: 0.0, within: 0.0, freedom: 0 };
        for group in &groups {
            variance.between +=
                group.len() as f64 * (mean(group.iter().copied())? - overall).powi(2);
            variance.within += squares(group);
            variance.freedom += group.len() - 1;
        }
        groups.into_iter().any(vary).then_some(variance)
    }

    pub(super) fn mean_square(&self) -> f64 {
        self.within / self.freedom as f64
    }

    fn effect(&self, sum_of_squares: f64, freedom: usize) -> Option<Effect> {
        let chance = FisherSnedecor::new(freedom as f64, self.freedom as f64).ok()?;
        let f = sum_of_squares / freedom as f64 / self.mean_square();
        Some(Effect {
            sum_of_squares,
            freedom,
            residual_freedom: self.freedom,
            f,
            p: chance.sf(f),
            eta_squared: sum_of_squares / (self.between + self.within),
        })
    }
}

/// Whether the means of two or more groups differ.
pub fn one_way_anova(groups: &[impl AsRef<[f64]>]) -> Option<Effect> {
    let variance = Variance::of(groups)?;
    variance.effect(variance.between, groups.len() - 1)
}

/// The effects of two factors, from a table of at least two rows and two columns of groups. `None`
/// unless all rows, and all groups, are of one size.
pub fn two_way_anova<G: AsRef<[f64]>>(table: &[Vec<G>]) -> Option<TwoWay> {
    let cells: Vec<&[f64]> = table.iter().flatten().map(AsRef::as_ref).collect();
    let variance = Variance::of(&cells)?;
    let height = table.len();
    let width = table[0].len();
    if table.iter().any(|row| row.len() != width)
        || cells.iter().any(|it| it.len() != cells[0].len())
    {
        return None;
    }
    let by_row: Vec<Vec<f64>> = cells.chunks(width).map(<[_]>::concat).collect();
    let mut by_column = vec![Vec::new(); width];
    for row in table {
        for (column, cell) in by_column.iter_mut().zip(row) {
            column.extend_from_slice(cell.as_ref());
        }
    }
    let rows = Variance::of(&by_row)?.between;
    let columns = Variance::of(&by_column)?.between;
    let interaction = (variance.between - rows - columns).max(0.0);
    Some(TwoWay {
        rows: variance.effect(rows, height - 1)?,
        columns: variance.effect(columns, width - 1)?,
        interaction: variance.effect(interaction, (height - 1) * (width - 1))?,
    })
}
