/// How one series looks.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(super) colour: &'static str,
    /// Lengths of dashes and gaps.
    pub(super) dashes: &'static str,
    /// A path from the marker's centre.
    pub(super) marker: &'static str,
    pub(super) filled: bool,
}

const CIRCLE: &str = "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0 -7.2 0z";
const CROSS: &str = "m-3.4 -3.4l6.8 6.8m0 -6.8l-6.8 6.8";
const MARKERS: [&str; 5] = [
    CIRCLE,
    "m-3.2 -3.2h6.4v6.4h-6.4z",
    "m0 -4.2l4 7h-8z",
    "m0 -4.4l4.4 4.4l-4.4 4.4l-4.4 -4.4z",
    "m0 4.2l4 -7h-8z",
];
const DASHES: [&str; 5] = ["none", "8 3", "2 2.5", "9 3 2 3", "14 4"];

/// Okabe and Ito's palette for colour-blind readers, less its yellow, which fades on white.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];

impl Style {
    /// For chance, and for whatever else the others are measured against.
    pub(crate) const BASELINE: Self =
        Self { colour: "#767676", dashes: "5 4", marker: CROSS, filled: false };
    pub(crate) const IDEAL: Self =
        Self { colour: "#000000", dashes: "none", marker: CIRCLE, filled: false };

    /// The first thirty all differ.
    pub(crate) fn nth(series: usize) -> Self {
        Self {
            colour: COLOURS[series % COLOURS.len()],
            dashes: DASHES[series % DASHES.len()],
            marker: MARKERS[series % MARKERS.len()],
            filled: (series / MARKERS.len()).is_multiple_of(2),
        }
    }

    /// One of three fills, from light to dark.
    pub(crate) fn shade(step: usize) -> Self {
        Self { colour: ["#f2f6fa", "#a5cdea", "#3f8fc5"][step], ..Self::nth(step) }
    }

    pub(crate) fn coloured(self, colour: &'static str) -> Self {
        Self { colour, ..self }
    }

    pub(crate) fn hollow(self) -> Self {
        Self { filled: false, ..self }
    }

    /// A style for each technique, in which `random` and `optimal` always look the same.
    pub(crate) fn of_techniques<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let mut styles = Vec::new();
        let mut series = 0;
        for name in names {
            if name == "random" {
                styles.push(Self::BASELINE);
            } else if name.starts_with("optimal") {
                styles.push(Self::IDEAL);
            } else {
                styles.push(Self::nth(series));
                series += 1;
            }
        }
        styles
    }
}
