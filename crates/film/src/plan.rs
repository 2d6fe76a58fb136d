//! Draws surveys from above, one panel for each floor.

use std::collections::HashMap;
use std::convert::Infallible;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_7X13};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{
    Circle, Line, PrimitiveStyle, PrimitiveStyleBuilder, Rectangle,
};
use embedded_graphics::text::{Alignment, Text};
use surefoot::collision::Geometry;
use surefoot::glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use surefoot::route::{Navigator, Patch, Survey};

use crate::canvas::SKY;
use crate::shared::colors::{self, Color, TRAP};
use crate::shared::text::printable;

/// Pixels: of the picture, the most of a panel, and the most that a patch takes.
const WIDTH: i32 = 1200;
const PANEL_HEIGHT: f64 = 900.0;
const PATCH: f64 = 24.0;
const MARGIN: i32 = 14;
const LINE: i32 = 17;
const LETTER: i32 = 7;
const MARKER: u32 = 19;
const MAX_FLOORS: usize = 9;
/// Findings that are numbered.
const MAX_FINDINGS: usize = 30;
const TEXT: Color = Vec3::new(0.92, 0.94, 0.97);
const WALL: Color = Vec3::new(0.46, 0.50, 0.58);
const UNREACHED: Color = Vec3::new(0.25, 0.28, 0.34);

/// A picture of what characters can reach, with their [findings](surefoot::route::Finding) numbered.
#[derive(Default)]
pub struct Plan {
    /// Row by row. It grows downward.
    pixels: Vec<[u8; 3]>,
}

/// How a part of the level lies in the picture. X is to the right and Z is down, as seen from above.
#[derive(Clone, Copy)]
struct Panel {
    corner: IVec2,
    size: IVec2,
    /// The X and Z at that corner, and pixels for each metre.
    origin: DVec2,
    scale: f64,
}

impl Panel {
    fn pixel(&self, point: DVec2) -> Point {
        (self.corner + ((point - self.origin) * self.scale).round().as_ivec2()).to_array().into()
    }
}

impl Plan {
    /// Adds one survey of a level, under those before. `navigator` is the one that made it.
    pub fn add(
        &mut self,
        title: &str,
        survey: &Survey,
        navigator: &Navigator,
        level: &dyn Geometry,
    ) {
        let mut top = self.height() + MARGIN;
        self.grow_to(top + 2 * LINE);
        let title = format!("{}: {:.0} m² of floor", printable(title), survey.area());
        self.write(&title, Point::new(MARGIN, top + 10), TEXT);
        self.draw_key(survey, top + LINE);
        top += 2 * LINE + MARGIN / 2;

        let floors = floors(survey);
        let (mut panel, columns) = layout(survey, floors.len());
        for (index, heights) in (0..).zip(&floors) {
            let place = IVec2::new(index % columns, index / columns);
            panel.corner = IVec2::new(MARGIN, top + LINE)
                + place * (panel.size + IVec2::new(MARGIN, MARGIN + LINE));
            self.grow_to(panel.corner.y + panel.size.y + MARGIN);
            self.draw_floor(&panel, heights, survey, level);
        }

        for (number, finding) in (1..).zip(survey.findings.iter().take(MAX_FINDINGS)) {
            let baseline = self.height() + LINE - 6;
            self.grow_to(self.height() + LINE);
            let (kind, at) = (finding.kind.to_string().replace('_', " "), finding.at);
            let line = format!("{number:2}  {kind} at {at:.1}: {}", navigator.describe(finding));
            self.write(
                &printable(&line),
                Point::new(MARGIN, baseline),
                colors::of_finding(finding.kind),
            );
        }
        self.grow_to(self.height() + MARGIN);
    }

