use super::axis::Axis;
use super::canvas::{Anchor, Canvas, FONT, INK, Point, text_width};
use super::style::Style;

const TICK: f64 = 4.0;
const RIGHT_MARGIN: f64 = 16.0;
const SLANT: f64 = 40.0;

/// Something to draw, at values of a panel's axes.
pub(crate) enum Mark {
    Line(Vec<Point>, Style),
    Markers(Vec<Point>, Style),
    /// Thin lines in a series' colour, such as error bars.
    Segments(Vec<[Point; 2]>, Style),
    /// Thin grey lines that are no data.
    Guides(Vec<[Point; 2]>),
    /// Between opposite corners.
    Box([Point; 2], Style),
    /// The outline of a tinted area.
    Band(Vec<Point>, Style),
    /// Text to the right of a point.
    Label(Point, String),
}

pub(crate) struct Panel {
    title: String,
    x: Axis,
    y: Axis,
    second_x: Option<Axis>,
    marks: Vec<Mark>,
}

/// The edges of the plotting area on the page.
struct Frame {
    left: f64,
    right: f64,
    top: f64,
    bottom: f64,
}

impl Frame {
    fn x(&self, axis: &Axis, value: f64) -> f64 {
        self.left + axis.share(value) * (self.right - self.left)
    }

    fn y(&self, axis: &Axis, value: f64) -> f64 {
        self.bottom - axis.share(value) * (self.bottom - self.top)
    }
}

/// Turns values of a panel's axes into places on the page.
struct Projection<'a> {
    frame: &'a Frame,
    x: &'a Axis,
    y: &'a Axis,
}

impl Projection<'_> {
    fn point(&self, (x, y): Point) -> Point {
        (self.frame.x(self.x, x), self.frame.y(self.y, y))
    }

    fn points(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.point(point)).collect()
    }

    fn pair(&self, ends: [Point; 2]) -> [Point; 2] {
        ends.map(|end| self.point(end))
    }

    fn pairs(&self, lines: &[[Point; 2]]) -> Vec<[Point; 2]> {
        lines.iter().map(|&ends| self.pair(ends)).collect()
    }
}

impl Panel {
    /// Later marks lie on top of earlier ones.
    pub(crate) fn new(
        title: &str,
        x: Axis,
        y: Axis,
        marks: impl IntoIterator<Item = Mark>,
    ) -> Self {
        Self { title: title.into(), x, y, second_x: None, marks: marks.into_iter().collect() }
    }

    /// Adds another scale of the same length under the x axis.
    pub(crate) fn with_second_x(self, axis: Axis) -> Self {
        Self { second_x: Some(axis), ..self }
    }

    pub(super) fn left_margin(&self) -> f64 {
        widest_tick(&self.y) + TICK + if self.y.label.is_empty() { 4.0 } else { 24.0 }
    }

    /// Draws from `corner` on, and returns how far down it reached.
    pub(super) fn draw(&self, canvas: &mut Canvas, corner: Point, margin: f64, size: Point) -> f64 {
        let top = corner.1 + if self.title.is_empty() { 12.0 } else { 30.0 };
        let left = corner.0 + margin;
        let right = corner.0 + size.0 - RIGHT_MARGIN;
        let frame = Frame { left, right, top, bottom: top + size.1 };
        if !self.title.is_empty() {
            let start = left.min(right - text_width(&self.title, FONT)).max(corner.0);
            canvas.heading((start, top - 11.0), &self.title, FONT);
        }
        self.draw_y_axis(canvas, &frame, corner.0);
        let mut bottom = draw_x_axis(canvas, &self.x, &frame, frame.bottom);
        if let Some(axis) = &self.second_x {
            bottom = draw_x_axis(canvas, axis, &frame, bottom + 6.0);
        }
        for mark in &self.marks {
            self.draw_mark(canvas, &frame, mark);
        }
        bottom
    }

    fn draw_y_axis(&self, canvas: &mut Canvas, frame: &Frame, edge: f64) {
        let Frame { left, right, top, bottom } = *frame;
        let mut grid = Vec::new();
        let mut lines = vec![[(left, top), (left, bottom)]];
        for (value, label) in &self.y.ticks {
            let y = frame.y(&self.y, *value);
            if self.y.has_grid {
                grid.push([(left, y), (right, y)]);
            }
            lines.push([(left - TICK, y), (left, y)]);
            canvas.text((left - TICK - 3.0, y + 4.0), label, Anchor::End, 0.0);
        }
        canvas.segments(&grid, "#e2e2e2", 0.7);
        canvas.segments(&lines, INK, 0.9);
        canvas.text((edge + FONT, (top + bottom) / 2.0), &self.y.label, Anchor::Middle, -90.0);
    }

    fn draw_mark(&self, canvas: &mut Canvas, frame: &Frame, mark: &Mark) {
        let page = Projection { frame, x: &self.x, y: &self.y };
        match mark {
            Mark::Line(points, style) => canvas.line(&page.points(points), *style),
            Mark::Markers(points, style) => canvas.markers(&page.points(points), *style),
            Mark::Segments(lines, style) => canvas.segments(&page.pairs(lines), style.colour, 1.0),
            Mark::Guides(lines) => canvas.segments(&page.pairs(lines), "#8c8c8c", 0.7),
            Mark::Box(corners, style) => canvas.rectangle(page.pair(*corners), style.colour),
            Mark::Band(outline, style) => canvas.tint(&page.points(outline), style.colour),
            Mark::Label(at, text) => {
                let (x, y) = page.point(*at);
                canvas.text((x + 5.0, y + 4.0), text, Anchor::Start, 0.0);
            }
        }
    }
}

fn widest_tick(axis: &Axis) -> f64 {
    axis.ticks.iter().map(|tick| text_width(&tick.1, FONT)).fold(0.0, f64::max)
}

/// Draws `axis` along `y`, with its ticks slanted if they would touch. Returns how far down it
/// reached.
fn draw_x_axis(canvas: &mut Canvas, axis: &Axis, frame: &Frame, y: f64) -> f64 {
    let slanted = axis.ticks.windows(2).any(|pair| {
        let room = frame.x(axis, pair[1].0) - frame.x(axis, pair[0].0);
        text_width(&pair[0].1, FONT) + text_width(&pair[1].1, FONT) + 6.0 > 2.0 * room
    });
    let mut lines = vec![[(frame.left, y), (frame.right, y)]];
    for (value, label) in &axis.ticks {
        let x = frame.x(axis, *value);
        lines.push([(x, y), (x, y + TICK)]);
        if slanted {
            canvas.text((x + 3.0, y + 14.0), label, Anchor::End, -SLANT);
        } else {
            canvas.text((x, y + 17.0), label, Anchor::Middle, 0.0);
        }
    }
    canvas.segments(&lines, INK, 0.9);
    let below =
        y + 19.0 + if slanted { widest_tick(axis) * SLANT.to_radians().sin() - 5.0 } else { 0.0 };
    if axis.label.is_empty() {
        return below;
    }
    canvas.text(((frame.left + frame.right) / 2.0, below + 15.0), &axis.label, Anchor::Middle, 0.0);
    below + 22.0
}
