//! Draws a frame: the characters' shadow from the sun, then all that the camera sees.

use super::triangles::{narrow, paint};
use macroquad::prelude::{
    self as mq, Camera as _, Camera3D, Material, RenderTarget, UniformDesc, UniformType,
};
use surefoot::glam::DVec3;
use surefoot_film::shared::colors::Color;

use super::camera::{Camera, Shot};
use super::controls::Switches;
use super::figure::Figures;
use super::overlay::Overlay;
use super::reach::Reach;
use super::scenery::Scenery;
use super::session::Session;
use super::zones;
use crate::error::CliError;

const SKY: Color = Color::new(0.62, 0.74, 0.88);
/// Toward the sun. It is high, so that a shadow shows where a jump will land.
const SUN: DVec3 = DVec3::new(0.36, 0.9, -0.25);
/// Pixels across the shadow map.
const SHADOW_SIZE: u32 = 512;

pub struct View {
    pub camera: Camera,
    pub reach: Reach,
    scenery: Option<Scenery>,
    figures: Figures,
    shadows: RenderTarget,
    depth: Material,
    lit: Material,
}

impl View {
    pub fn new(session: &Session) -> Result<Self, CliError> {
        let material = |fragment, textures: &[&str]| {
            let uniforms = [
                ("Sun", UniformType::Mat4),
                ("ToSun", UniformType::Float3),
                ("Eye", UniformType::Float4),
                ("Sky", UniformType::Float4),
            ];
            let params = mq::MaterialParams {
                uniforms: uniforms.map(|(name, kind)| UniformDesc::new(name, kind)).into(),
                textures: textures.iter().map(|&name| name.into()).collect(),
                pipeline_params: mq::PipelineParams {
                    depth_write: true,
                    depth_test: mq::Comparison::LessOrEqual,
                    ..Default::default()
                },
            };
            let source =
                mq::ShaderSource::Glsl { vertex: include_str!("shaders/place.vert"), fragment };
            mq::load_material(source, params)
                .map_err(|error| CliError::NoDisplay(error.to_string()))
        };
        Ok(Self {
            camera: Camera::behind(session.hero()),
            reach: Reach::default(),
            scenery: None,
            figures: Figures::default(),
            shadows: mq::render_target(SHADOW_SIZE, SHADOW_SIZE),
            depth: material(include_str!("shaders/depth.frag"), &[])?,
            lit: material(include_str!("shaders/lit.frag"), &["Shadows"])?,
        })
    }

    pub fn forget_level(&mut self) {
        (self.scenery, self.reach) = Default::default();
    }

    pub fn draw(&mut self, session: &Session, switches: &Switches, seconds: f64) {
        let (world, hero) = (session.run().world(), session.hero());
        let alpha = if switches.paused { 1.0 } else { session.alpha() };
        let height = hero.body().settings().stand.height;
        self.camera.steer(seconds);
        let feet = hero.interpolated_transform(alpha).translation;
        let Shot { eye, target, near } = self.camera.follow(hero, feet, &world.scenery(), seconds);

        self.scenery.take_if(|scenery| !scenery.covers(feet, world.level()));
        let scenery =
            self.scenery.get_or_insert_with(|| Scenery::around(feet, height, world.level()));
        let origin = scenery.level.origin;
        let skins = self.figures.skins(world, alpha, origin, scenery.range);
        let sun = Camera3D {
            position: narrow(target - origin + SUN * 2.0 * height),
            target: narrow(target - origin),
            up: mq::Vec3::Z,
            projection: mq::Projection::Orthographics,
            fovy: 4.0 * height as f32,
            aspect: Some(1.0),
            z_near: 0.0,
            z_far: 8.0 * height as f32,
            render_target: Some(self.shadows.clone()),
            viewport: None,
        };
        mq::set_camera(&sun);
        mq::clear_background(mq::WHITE);
        mq::gl_use_material(&self.depth);
        self.depth.set_uniform("Sun", sun.matrix());
        skins.draw();

        let camera = Camera3D {
            position: narrow(eye - origin),
            target: narrow(target - origin),
            up: mq::Vec3::Y,
            fovy: 55f32.to_radians(),
            z_near: near as f32,
            z_far: 2.0 * scenery.range as f32,
            ..Camera3D::default()
        };
        mq::set_camera(&camera);
        mq::clear_background(paint(SKY));
        mq::gl_use_material(&self.lit);
        self.lit.set_texture("Shadows", self.shadows.texture.clone());
        self.lit.set_uniform("Sun", sun.matrix());
        self.lit.set_uniform("ToSun", narrow(SUN));
        self.lit.set_uniform("Eye", narrow(eye - origin).extend(scenery.range as f32));
        // Its last part is how dark shadows are.
        self.lit.set_uniform("Sky", narrow(SKY.into()).extend(1.0));
        scenery.level.draw();
        scenery.movers(world, alpha).draw();
        scenery.ladders(world, alpha).draw();
        self.lit.set_uniform("Sky", narrow(SKY.into()).extend(0.0));
        // From inside, a head would fill the picture.
        if eye.distance(target) > 0.25 * height {
            skins.draw();
        }
        mq::gl_use_default_material();
        Overlay { origin, eye, switches, alpha }.draw(world, &mut self.figures.pose);
        self.reach.update(session, switches.reach);
        self.reach.draw(origin);
        zones::draw_clear(world, alpha, origin);
        mq::set_default_camera();
        self.reach.draw_numbers(origin, camera.matrix());
    }
}
