//! Rays, spheres and boxes against the level and the bones of characters.

use glam::DVec3;

use super::hitbox_index::Hitboxes;
use super::{CharacterId, World};
use crate::Result;
use crate::animation::{JointId, Pose};
use crate::base::check;
use crate::character::Character;
use crate::collision::{Aabb, CastOn, Geometry, Hit, Layers, Owner, Scene, Solid, SurfaceId};

/// What a query looks at. The default is everything that stops everyone: a cast goes through an object
/// with a [mask](crate::collision::Object::with_mask), such as a fence for guards.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Targets {
    scenery: bool,
    layers: Layers,
    ignored: Option<CharacterId>,
    /// Masked objects stop it as they would a character on these.
    own_layers: Layers,
}

impl Default for Targets {
    fn default() -> Self {
        Self::ALL
    }
}

impl Targets {
    /// The level, movers and all characters.
    pub const ALL: Self =
        Self { scenery: true, layers: Layers::ALL, ignored: None, own_layers: Layers::NONE };
    /// The level and movers, as a camera wants.
    pub const SCENERY: Self = Self { layers: Layers::NONE, ..Self::ALL };
    /// All characters, through walls.
    pub const CHARACTERS: Self = Self { scenery: false, ..Self::ALL };

    /// Of characters, only those on these layers.
    pub fn on_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Masked objects stop the cast too, as they would a character on these layers.
    pub fn as_if_on(self, layers: Layers) -> Self {
        Self { own_layers: layers, ..self }
    }

    /// Not this character, such as the one who shoots.
    pub fn except(self, id: CharacterId) -> Self {
        Self { ignored: Some(id), ..self }
    }

    pub(super) fn has(&self, id: CharacterId, character: &Character) -> bool {
        let layers = character.collision_filter().layers;
        (self.layers == Layers::ALL || layers.intersects(self.layers)) && Some(id) != self.ignored
    }
}

/// What a cast met first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The share of the motion that is free, from 0 to 1.
    pub fraction: f64,
    /// Where the ray ended, or where the box's centre is.
    pub point: DVec3,
    /// A unit vector out of what was hit.
    pub normal: DVec3,
    /// Its surface.
    pub surface: SurfaceId,
    /// What was hit.
    pub owner: Owner,
    /// The bone, if that is a character.
    pub bone: Option<JointId>,
}

/// A bone that a volume touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneHit {
    /// Whose it is.
    pub character: CharacterId,
    /// The bone.
    pub bone: JointId,
    /// The point of its box that is nearest the volume's centre.
    pub point: DVec3,
}

impl<G: Geometry> World<G> {
    /// The first thing on the line from `origin` to `origin + motion`. A character is hit in its
    /// bones, so a ray can pass between its legs.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        motion: impl Into<DVec3>,
        targets: Targets,
    ) -> Result<Option<Impact>> {
        self.query(&self.bones()).cast_ray(origin.into(), motion.into(), targets)
    }

    /// The first thing that a moving box meets. It stops [`SKIN`](crate::collision::SKIN) short of
    /// scenery, and may leave scenery that it starts in.
    ///
    /// # Errors
    /// If a number is NaN or out of range, or the box is inside out.
    pub fn cast_box(
        &self,
        shape: &Aabb,
        motion: impl Into<DVec3>,
        targets: Targets,
    ) -> Result<Option<Impact>> {
        self.query(&self.bones()).cast_box(shape, motion.into(), targets)
    }

    /// The bones that a sphere of `radius` metres touches, nearest first.
    ///
    /// # Errors
    /// If a number is NaN or out of range.
    pub fn bones_in_sphere(
        &self,
        center: impl Into<DVec3>,
        radius: f64,
        targets: Targets,
    ) -> Result<Vec<BoneHit>> {
        self.query(&self.bones()).bones_in_sphere(center.into(), radius, targets)
    }

    /// The bones that a box overlaps, nearest to its centre first.
    ///
    /// # Errors
    /// If the box is not finite or is inside out.
    pub fn bones_in_box(&self, shape: &Aabb, targets: Targets) -> Result<Vec<BoneHit>> {
        self.query(&self.bones()).bones_in_box(shape, targets)
    }

    pub(super) fn bones(&self) -> Hitboxes<'_> {
        self.hitboxes.of(&self.characters)
    }

    pub(super) fn query<'a>(&'a self, bones: &'a dyn Bones) -> Query<'a, G> {
        Query { world: self, bones }
    }

    /// The level and its movers, as one geometry. Its casts go through masked objects.
    pub fn scenery(&self) -> impl Geometry {
        self.scenery_for(Targets::SCENERY)
    }

    fn scenery_for(&self, targets: Targets) -> impl Geometry {
        let all = Scene::of(&self.level).with_movers(&self.movers, std::iter::empty());
        CastOn(all, targets.own_layers)
    }
}

