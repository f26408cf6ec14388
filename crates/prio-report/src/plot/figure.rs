//! A figure's title, legend and panels, laid out on the page.

use super::canvas::{Anchor, Canvas, FONT, shorten, text_width};
use super::panel::Panel;
use super::style::Style;

/// The width of a two-column figure, at which the text is 9 pt.
const WIDTH: f64 = 720.0;
const EDGE: f64 = 12.0;
const LINE_HEIGHT: f64 = 18.0;
const SWATCH: f64 = 28.0;

/// How the legend shows a series.
#[derive(Clone, Copy)]
pub(crate) enum Swatch {
    Line,
    Marker,
    MarkedLine,
    Box,
}

pub(crate) struct Figure {
    pub(crate) title: String,
    /// What the data is. It stands under the title.
    pub(crate) source: String,
    pub(crate) legend: Vec<(String, Style, Swatch)>,
    pub(crate) panels: Vec<Panel>,
    pub(crate) columns: usize,
    /// The height of each panel's plotting area.
    pub(crate) height: f64,
}

impl Figure {
    pub(crate) fn svg(&self) -> String {
        let mut canvas = Canvas::new();
        let mut top = EDGE + 13.0;
        canvas.heading((EDGE, top), &shorten(&self.title, 90), 14.0);
        if !self.source.is_empty() {
            top += LINE_HEIGHT;
            canvas.note((EDGE, top), &shorten(&self.source, 125));
        }
        top = self.draw_legend(&mut canvas, top + 4.0) + 6.0;

        let width = (WIDTH - 2.0 * EDGE) / self.columns as f64;
        for row in self.panels.chunks(self.columns) {
            let mut bottom = top;
            for (column, panel) in row.iter().enumerate() {
                let corner = (EDGE + width * column as f64, top);
                let reached =
                    panel.draw(&mut canvas, corner, self.left_margin(column), (width, self.height));
                bottom = bottom.max(reached);
            }
            top = bottom;
        }
        canvas.finish(&self.title, (WIDTH, (top + EDGE / 2.0).ceil()))
    }

    /// The panels of a column share a margin, so that their axes line up.
    fn left_margin(&self, column: usize) -> f64 {
        let panels = self.panels.iter().skip(column).step_by(self.columns);
        panels.map(Panel::left_margin).fold(0.0, f64::max)
    }

    /// In one row if that fits, or else in columns of one width. Returns the last row's baseline.
    fn draw_legend(&self, canvas: &mut Canvas, mut top: f64) -> f64 {
        let widths = self.legend.iter().map(|(name, ..)| entry_width(name));
        let (column, per_row) = if widths.clone().sum::<f64>() <= WIDTH {
            (0.0, usize::MAX)
        } else {
            let widest = widths.fold(0.0, f64::max);
            (widest, ((WIDTH - EDGE) / widest).max(1.0) as usize)
        };
        for row in self.legend.chunks(per_row) {
            top += LINE_HEIGHT;
            let middle = top - 4.0;
            let mut left = EDGE;
            for (name, style, swatch) in row {
                if let Swatch::Line | Swatch::MarkedLine = swatch {
                    canvas.line(&[(left, middle), (left + SWATCH, middle)], *style);
                }
                match swatch {
                    Swatch::Marker | Swatch::MarkedLine => {
                        canvas.markers(&[(left + SWATCH / 2.0, middle)], *style);
                    }
                    Swatch::Box => {
                        let corners = [(left + 8.0, middle - 5.0), (left + SWATCH, middle + 5.0)];
                        canvas.rectangle(corners, style.colour);
                    }
                    Swatch::Line => {}
                }
                canvas.text((left + SWATCH + 5.0, top), &label(name), Anchor::Start, 0.0);
                left += entry_width(name).max(column);
            }
        }
        top
    }
}

fn label(name: &str) -> String {
    shorten(name, 48)
}

/// The room that a series takes in the legend.
fn entry_width(name: &str) -> f64 {
    SWATCH + text_width(&label(name), FONT) + 14.0
}
