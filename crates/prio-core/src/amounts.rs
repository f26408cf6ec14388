use std::ops::Deref;
use std::sync::Arc;

use crate::error::{Error, MAX_AMOUNT};

/// Passes a number that can serve as a cost, a weight or a price: from 0 to [`MAX_AMOUNT`].
pub fn check_amount(amount: f64) -> Result<f64, Error> {
    if amount < 0.0 {
        Err(Error::Negative(amount))
    } else if amount <= MAX_AMOUNT {
        // `abs` turns -0 into 0, which would otherwise sort and print apart from it.
        Ok(amount.abs())
    } else {
        Err(Error::OutOfRange(amount))
    }
}

macro_rules! amounts {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $name(Arc<[f64]>);

        impl $name {
            /// Refuses any value that [`check_amount`] refuses.
            pub fn new(values: impl IntoIterator<Item = f64>) -> Result<Self, Error> {
                values.into_iter().map(check_amount).collect::<Result<_, _>>().map(Self)
            }

            /// `count` values of 1.
            pub fn unit(count: usize) -> Self {
                Self(vec![1.0; count].into())
            }

            /// The sum of all values.
            pub fn total(&self) -> f64 {
                self.0.iter().fold(0.0, |sum, value| sum + value)
            }

            /// The sum of the values at `positions`.
            pub fn total_of(&self, positions: &[usize]) -> f64 {
                positions.iter().fold(0.0, |sum, &position| sum + self.0[position])
            }

            /// The values at `positions`, in that order.
            pub fn select(&self, positions: &[usize]) -> Self {
                Self(positions.iter().map(|&position| self.0[position]).collect())
            }
        }

        impl Deref for $name {
            type Target = [f64];

            fn deref(&self) -> &[f64] {
                &self.0
            }
        }
    };
}

amounts! {
    /// What each test costs to run, in any one unit (*t* in 2001, *e* in 2002).
    Costs
}

amounts! {
    /// How much each of a list of things matters: severities, criticalities or fault indexes.
    Weights
}
