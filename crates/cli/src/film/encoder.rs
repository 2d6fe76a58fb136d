//! Turns pictures into a GIF with one palette, storing only what changed.

use std::io::{self, Write};

use surefoot::glam::Vec3;

use super::canvas::{HEIGHT, WIDTH};
use super::canvas::{Picture, SKY};
use super::caption;
use crate::colors::{self, Color};

/// The palette index of a pixel that is as it was in the frame before.
const UNCHANGED: u8 = 255;
/// Levels of each colour part in the table of nearest palette entries.
const LEVELS: usize = 64;
const MAX_SKIN_COLORS: usize = 10;

pub struct GifEncoder {
    /// Encodes into memory, which is drained into the file frame by frame.
    encoder: Option<gif::Encoder<Vec<u8>>>,
    palette: Vec<Color>,
    /// Filled as colours are met.
    nearest: Vec<Option<u8>>,
    shown: Vec<u8>,
    /// Seconds that the frames so far should last.
    elapsed: f64,
}

impl GifEncoder {
    pub fn new(mut skin_colors: Vec<Color>) -> Self {
        let ramp = |from: Color, to: Color, steps: usize| {
            (1..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32))
        };
        let mut palette = vec![SKY];
        for color in [colors::STONE, colors::GRASS, colors::MOVER] {
            palette.extend(ramp(SKY, color * 0.4, 4).chain(ramp(color * 0.4, color, 24)));
        }
        for line in [colors::CORE, colors::POSE_BOX, caption::TEXT, colors::TRIGGER, colors::PROBE]
        {
            palette.extend(ramp(SKY, line, 5).chain(ramp(colors::STONE * 0.8, line, 4)));
        }
        skin_colors.truncate(MAX_SKIN_COLORS);
        let steps = ((usize::from(UNCHANGED) - palette.len()) / skin_colors.len().max(1)).min(32);
        palette.extend(skin_colors.into_iter().flat_map(|color| ramp(color * 0.3, color, steps)));
        Self {
            encoder: None,
            palette,
            nearest: vec![None; LEVELS.pow(3)],
            shown: vec![UNCHANGED; WIDTH * HEIGHT],
            elapsed: 0.0,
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

    fn start(&self) -> Result<gif::Encoder<Vec<u8>>, gif::EncodingError> {
        let mut bytes: Vec<u8> =
            self.palette.iter().flat_map(|color| (*color * 255.0).as_u8vec3().to_array()).collect();
        bytes.resize(256 * 3, 0);
        let mut encoder = gif::Encoder::new(Vec::new(), WIDTH as u16, HEIGHT as u16, &bytes)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(encoder)
    }

    pub fn add_frame(
        &mut self,
        picture: &Picture,
        seconds: f64,
        file: &mut impl Write,
    ) -> io::Result<()> {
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

        let mut encoder =
            self.encoder.take().map_or_else(|| self.start(), Ok).map_err(io::Error::other)?;
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        file.write_all(&std::mem::take(encoder.get_mut()))?;
        self.encoder = Some(encoder);
        Ok(())
    }

    pub fn finish(&mut self, file: &mut impl Write) -> io::Result<()> {
        let trailer = self
            .encoder
            .take()
            .map(gif::Encoder::into_inner)
            .transpose()
            .map_err(io::Error::other)?;
        file.write_all(&trailer.unwrap_or_default())
    }
}
