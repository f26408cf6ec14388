//! Figures for print: panels of marks on labelled axes, under one title and legend.
//!
//! Series differ in shape or lightness as well as in hue, so a figure survives a grey printer. No
//! element has an id, so figures can share a page.

mod axis;
mod canvas;
mod figure;
mod panel;
mod style;

pub(crate) use axis::Axis;
pub(crate) use canvas::Point;
pub(crate) use figure::{Figure, Swatch};
pub(crate) use panel::{Mark, Panel};
pub(crate) use style::Style;
