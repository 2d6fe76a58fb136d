//! Terrain from PNG heightmaps.

use std::io::Cursor;
use std::path::Path;

use glam::DVec3;

use super::files::read_file;
use super::formats;
use crate::base::check;
use crate::collision::Terrain;
use crate::{Error, ErrorKind, Result};

impl Terrain {
    /// Reads an 8- or 16-bit PNG. Each pixel is a corner of a tile, `scale` metres above `origin`
    /// for each grey level. The top left pixel is at the origin, and down the picture is +Z.
    /// The level of a colour is the mean of its parts. Needs the feature `heightmap`.
    ///
    /// # Errors
    /// If the file cannot be read, is not a PNG or is too large, or a number is out of range.
    pub fn load(
        path: impl AsRef<Path>,
        origin: impl Into<DVec3>,
        tile: f64,
        scale: f64,
    ) -> Result<Self> {
        let (path, empty) = (path.as_ref(), prepare(origin.into(), tile, scale)?);
        decode(empty, &read_file(path)?, scale).map_err(|error| error.in_file(path))
    }

    /// [`load`](Self::load), from the bytes of a PNG.
    ///
    /// # Errors
    /// As for `load`.
    pub fn from_png(bytes: &[u8], origin: impl Into<DVec3>, tile: f64, scale: f64) -> Result<Self> {
        decode(prepare(origin.into(), tile, scale)?, bytes, scale)
    }
}

fn prepare(origin: DVec3, tile: f64, scale: f64) -> Result<Terrain> {
    check::in_range("scale", scale, -100.0..=100.0).and(Terrain::new(origin, tile))
}

fn decode(empty: Terrain, bytes: &[u8], scale: f64) -> Result<Terrain> {
    let malformed = |error: png::DecodingError| {
        let cure = "save the heightmap as an 8- or 16-bit grey PNG";
        let other =
            if !bytes.starts_with(b"\x89PNG") { formats::refusal(bytes, cure) } else { None };
        other.unwrap_or_else(|| {
            Error::new(ErrorKind::Malformed, format!("cannot read it as a PNG: {error}"), cure)
        })
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(malformed)?;
    let size = [reader.info().width, reader.info().height].map(|pixels| pixels as usize);
    Terrain::check_size(size)?;
    let mut data = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut data).map_err(malformed)?;

    let part_size = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let parts = frame.color_type.samples();
    let colors = if parts < 3 { 1 } else { 3 };
    // The first frame of an animated PNG may be smaller than its canvas.
    empty.filled([frame.width, frame.height].map(|pixels| pixels as usize), |x, z| {
        let pixel = &data[z * frame.line_size + x * parts * part_size..][..colors * part_size];
        let level = |part: &[u8]| part.iter().fold(0.0, |high, &low| high * 256.0 + f64::from(low));
        pixel.chunks(part_size).map(level).sum::<f64>() / colors as f64 * scale
    })
}
