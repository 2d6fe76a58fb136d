//! Chooses where the camera stands, and what it follows.

use surefoot::collision::Aabb;
use surefoot::glam::{DMat3, DVec3};
use surefoot::scenario::Run;
use surefoot::{Character, CharacterId, Result};

use crate::camera::Camera;
use crate::canvas::{HEIGHT, WIDTH};

/// Radians off a square view: enough to show depth, and little enough to judge clearances.
const YAW: f64 = 0.3;
const PITCH: f64 = 0.24;
/// The picture's height, in character heights: the closest, and the widest before the camera
/// follows instead.
const ZOOM: (f64, f64) = (2.3, 4.5);
const FOLLOWING_ZOOM: f64 = 3.0;

/// Where a film sees its character from. The camera looks along X or Z, and never turns: it goes by
/// the way that a scenario's character mostly travels, or that a world's heads in the first frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// It crosses the picture.
    #[default]
    Side,
    /// It comes toward the viewer.
    Front,
    /// It goes away from the viewer.
    Back,
}

impl View {
    /// The way that the camera looks, at a character that heads along an axis.
    fn gaze(self, heading: DVec3) -> DVec3 {
        match self {
            // +Z is to the right when looking along +X, and +X when looking along -Z.
            Self::Side if heading.x == 0.0 => DVec3::X,
            Self::Side => DVec3::NEG_Z,
            Self::Front => -heading,
            Self::Back => heading,
        }
    }
}

pub struct Director {
    /// A unit vector along X or Z.
    gaze: DVec3,
    /// Metres.
    picture_height: f64,
    center: DVec3,
    follows: bool,
    /// The height at which the lead last stood.
    floor: f64,
}

pub fn lead_of(run: &Run, chosen: Option<CharacterId>) -> Option<&Character> {
    run.world().character(chosen.or_else(|| Some(run.actors().next()?.1))?)
}

fn forward(character: &Character) -> DVec3 {
    DMat3::from_rotation_y(character.facing()) * DVec3::Z
}

/// The nearest unit vector along X or Z.
fn squared(way: DVec3) -> DVec3 {
    if way.x.abs() > way.z.abs() { DVec3::X * way.x.signum() } else { DVec3::Z * way.z.signum() }
}

fn is_climbing(character: &Character) -> bool {
    ["ladder", "mantle", "wall_slide"].contains(&character.mode().as_str())
}

/// What a whole run does.
#[derive(Default)]
struct Rehearsal {
    /// All the space that the characters pass through.
    stage: Option<Aabb>,
    /// The lead's height, position and way of facing, when it is first there.
    start: Option<(f64, DVec3, DVec3)>,
    /// The lead's farthest step from there, along each axis.
    travel: DVec3,
    /// The way that it faces in its first climb.
    wall: Option<DVec3>,
}

impl Rehearsal {
    fn watch(&mut self, run: &Run, chosen: Option<CharacterId>) {
        let boxes = run.world().characters().map(|(_, character)| character.pose_box());
        self.stage = self.stage.into_iter().chain(boxes).reduce(|a, b| a.union(&b));
        let Some(lead) = lead_of(run, chosen) else { return };
        let now = (lead.body().settings().stand.height, lead.position(), forward(lead));
        let step = lead.position() - self.start.get_or_insert(now).1;
        self.travel = DVec3::select(step.abs().cmpgt(self.travel.abs()), step, self.travel);
        self.wall = self.wall.or(is_climbing(lead).then(|| squared(forward(lead))));
    }
}

impl Director {
    /// Follows a character whose future is not known.
    pub fn following(lead: &Character, view: View) -> Self {
        let heading = lead.body().velocity().with_y(0.0).try_normalize().unwrap_or(forward(lead));
        Self {
            gaze: view.gaze(squared(heading)),
            picture_height: FOLLOWING_ZOOM * lead.body().settings().stand.height,
            center: lead.position(),
            follows: true,
            floor: lead.position().y,
        }
    }

    /// Rehearses the run. It frames all of it if that is small enough, and otherwise follows.
    pub fn of_run(run: &Run, chosen: Option<CharacterId>, view: View) -> Result<Self> {
        let (mut seen, mut run) = (Rehearsal::default(), run.clone());
        seen.watch(&run, chosen);
        while run.step()? {
            seen.watch(&run, chosen);
        }
        let stage = seen.stage.unwrap_or_default();
        let (size, (tall, start, facing)) =
            (stage.size(), seen.start.unwrap_or((1.0, DVec3::ZERO, DVec3::Z)));
        let axis = if size.x > size.z + tall / 2.0 { DVec3::X } else { DVec3::Z };
        let heading = match seen.wall {
            // A climb reads best in profile, unless most of the run is across it.
            Some(wall) if size.dot(wall.abs()) + tall > size.dot(axis) => wall,
            _ if view != View::Side && seen.travel.dot(axis).abs() < tall / 4.0 => squared(facing),
            _ => axis * seen.travel.dot(axis).signum(),
        };
        let gaze = view.gaze(heading);

        let (wide, deep) = if gaze.x == 0.0 { (size.x, size.z) } else { (size.z, size.x) };
        let across = (wide + deep * YAW + tall / 4.0) * HEIGHT as f64 / WIDTH as f64;
        let needed = across.max(size.y + deep * PITCH + tall);
        let follows = needed > ZOOM.1 * tall;
        Ok(Self {
            picture_height: if follows { FOLLOWING_ZOOM * tall } else { needed.max(ZOOM.0 * tall) },
            center: stage.center(),
            floor: start.y,
            gaze,
            follows,
        })
    }

    pub fn camera(&mut self, lead: Option<&Character>) -> Camera {
        let (mut cut, mut climbed) = (self.center, None);
        if let Some(lead) = lead {
            let (position, settings) = (lead.position(), lead.body().settings());
            let tall = settings.stand.height;
            self.floor =
                if lead.body().is_grounded() { position.y } else { self.floor.min(position.y) };
            cut = position.with_y(self.floor + settings.step_height / 10.0);
            if self.follows {
                self.center = position + DVec3::Y * tall / 2.0;
            }
            let reach = DVec3::new(0.6, 0.0, 0.6) * tall;
            let faces_viewer = squared(forward(lead)) == -self.gaze;
            climbed = (is_climbing(lead) && faces_viewer)
                .then(|| Aabb::new(cut - reach, position + reach.with_y(1.5 * tall)));
        }
        let pixels = HEIGHT as f64 / self.picture_height;
        let view = DMat3::from_diagonal(DVec3::new(pixels, -pixels, -pixels))
            * DMat3::from_rotation_x(PITCH)
            * DMat3::from_rotation_y(self.gaze.x.atan2(-self.gaze.z) - YAW);
        let radius =
            self.picture_height * (WIDTH as f64).hypot(HEIGHT as f64) / (2.0 * HEIGHT as f64);
        let (depth_axis, away) = (self.gaze.abs().max_position(), self.gaze.element_sum());
        Camera { center: self.center, view, depth_axis, away, cut, climbed, radius }
    }
}