    /// Writes it as a PNG.
    ///
    /// # Errors
    /// If the writer fails, or nothing has been added.
    pub fn write_png(&self, writer: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(writer, WIDTH as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    fn height(&self) -> i32 {
        self.pixels.len() as i32 / WIDTH
    }

    fn grow_to(&mut self, rows: i32) {
        self.pixels.resize((rows.max(self.height()) * WIDTH) as usize, bytes(SKY));
    }

    fn write(&mut self, text: &str, at: Point, color: Color) {
        let Ok(_) = Text::new(text, at, MonoTextStyle::new(&FONT_7X13, rgb(color))).draw(self);
    }

    fn fill(&mut self, from: Point, to: Point, color: Color) {
        let size = (to - from).component_max(Point::new(1, 1));
        let Ok(()) = self
            .fill_solid(&Rectangle::new(from, Size::new(size.x as u32, size.y as u32)), rgb(color));
    }

    fn draw_key(&mut self, survey: &Survey, top: i32) {
        let moves =
            survey.moves.iter().map(|&name| (printable(name.as_str()), colors::of_move(name)));
        let others = [("trap", TRAP), ("out of reach", UNREACHED), ("wall", WALL)];
        let mut left = MARGIN;
        for (name, color) in moves.chain(others.map(|(name, color)| (name.into(), color))) {
            self.fill(Point::new(left, top + 1), Point::new(left + 11, top + 12), color);
            self.write(&name, Point::new(left + 16, top + 10), TEXT);
            left += 32 + LETTER * name.chars().count() as i32;
        }
        self.write("S start   X is right, Z is down", Point::new(left, top + 10), TEXT);
    }

    fn draw_floor(
        &mut self,
        panel: &Panel,
        heights: &RangeInclusive<f64>,
        survey: &Survey,
        level: &dyn Geometry,
    ) {
        let (low, high) = (*heights.start(), *heights.end());
        let corner = Point::from(panel.corner.to_array());
        self.write(&format!("y from {low:.1} to {high:.1}"), corner - Point::new(0, 5), TEXT);
        self.draw_level(panel, low, high + 2.0 * survey.spacing, level);

        let mut patches: Vec<&Patch> =
            survey.patches.iter().filter(|it| heights.contains(&it.position.y)).collect();
        patches.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        for patch in patches {
            let color = if patch.is_trapped {
                TRAP
            } else {
                colors::of_move(survey.moves[usize::from(patch.needs)])
            };
            // Higher is lighter, so that stairs and ledges show.
            let light =
                0.75 + 0.25 * ((patch.position.y - low + 1e-3) / (high - low + 1e-3)) as f32;
            let half = survey.spacing * if patch.area > 0.0 { 0.5 } else { 0.4 };
            let [from, to] = [-half, half].map(|offset| panel.pixel(patch.position.xz() + offset));
            self.fill(from, to, color * light);
        }

        let reach = 2.0 * survey.spacing;
        if (low - reach..=high + reach).contains(&survey.start.y) {
            self.mark(panel.pixel(survey.start.xz()), "S", colors::CORE);
        }
        for (index, finding) in survey.findings.iter().enumerate().take(MAX_FINDINGS).rev() {
            if heights.contains(&finding.at.y) {
                let (at, color) = (panel.pixel(finding.at.xz()), colors::of_finding(finding.kind));
                if !finding.kind.is_fault() {
                    let way = Line::new(at, panel.pixel(finding.beyond.xz()));
                    let Ok(()) =
                        way.into_styled(PrimitiveStyle::with_stroke(rgb(color), 2)).draw(self);
                }
                self.mark(at, &(index + 1).to_string(), color);
            }
        }
    }

    /// What is seen from a height, cut away above that. What is under the `low` floor is dim.
    fn draw_level(&mut self, panel: &Panel, low: f64, cut: f64, level: &dyn Geometry) {
        const STEP: i32 = 2;
        let depth = 3.0 * (cut - low) + 10.0;
        for y in (0..panel.size.y - 1).step_by(STEP as usize) {
            let mut last = None;
            for x in (0..panel.size.x - 1).step_by(STEP as usize) {
                let point = panel.origin + (IVec2::new(x, y) + 1).as_dvec2() / panel.scale;
                let eye = DVec3::new(point.x, cut, point.y);
                let drop =
                    level.cast_ray(eye, DVec3::NEG_Y * depth).map(|hit| hit.fraction * depth);
                // A mesh has no inside, so its walls show where the cut goes through them.
                let across = DVec3::new(1.0, 0.0, 1.0) * (f64::from(STEP) / panel.scale);
                let is_cut = |way: DVec3| level.cast_ray(eye, way).is_some();
                let color = match drop {
                    _ if drop == Some(0.0)
                        || is_cut(across.with_z(0.0))
                        || is_cut(across.with_x(0.0)) =>
                    {
                        WALL
                    }
                    Some(drop) if cut - drop < low - 0.1 => SKY.lerp(UNREACHED, 0.35),
                    Some(drop) => UNREACHED.lerp(WALL, 0.6 * (1.0 - drop / (cut - low)) as f32),
                    None => SKY * 0.6,
                };
                let is_edge = last
                    .replace(drop)
                    .flatten()
                    .zip(drop)
                    .is_some_and(|(a, b): (f64, f64)| (a - b).abs() > across.x + 0.2);
                let at = Point::from((panel.corner + IVec2::new(x, y)).to_array());
                self.fill(
                    at,
                    at + Point::new(STEP, STEP),
                    if is_edge { color * 0.8 } else { color },
                );
            }
        }
    }

    fn mark(&mut self, at: Point, label: &str, color: Color) {
        let style = PrimitiveStyleBuilder::new()
            .fill_color(rgb(color))
            .stroke_color(rgb(SKY))
            .stroke_width(2);
        let Ok(()) = Circle::with_center(at, MARKER).into_styled(style.build()).draw(self);
        let ink = MonoTextStyle::new(&FONT_7X13, Rgb888::BLACK);
        let Ok(_) =
            Text::with_alignment(label, at + Point::new(1, 4), ink, Alignment::Center).draw(self);
    }
}

/// Ranges of height, in each of which few patches hide others.
fn floors(survey: &Survey) -> Vec<RangeInclusive<f64>> {
    let mut points: Vec<(DVec3, bool)> =
        survey.patches.iter().map(|it| (it.position, it.area > 0.0)).collect();
    points.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let mut most_hidden = 8 + points.len() / 100;
    loop {
        let (mut floors, mut columns) = (Vec::new(), HashMap::new());
        // Of the floor so far: where it begins, where it first hides any, and how many it hides.
        let (mut first, mut first_hiding, mut hidden, mut index) = (0, None, 0, 0);
        while let Some(&(point, is_whole)) = points.get(index) {
            let column = (point.xz() / survey.spacing).round().as_ivec2();
            let below = is_whole.then(|| columns.insert(column, point.y)).flatten();
            if below.is_some_and(|below| point.y - below > survey.spacing) {
                hidden += 1;
                // A stray ledge is no reason to begin a floor, so look back to where this level begins.
                first_hiding = first_hiding
                    .filter(|&it: &usize| point.y - points[it].0.y < survey.spacing)
                    .or(Some(index));
            }
            index += 1;
            if let Some(split) = first_hiding.filter(|_| hidden > most_hidden) {
                let split =
                    points.partition_point(|it| it.0.y < points[split].0.y - 0.01).max(first + 1);
                floors.push(points[first].0.y..=points[split - 1].0.y);
                (first, index, first_hiding, hidden) = (split, split, None, 0);
                columns.clear();
            }
        }
        floors.extend(points.get(first).zip(points.last()).map(|(low, high)| low.0.y..=high.0.y));
        if floors.len() <= MAX_FLOORS {
            return floors;
        }
        most_hidden *= 2;
    }
}

/// A panel that holds all of a survey, and how many of so many go side by side.
fn layout(survey: &Survey, count: usize) -> (Panel, i32) {
    let points = survey
        .patches
        .iter()
        .map(|it| it.position)
        .chain(survey.findings.iter().map(|it| it.beyond));
    let start = (survey.start.xz(), survey.start.xz());
    let (min, max) =
        points.fold(start, |(min, max), point| (min.min(point.xz()), max.max(point.xz())));
    let rim = 4.0 * survey.spacing + (max - min).max_element() / 30.0;
    let (origin, extent) = (min - rim, max - min + 2.0 * rim);
    let scale_with = |columns: i32| {
        let width = f64::from((WIDTH - MARGIN) / columns - MARGIN);
        (width / extent.x).min(PANEL_HEIGHT / extent.y).min(PATCH / survey.spacing)
    };
    // Three, if that leaves a patch four pixels.
    let is_readable = |&columns: &i32| columns <= 2 || scale_with(columns) * survey.spacing >= 4.0;
    let columns = (1..=count.clamp(1, 3) as i32).rfind(is_readable).unwrap_or(1);
    let scale = scale_with(columns);
    (Panel { corner: IVec2::ZERO, size: (extent * scale).as_ivec2(), origin, scale }, columns)
}

fn bytes(color: Color) -> [u8; 3] {
    (color * 255.0).as_u8vec3().to_array()
}

fn rgb(color: Color) -> Rgb888 {
    let [red, green, blue] = bytes(color);
    Rgb888::new(red, green, blue)
}

impl OriginDimensions for Plan {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, self.height() as u32)
    }
}

#[doc(hidden)]
impl DrawTarget for Plan {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(point, color) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            self.pixels[(point.y * WIDTH + point.x) as usize] = [color.r(), color.g(), color.b()];
        }
        Ok(())
    }
}
