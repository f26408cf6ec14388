//! Shapes and text at places on the page, as SVG.

use svg::node::element::{Group, Path, Rectangle, Text, Title};
use svg::{Document, Node};

use super::style::Style;
use crate::words::printable;

pub(super) const FONT: f64 = 12.0;
pub(super) const INK: &str = "#1a1a1a";

pub(crate) type Point = (f64, f64);

/// Which part of a text lies at its place.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// A generous estimate, since the reader's own font sets the text.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(|c| if c < '\u{2e80}' { 0.55 } else { 1.0 }).sum::<f64>() * size
}

/// `text`, cut to `most` characters.
pub(super) fn shorten(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.into();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

pub(super) struct Canvas(Group);

impl Canvas {
    pub(super) fn new() -> Self {
        Self(Group::new().set("fill", INK).set("stroke-linejoin", "round"))
    }

    pub(super) fn finish(self, title: &str, (width, height): Point) -> String {
        let document = Document::new()
            .set("viewBox", (0.0, 0.0, width, height))
            .set("width", width)
            .set("height", height)
            .set("role", "img")
            .set("font-family", "Helvetica, Arial, 'Liberation Sans', sans-serif")
            .set("font-size", FONT)
            .add(Title::new(printable(title)))
            .add(Rectangle::new().set("width", width).set("height", height).set("fill", "#ffffff"));
        format!("{}\n", document.add(self.0))
    }

    /// Turned clockwise by `degrees`.
    pub(super) fn text(&mut self, at: Point, text: &str, anchor: Anchor, degrees: f64) {
        let mut text =
            placed(at, text).set("text-anchor", ["start", "middle", "end"][anchor as usize]);
        if degrees != 0.0 {
            text.assign("transform", format!("rotate({degrees} {})", pair(at)));
        }
        self.0.append(text);
    }

    pub(super) fn heading(&mut self, at: Point, text: &str, size: f64) {
        self.0.append(placed(at, text).set("font-weight", "bold").set("font-size", size));
    }

    pub(super) fn note(&mut self, at: Point, text: &str) {
        self.0.append(placed(at, text).set("fill", "#555555").set("font-size", FONT - 1.0));
    }

    pub(super) fn line(&mut self, points: &[Point], style: Style) {
        self.0.append(
            stroke(polyline(points), style.colour, 1.6).set("stroke-dasharray", style.dashes),
        );
    }

    pub(super) fn segments(&mut self, segments: &[[Point; 2]], colour: &str, width: f64) {
        self.0.append(stroke(segments.iter().map(|ends| polyline(ends)).collect(), colour, width));
    }

    pub(super) fn markers(&mut self, points: &[Point], style: Style) {
        let data = points.iter().map(|&at| format!("M{}{}", pair(at), style.marker)).collect();
        let fill = if style.filled { style.colour } else { "none" };
        self.0.append(stroke(data, style.colour, 1.3).set("fill", fill));
    }

    pub(super) fn rectangle(&mut self, [a, b]: [Point; 2], fill: &str) {
        let outline = polyline(&[a, (a.0, b.1), b, (b.0, a.1)]) + "z";
        self.0.append(stroke(outline, INK, 0.8).set("fill", fill));
    }

    pub(super) fn tint(&mut self, outline: &[Point], colour: &str) {
        let area = stroke(polyline(outline) + "z", colour, 0.4);
        self.0.append(area.set("fill", colour).set("fill-opacity", 0.14));
    }
}

fn placed((x, y): Point, text: &str) -> Text {
    Text::new(printable(text)).set("x", format!("{x:.1}")).set("y", format!("{y:.1}"))
}

fn pair((x, y): Point) -> String {
    format!("{x:.1} {y:.1}")
}

fn polyline(points: &[Point]) -> String {
    let mut pairs: Vec<String> = points.iter().copied().map(pair).collect();
    pairs.dedup();
    if pairs.is_empty() { String::new() } else { format!("M{}", pairs.join("L")) }
}

fn stroke(data: String, colour: &str, width: f64) -> Path {
    Path::new().set("d", data).set("fill", "none").set("stroke", colour).set("stroke-width", width)
}
