//! Turns pictures into a GIF, storing only what changed.

use std::io::{self, Write};

use surefoot::glam::Vec3;

use crate::canvas::{HEIGHT, Picture, SKY, WIDTH};
use crate::caption;
use crate::shared::colors::{self, Color};

/// The palette index of a pixel that is as it was in the frame before.
const UNCHANGED: u8 = 255;
/// Levels of each colour part in the table of nearest palette entries.
const LEVELS: usize = 64;
const MAX_SKIN_COLORS: usize = 10;

pub struct GifEncoder {
    /// Compressed. One has a palette of its own if that is not the first frame's.
    frames: Vec<gif::Frame<'static>>,
    first_palette: Vec<u8>,
    skin_colors: Vec<Color>,
    palette: Vec<Color>,
    /// Filled as colours are met.
    nearest: Vec<Option<u8>>,
    shown: Vec<u8>,
    /// Seconds that the frames so far should last.
    elapsed: f64,
}

fn palette(skin_colors: &[Color]) -> Vec<Color> {
    let ramp = |from: Color, to: Color, steps: usize| {
        (1..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32))
    };
    let mut palette = vec![SKY];
    for color in [colors::STONE, colors::GRASS, colors::MOVER] {
        palette.extend(ramp(SKY, color * 0.4, 4).chain(ramp(color * 0.4, color, 24)));
    }
    palette.extend(ramp(colors::CUT * 0.6, colors::CUT, 5));
    palette.extend(ramp(colors::ONE_WAY * 0.4, colors::ONE_WAY, 12));
    palette.extend(ramp(colors::WATER * 0.28, colors::WATER, 18));
    let lines = [colors::CORE, colors::POSE_BOX, colors::TRIGGER, colors::PROBE, colors::LADDER];
    for line in lines.into_iter().chain([caption::TEXT]) {
        palette.extend(ramp(SKY, line, 5).chain(ramp(colors::STONE * 0.8, line, 4).take(3)));
    }
    let steps = ((usize::from(UNCHANGED) - palette.len()) / skin_colors.len().max(1)).min(32);
    palette.extend(skin_colors.iter().flat_map(|&color| ramp(color * 0.3, color, steps)));
    palette
}

impl GifEncoder {
    pub fn new() -> Self {
        Self {
            frames: Vec::new(),
            first_palette: Vec::new(),
            skin_colors: Vec::new(),
            palette: palette(&[]),
            nearest: vec![None; LEVELS.pow(3)],
            shown: vec![UNCHANGED; WIDTH * HEIGHT],
            elapsed: 0.0,
        }
    }

    /// Makes room in the palette for a skin's colour, from the next frame on.
    pub fn add_color(&mut self, color: Color) {
        if self.skin_colors.len() < MAX_SKIN_COLORS && !self.skin_colors.contains(&color) {
            self.skin_colors.push(color);
            self.palette = palette(&self.skin_colors);
            self.nearest.fill(None);
            self.shown.fill(UNCHANGED);
        }
    }

    fn index_of(&mut self, color: Color) -> u8 {
        let top = (LEVELS - 1) as f32;
        let level = (color.clamp(Vec3::ZERO, Vec3::ONE) * top + 0.5).as_usizevec3();
        *self.nearest[(level.x * LEVELS + level.y) * LEVELS + level.z].get_or_insert_with(|| {
            let distances =
                self.palette.iter().map(|entry| entry.distance_squared(level.as_vec3() / top));
            distances.zip(0..).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |nearest| nearest.1)
        })
    }

    pub fn add_frame(&mut self, picture: &Picture, seconds: f64) {
        let change = |(pixel, &color): (usize, &Color)| {
            let index = self.index_of(color);
            if std::mem::replace(&mut self.shown[pixel], index) == index {
                UNCHANGED
            } else {
                index
            }
        };
        let changes: Vec<u8> = picture.0.iter().enumerate().map(change).collect();
        let mut frame =
            gif::Frame::from_indexed_pixels(WIDTH as u16, HEIGHT as u16, changes, Some(UNCHANGED));
        // Delays are whole hundredths; rounding the total keeps the film to time.
        let hundredths = |seconds: f64| (seconds * 100.0).round();
        frame.delay = (hundredths(self.elapsed + seconds) - hundredths(self.elapsed)) as u16;
        self.elapsed += seconds;

        let mut bytes: Vec<u8> =
            self.palette.iter().flat_map(|color| (*color * 255.0).as_u8vec3().to_array()).collect();
        bytes.resize(256 * 3, 0);
        if self.frames.is_empty() {
            self.first_palette = bytes;
        } else if bytes != self.first_palette {
            frame.palette = Some(bytes);
        }
        frame.make_lzw_pre_encoded();
        frame.buffer.to_mut().shrink_to_fit();
        self.frames.push(frame);
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.frames.is_empty() {
            let cause = "the film has no frames: record a world with a character in it first";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        self.encode(out).map_err(|error| match error {
            gif::EncodingError::Io(error) => error,
            other => io::Error::other(other),
        })
    }

    fn encode(&self, out: &mut dyn Write) -> Result<(), gif::EncodingError> {
        let mut encoder = gif::Encoder::new(out, WIDTH as u16, HEIGHT as u16, &self.first_palette)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        self.frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
        encoder.into_inner().map(drop)
    }
}
