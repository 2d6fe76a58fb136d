//! Draws a run as an animated GIF, with no GPU or display.

mod camera;
mod canvas;
mod caption;
mod encoder;
mod figure;
mod markers;
mod scenery;

use std::path::Path;

use surefoot::scenario::Run;

use self::camera::Director;
use self::canvas::Canvas;
use self::caption::Captions;
use self::encoder::GifEncoder;
use self::figure::FigurePainter;
use self::markers::Markers;
use crate::error::CliError;
use crate::output::OutputFile;

const FRAMES_PER_SECOND: f64 = 20.0;
/// A longer run is sped up to fit.
const MAX_FRAMES: f64 = 1200.0;

pub struct Film {
    file: OutputFile,
    encoder: GifEncoder,
    director: Director,
    canvas: Canvas,
    figures: FigurePainter,
    captions: Captions,
    markers: Markers,
    ticks_per_frame: u64,
    /// Seconds for which a frame shows.
    frame_time: f64,
}

impl Film {
    /// Starts with a frame of the run as it stands.
    pub fn create(path: &Path, run: &Run) -> Result<Self, CliError> {
        let real_time = (run.hz() / FRAMES_PER_SECOND).round().max(1.0);
        let mut colors = Vec::new();
        let mut film = Self {
            file: OutputFile::create(path)?,
            director: Director::new(run, |run| figure::add_colors(run, &mut colors))?,
            encoder: GifEncoder::new(colors),
            canvas: Canvas::new(),
            figures: FigurePainter::default(),
            captions: Captions::default(),
            markers: Markers::default(),
            ticks_per_frame: real_time.max((run.ticks() as f64 / MAX_FRAMES).ceil()) as u64,
            frame_time: real_time / run.hz(),
        };
        film.record(run)?;
        Ok(film)
    }

    pub fn record(&mut self, run: &Run) -> Result<(), CliError> {
        self.captions.listen(run);
        self.markers.listen(run);
        if !run.tick().is_multiple_of(self.ticks_per_frame) {
            return Ok(());
        }
        let camera = self.director.camera(run);
        self.canvas.clear();
        scenery::paint(run, &camera, &mut self.canvas);
        for (_, character) in run.world().characters() {
            self.figures.paint(character, &camera, &mut self.canvas);
        }
        self.markers.paint(run, &camera, &mut self.canvas);
        let mut picture = self.canvas.resolve();
        self.captions.paint(run, &mut picture);
        self.file.write_with(|writer| self.encoder.add_frame(&picture, self.frame_time, writer))
    }

    pub fn finish(mut self) -> Result<(), CliError> {
        self.file.write_with(|writer| self.encoder.finish(writer))?;
        self.file.commit()
    }
}
