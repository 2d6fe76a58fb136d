//! Where the run is seen from.

use surefoot::collision::Aabb;
use surefoot::glam::{DMat3, DVec3, Vec3};
use surefoot::scenario::Run;
use surefoot::{Character, Result};

use super::canvas::{HEIGHT, WIDTH};

/// Radians off a true side view: enough to show depth, and little enough to judge clearances.
const YAW: f64 = 0.3;
const PITCH: f64 = 0.24;
/// The picture's height, in character heights: the closest, and the widest before the camera
/// follows instead.
const ZOOM: (f64, f64) = (2.3, 4.5);

/// An orthographic view.
pub struct Camera {
    center: DVec3,
    /// From the world to right, down and away, in pixels.
    view: DMat3,
    /// The horizontal axis that runs away from the viewer: X (0) or Z (2).
    pub depth_axis: usize,
    /// +1 or -1: which way along that axis is away.
    pub away: f64,
    /// The level is cut away where it is both nearer than this point and above it.
    pub cut: DVec3,
    /// Metres from the centre to the picture's corners.
    pub radius: f64,
}

impl Camera {
    /// Right and down from the picture's corner, and away, in pixels.
    pub fn project(&self, point: DVec3) -> Vec3 {
        (self.view * (point - self.center)).as_vec3()
            + Vec3::new(WIDTH as f32, HEIGHT as f32, 0.0) / 2.0
    }

    /// All that could be in the picture.
    pub fn region(&self) -> Aabb {
        Aabb::around(self.center, DVec3::splat(1.5 * self.radius))
    }

    /// How brightly a surface is lit, from either side, by a lamp over the viewer's shoulder.
    pub fn light(&self, normal: DVec3) -> f32 {
        let seen = (self.view * normal).normalize_or_zero();
        let facing = if seen.z > 0.0 { -seen } else { seen };
        0.68 + 0.32 * facing.dot(DVec3::new(0.36, -0.8, -0.48)) as f32
    }
}

/// Frames the whole run if it is small enough, and otherwise follows the first character.
pub struct Director {
    depth_axis: usize,
    /// Metres.
    picture_height: f64,
    /// All the space that the characters pass through.
    stage: Aabb,
    follows: bool,
    /// The height at which the first character last stood.
    floor: f64,
}

fn lead(run: &Run) -> Option<&Character> {
    run.actors().next().map(|(_, id)| &run.world()[id])
}

impl Director {
    /// Rehearses the run, to see where it goes. `watch` sees it after each tick.
    pub fn new(run: &Run, mut watch: impl FnMut(&Run)) -> Result<Self> {
        let occupied = |run: &Run| {
            run.world()
                .characters()
                .map(|(_, character)| character.pose_box())
                .reduce(|a, b| a.union(&b))
        };
        let start_of = |run: &Run| {
            lead(run).map(|lead| (lead.body().settings().stand.height, lead.position().y))
        };
        let (mut stage, mut start, mut rehearsal) = (occupied(run), start_of(run), run.clone());
        watch(run);
        while rehearsal.step()? {
            stage = stage.into_iter().chain(occupied(&rehearsal)).reduce(|a, b| a.union(&b));
            start = start.or_else(|| start_of(&rehearsal));
            watch(&rehearsal);
        }
        let (stage, (tall, floor)) = (stage.unwrap_or_default(), start.unwrap_or((1.0, 0.0)));
        let size = stage.size();
        let across =
            (size.x.max(size.z) + size.x.min(size.z) * YAW + tall) * HEIGHT as f64 / WIDTH as f64;
        let needed = across.max(size.y + size.x.min(size.z) * PITCH + tall);
        let follows = needed > ZOOM.1 * tall;
        Ok(Self {
            depth_axis: if size.x > size.z + tall / 2.0 { 2 } else { 0 },
            picture_height: if follows { 3.0 * tall } else { needed.max(ZOOM.0 * tall) },
            floor,
            stage,
            follows,
        })
    }

    pub fn camera(&mut self, run: &Run) -> Camera {
        let (mut center, mut cut) = (self.stage.center(), self.stage.center());
        if let Some(lead) = lead(run) {
            let (position, settings) = (lead.position(), lead.body().settings());
            self.floor =
                if lead.body().is_grounded() { position.y } else { self.floor.min(position.y) };
            cut = position.with_y(self.floor + settings.step_height / 10.0);
            if self.follows {
                center = position + DVec3::Y * settings.stand.height / 2.0;
            }
        }
        // +Z is to the right when looking along +X, and +X when looking along -Z.
        let (side_on, away) =
            if self.depth_axis == 0 { (std::f64::consts::FRAC_PI_2, 1.0) } else { (0.0, -1.0) };
        let pixels = HEIGHT as f64 / self.picture_height;
        let view = DMat3::from_diagonal(DVec3::new(pixels, -pixels, -pixels))
            * DMat3::from_rotation_x(PITCH)
            * DMat3::from_rotation_y(side_on - YAW);
        let radius =
            self.picture_height * (WIDTH as f64).hypot(HEIGHT as f64) / (2.0 * HEIGHT as f64);
        Camera { center, view, depth_axis: self.depth_axis, away, cut, radius }
    }
}
