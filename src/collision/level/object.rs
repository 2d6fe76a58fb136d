//! A box or a mesh, with a place.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::mesh::Mesh;
use crate::base::check;
use crate::base::digest::Digest;
use crate::collision::broad::grid::Bounded;
use crate::collision::{Aabb, Geometry, Layers, Owner, Passage, Placement, SKIN, Solid, SurfaceId};
use crate::{Error, Result};

/// A box or a mesh, placed at any angle: a part of a [`Level`](crate::collision::Level), or the shape of a
/// [`Mover`](crate::collision::Mover). A [`Mesh`] converts to one at the origin.
#[derive(Clone, Debug)]
pub struct Object {
    pub(crate) form: Form,
    pub(crate) surface: SurfaceId,
    pub(crate) passage: Passage,
    /// In m/s, in its own frame.
    pub(crate) conveyor: DVec3,
    pub(crate) placement: Placement,
    /// The placement, in the form that queries use.
    pub(crate) to_world: DAffine3,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Cuboid(Aabb),
    Mesh(Mesh),
}

impl Object {
    fn of(form: Form) -> Self {
        let (surface, placement, conveyor) = Default::default();
        let (passage, to_world) = (Passage::NONE, DAffine3::IDENTITY);
        Self { form, surface, passage, conveyor, placement, to_world }
    }

    /// A box from `min` to `max`, in metres in the object's own frame.
    ///
    /// # Errors
    /// If the box is not finite or is inside out.
    pub fn cuboid(min: impl Into<DVec3>, max: impl Into<DVec3>) -> Result<Self> {
        let bounds = Aabb::new(min, max);
        bounds.check().map(|()| Self::of(Form::Cuboid(bounds)))
    }

    /// A square bar between two points, `thickness` metres through, to hang from or to walk on.
    ///
    /// # Errors
    /// If a number is out of range, or the points are the same.
    pub fn bar(from: impl Into<DVec3>, to: impl Into<DVec3>, thickness: f64) -> Result<Self> {
        let (from, to) = (check::point("from", from.into())?, check::point("to", to.into())?);
        let half = check::in_range("thickness", thickness, 0.0..=1000.0)? / 2.0;
        let Some(along) = (to - from).try_normalize() else {
            return Err(Error::invalid("the bar has no length", "move `from` or `to`"));
        };
        let side = DVec3::Y.cross(along).normalize_or(DVec3::X);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(side, along.cross(side), along));
        Self::cuboid([-half, -half, 0.0], [half, half, from.distance(to)])?
            .placed(Placement::new(from, rotation))
    }

    /// The same object, with its origin there.
    ///
    /// # Errors
    /// If the placement is NaN or out of range.
    pub fn placed(mut self, placement: impl Into<Placement>) -> Result<Self> {
        self.set_placement(placement.into().checked()?);
        Ok(self)
    }

    /// The same object, with a surface that contacts report.
    #[must_use]
    pub fn with_surface(self, surface: SurfaceId) -> Self {
        Self { surface, ..self }
    }

    /// The same object as a one-way floor: it is solid only from above, and a character can
    /// [drop](crate::Character::drop_through) through it.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { passage: Passage { is_one_way: true, ..self.passage }, ..self }
    }

    /// The same object, which stops only the characters on these layers. Default: all.
    #[must_use]
    pub fn with_mask(self, mask: Layers) -> Self {
        Self { passage: Passage { mask, ..self.passage }, ..self }
    }

    /// The same object, whose surface carries what stands on it: at so many m/s, in its own frame.
    ///
    /// # Errors
    /// If the velocity is NaN or out of range.
    pub fn with_conveyor(self, velocity: impl Into<DVec3>) -> Result<Self> {
        let conveyor = velocity.into();
        check::velocity("conveyor", &conveyor.to_array()).map(|()| Self { conveyor, ..self })
    }

    /// In m/s, in the world's axes.
    #[inline]
    pub(crate) fn conveyor(&self) -> DVec3 {
        if self.conveyor == DVec3::ZERO {
            DVec3::ZERO
        } else {
            self.to_world.matrix3 * self.conveyor
        }
    }

    /// Where it is.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// A box that holds it.
    pub fn bounds(&self) -> Aabb {
        Solid::cuboid(self.own_bounds()).transformed(&self.to_world).bounds()
    }

    pub(crate) fn set_placement(&mut self, placement: Placement) {
        (self.placement, self.to_world) = (placement, placement.affine());
    }

    /// Metres from its origin to its furthest point, at most.
    pub(crate) fn radius(&self) -> f64 {
        let bounds = self.own_bounds();
        bounds.min.abs().max(bounds.max.abs()).length()
    }

    fn own_bounds(&self) -> Aabb {
        match &self.form {
            Form::Cuboid(bounds) => *bounds,
            Form::Mesh(mesh) => mesh.bounds(),
        }
    }

    /// The search is made in its own frame, and what is found is brought out of it exactly.
    #[inline]
    pub(crate) fn solids_of(&self, owner: Owner, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        if self.passage.is_one_way {
            return self.tops(owner, region, visit);
        }
        self.each_solid(owner, region, visit);
    }

    /// One that jumps up into a closed mesh must not land on the inside of its underside.
    #[cold]
    fn tops(&self, owner: Owner, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let up = DVec3::Y * self.bounds().size().y;
        self.each_solid(owner, region, &mut |solid| {
            let mut is_underside = false;
            if solid.sheet_normal().is_some_and(|normal| normal.y < 0.0) {
                let mut middle = DVec3::Y * SKIN;
                solid.faces(|corners| middle += corners.iter().sum::<DVec3>() / 3.0);
                self.each_solid(owner, &Aabb::new(middle, middle + up), &mut |other| {
                    is_underside |= other.cast_ray(middle, up).is_some();
                });
            }
            if !is_underside {
                visit(solid);
            }
        });
    }

    #[inline]
    fn each_solid(&self, owner: Owner, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        let mut visit = |solid: Solid| {
            visit(&solid.with_surface(self.surface).with_passage(self.passage).owned_by(owner));
        };
        match &self.form {
            Form::Cuboid(bounds) => visit(Solid::cuboid(*bounds).transformed(&self.to_world)),
            Form::Mesh(mesh) if self.to_world == DAffine3::IDENTITY => {
                mesh.triangles_in(region, visit);
            }
            Form::Mesh(mesh) => {
                let to_own = self.to_world.matrix3.transpose();
                let center = to_own * (region.center() - self.to_world.translation);
                let own_region = Aabb::around(center, to_own.abs() * region.size() / 2.0);
                mesh.triangles_in(&own_region, |solid| visit(solid.transformed(&self.to_world)));
            }
        }
    }
}

impl From<Mesh> for Object {
    fn from(mesh: Mesh) -> Self {
        Self::of(Form::Mesh(mesh))
    }
}

impl Geometry for Object {
    fn solids(&self, region: &Aabb, visit: &mut dyn FnMut(&Solid)) {
        self.solids_of(Owner::Level, region, visit);
    }

    fn state_hash(&self) -> u64 {
        let form = match &self.form {
            Form::Cuboid(bounds) => Digest::of(bounds),
            Form::Mesh(mesh) => mesh.state_hash(),
        };
        let Passage { mask, is_one_way } = self.passage;
        Digest::of(&(form, self.surface, self.placement(), mask, is_one_way, self.conveyor))
    }
}

impl Bounded for Object {
    fn bounds(&self) -> Aabb {
        self.bounds()
    }
}
