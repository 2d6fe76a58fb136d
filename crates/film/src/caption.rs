//! Writes the time, a key to the colours and recent events over a picture.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt::Display;

use embedded_graphics::mono_font::{MonoTextStyle, iso_8859_1::FONT_7X13};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::text::Text;
use surefoot::collision::Geometry;
use surefoot::glam::Vec3;
use surefoot::{CharacterId, World};

use crate::canvas::{HEIGHT, Picture, SKY, WIDTH};
use crate::shared::colors::{CORE, Color, POSE_BOX};
use crate::shared::text::{describe, printable};

pub const TEXT: Color = Vec3::ONE;

/// Seconds for which an event stays up.
const LINGER: f64 = 1.5;
const MAX_LINES: usize = 4;
/// Pixels.
const LINE_HEIGHT: i32 = 15;

#[derive(Default)]
pub struct Captions {
    /// When each came, oldest first.
    events: VecDeque<(f64, String)>,
}

impl Captions {
    /// Takes the last tick's events. `cast` gives each character's name.
    pub fn listen(
        &mut self,
        world: &World<impl Geometry>,
        cast: impl Iterator<Item = (impl Display, CharacterId)>,
        time: f64,
    ) {
        for (name, id) in cast {
            for event in world[id].events().iter().filter(|event| !event.kind().is_routine()) {
                let what = describe(event, id, world);
                let is_alone = world.characters().len() == 1;
                let line = if is_alone { what } else { printable(&format!("{name}: {what}")) };
                self.events.push_back((time, line));
            }
        }
        while self.events.len() > MAX_LINES
            || self.events.front().is_some_and(|event| event.0 + LINGER < time)
        {
            self.events.pop_front();
        }
    }

    pub fn paint(&self, time: f64, picture: &mut Picture) {
        picture.write(&format!("{time:.1} s"), Point::new(10, 18), TEXT);
        picture.write("core", Point::new(WIDTH as i32 - 110, 18), CORE);
        picture.write("pose box", Point::new(WIDTH as i32 - 68, 18), POSE_BOX);
        for (line, (_, text)) in (0..).zip(&self.events) {
            picture.write(text, Point::new(74, 18 + line * LINE_HEIGHT), TEXT);
        }
    }
}

impl Picture {
    /// With a shadow, to read on any ground.
    fn write(&mut self, text: &str, at: Point, color: Color) {
        for (offset, color) in [(Point::new(1, 1), SKY), (Point::zero(), color)] {
            let [r, g, b] = (color * 255.0).as_u8vec3().to_array();
            let Ok(_) =
                Text::new(text, at + offset, MonoTextStyle::new(&FONT_7X13, Rgb888::new(r, g, b)))
                    .draw(self);
        }
    }
}

impl OriginDimensions for Picture {
    fn size(&self) -> Size {
        Size::new(WIDTH as u32, HEIGHT as u32)
    }
}

impl DrawTarget for Picture {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        let bounds = self.bounding_box();
        for Pixel(point, color) in pixels.into_iter().filter(|pixel| bounds.contains(pixel.0)) {
            let color = Vec3::from([color.r(), color.g(), color.b()].map(f32::from)) / 255.0;
            self.0[point.y as usize * WIDTH + point.x as usize] = color;
        }
        Ok(())
    }
}
