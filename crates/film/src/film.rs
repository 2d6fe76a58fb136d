//! A film: when its frames are taken, and what goes into each.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use surefoot::collision::Geometry;
use surefoot::scenario::Run;
use surefoot::{CharacterId, World};

use crate::camera::Camera;
use crate::canvas::Canvas;
use crate::caption::Captions;
use crate::director::{Director, View, lead_of};
use crate::encoder::GifEncoder;
use crate::figure::FigurePainter;
use crate::markers::{self, Markers};
use crate::shared::colors;
use crate::shared::draft::Draft;
use crate::{scenery, zones};

const FRAMES_PER_SECOND: f64 = 20.0;
/// A longer scenario is sped up to fit.
const MAX_FRAMES: f64 = 1200.0;

/// An animated GIF of 640 by 360 pixels, kept in memory until it is [saved](Self::save).
///
/// It shows the level, cut away where it would hide the character, with movers, zones, triggers,
/// each character's core and pose box, and recent events.
pub struct Film {
    view: View,
    lead: Option<CharacterId>,
    /// From the first frame on.
    director: Option<Director>,
    /// Seconds of a world that have been recorded, and the frames' worth of them that are drawn.
    time: f64,
    frames: f64,
    encoder: GifEncoder,
    canvas: Canvas,
    figures: FigurePainter,
    captions: Captions,
    markers: Markers,
}

impl Film {
    /// An empty film, which sees the first character from the side.
    pub fn new() -> Self {
        Self {
            view: View::default(),
            lead: None,
            director: None,
            time: 0.0,
            frames: 0.0,
            encoder: GifEncoder::new(),
            canvas: Canvas::new(),
            figures: FigurePainter::default(),
            captions: Captions::default(),
            markers: Markers::default(),
        }
    }

    /// The same film, from another side.
    #[must_use]
    pub fn view(self, view: View) -> Self {
        Self { view, director: None, ..self }
    }

    /// The same film, of that character in place of the first. If it leaves, the camera stays.
    #[must_use]
    pub fn following(self, character: CharacterId) -> Self {
        Self { lead: Some(character), director: None, ..self }
    }

    /// Call it after each tick of a world, with that tick's seconds. It draws 20 frames a second,
    /// from when its character is first there. A `dt` that is negative or not finite counts as 0.
    pub fn record(&mut self, world: &World<impl Geometry>, dt: f64) {
        self.time += if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        let ids = || world.characters().map(|(id, _)| id);
        self.captions.listen(world, (1_usize..).zip(ids()), self.time);
        let lead = self.lead.or_else(|| ids().next()).and_then(|id| world.character(id));
        if self.director.is_none() {
            self.director = lead.map(|lead| Director::following(lead, self.view));
        }
        // A sum of ticks may fall just short of a frame's time.
        let frames = (self.time * FRAMES_PER_SECOND + 1e-6).floor() + 1.0;
        let due = frames - std::mem::replace(&mut self.frames, frames);
        if let Some(director) = self.director.as_mut().filter(|_| due > 0.0) {
            let camera = director.camera(lead);
            self.shoot(world, &camera, self.time, due / FRAMES_PER_SECOND);
        }
    }

    /// Call it when a scenario's run starts, and after each step. The first call plays a copy to
    /// its end, so as to frame it all if it fits; for a live run, [`record`](Self::record) its world.
    /// It also draws the expectations' probes, and speeds up a run of over a minute.
    ///
    /// # Errors
    /// If a step of the copy fails.
    pub fn record_run(&mut self, run: &Run) -> surefoot::Result<()> {
        let director = match &mut self.director {
            Some(director) => director,
            none => none.insert(Director::of_run(run, self.lead, self.view)?),
        };
        self.captions.listen(run.world(), run.actors(), run.time());
        self.markers.listen(run);
        let real_time = (run.hz() / FRAMES_PER_SECOND).round().max(1.0);
        let ticks_per_frame = real_time.max((run.ticks() as f64 / MAX_FRAMES).ceil()) as u64;
        if run.tick().is_multiple_of(ticks_per_frame) {
            let camera = director.camera(lead_of(run, self.lead));
            self.shoot(run.world(), &camera, run.time(), real_time / run.hz());
        }
        Ok(())
    }

    /// Writes the frames so far to a file. If that fails, any old file is left whole.
    ///
    /// # Errors
    /// If it has no frames, or the file cannot be written. The error names the file.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        let path = path.as_ref();
        let saved = Draft::create(path)
            .and_then(|mut draft| self.write(draft.writer()).and_then(|()| draft.commit()));
        saved.map_err(|error| io::Error::new(error.kind(), format!("{path:?}: {error}")))
    }

    /// Writes the frames so far as a GIF.
    ///
    /// # Errors
    /// If it has no frames, or `out` fails.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.encoder.write(&mut out)
    }

    /// Adds a frame of the world at `time`, which shows for so many `seconds`.
    fn shoot(&mut self, world: &World<impl Geometry>, camera: &Camera, time: f64, seconds: f64) {
        let canvas = &mut self.canvas;
        canvas.clear();
        scenery::paint_level(world.level(), camera, canvas);
        world.movers().for_each(|(_, mover)| scenery::paint_mover(mover, camera, canvas));
        world.scenery().zones(&camera.region(), &mut |zone| zones::paint(zone, camera, canvas));
        for (_, character) in world.characters() {
            for part in character.def().rig().mesh().parts() {
                self.encoder.add_color(colors::of_part(part));
            }
            self.figures.paint(character, camera, canvas);
        }
        world.triggers().for_each(|(_, trigger)| markers::paint_trigger(trigger, camera, canvas));
        self.markers.paint(camera, canvas);
        let mut picture = canvas.resolve();
        self.captions.paint(time, &mut picture);
        self.encoder.add_frame(&picture, seconds);
    }
}

impl Default for Film {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Film {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { view, lead, .. } = self;
        f.debug_struct("Film").field("view", view).field("lead", lead).finish_non_exhaustive()
    }
}