/// The bones of a world's characters, as they are or as they were.
pub(super) trait Bones {
    /// Only the characters whose bounds are `in_reach` have their poses evaluated. Nothing is in
    /// reach that `shape` does not touch somewhere along `motion`.
    fn visit(
        &self,
        shape: &Aabb,
        motion: DVec3,
        targets: Targets,
        in_reach: &dyn Fn(&Solid) -> bool,
        visit: &mut dyn FnMut(CharacterId, JointId, &Solid),
    );
}

impl Bones for Hitboxes<'_> {
    fn visit(
        &self,
        shape: &Aabb,
        motion: DVec3,
        targets: Targets,
        in_reach: &dyn Fn(&Solid) -> bool,
        visit: &mut dyn FnMut(CharacterId, JointId, &Solid),
    ) {
        if targets.layers == Layers::NONE {
            return;
        }
        let wanted = |id, character: &Character| {
            targets.has(id, character) && in_reach(&Solid::cuboid(character.hitbox_bounds()))
        };
        let mut pose = Pose::default();
        for id in self.index.find(self.characters, shape, motion, wanted) {
            for (bone, solid) in self.characters[id].bone_solids(&mut pose) {
                visit(id, bone, &solid.owned_by(Owner::Character(id)));
            }
        }
    }
}

/// The queries of a [`World`], against any bones.
pub(super) struct Query<'a, G> {
    world: &'a World<G>,
    bones: &'a dyn Bones,
}

impl<G: Geometry> Query<'_, G> {
    pub fn cast_ray(
        &self,
        origin: DVec3,
        motion: DVec3,
        targets: Targets,
    ) -> Result<Option<Impact>> {
        let origin = check::point("origin", origin)?;
        let motion = check::point("motion", motion)?;
        let scenery = targets
            .scenery
            .then(|| self.world.scenery_for(targets).cast_ray(origin, motion))
            .flatten();
        let cast = |solid: &Solid| solid.cast_ray(origin, motion);
        Ok(self.first_impact(&Aabb::new(origin, origin), motion, scenery, targets, cast))
    }

    pub fn cast_box(
        &self,
        shape: &Aabb,
        motion: DVec3,
        targets: Targets,
    ) -> Result<Option<Impact>> {
        let motion = shape.check().and(check::point("motion", motion))?;
        let scenery =
            targets.scenery.then(|| self.world.scenery_for(targets).sweep(shape, motion)).flatten();
        let cast = |solid: &Solid| solid.first_overlap(shape, motion);
        Ok(self.first_impact(shape, motion, scenery, targets, cast))
    }

    pub fn bones_in_sphere(
        &self,
        center: DVec3,
        radius: f64,
        targets: Targets,
    ) -> Result<Vec<BoneHit>> {
        let center = check::radius(radius).and(check::point("center", center))?;
        let touches = |solid: &Solid| solid.nearest_point(center).distance(center) <= radius;
        Ok(self.bones_where(center, &Aabb::around(center, DVec3::splat(radius)), targets, touches))
    }

    pub fn bones_in_box(&self, shape: &Aabb, targets: Targets) -> Result<Vec<BoneHit>> {
        shape.check()?;
        let touches = |solid: &Solid| solid.first_overlap(shape, DVec3::ZERO).is_some();
        Ok(self.bones_where(shape.center(), shape, targets, touches))
    }

    fn first_impact(
        &self,
        shape: &Aabb,
        motion: DVec3,
        scenery: Option<Hit>,
        targets: Targets,
        cast: impl Fn(&Solid) -> Option<Hit>,
    ) -> Option<Impact> {
        let mut first = scenery.map(|hit| (hit, None));
        let free = scenery.map_or(1.0, |hit| hit.fraction);
        let in_reach = |bounds: &Solid| cast(bounds).is_some_and(|hit| hit.fraction <= free);
        self.bones.visit(
            shape,
            motion * free.max(0.0),
            targets,
            &in_reach,
            &mut |_, bone, solid| {
                let hit = cast(solid)
                    .filter(|hit| first.is_none_or(|best| hit.fraction < best.0.fraction));
                first = hit.map(|hit| (hit, Some(bone))).or(first);
            },
        );
        first.map(|(Hit { fraction, normal, surface, owner, .. }, bone)| Impact {
            fraction,
            point: shape.center() + motion * fraction,
            normal,
            surface,
            owner,
            bone,
        })
    }

    fn bones_where(
        &self,
        center: DVec3,
        bounds: &Aabb,
        targets: Targets,
        touches: impl Fn(&Solid) -> bool,
    ) -> Vec<BoneHit> {
        let mut hits = Vec::new();
        self.bones.visit(bounds, DVec3::ZERO, targets, &touches, &mut |character, bone, solid| {
            if touches(solid) {
                hits.push(BoneHit { character, bone, point: solid.nearest_point(center) });
            }
        });
        hits.sort_by(|a, b| a.point.distance(center).total_cmp(&b.point.distance(center)));
        hits
    }
}
