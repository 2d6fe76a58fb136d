//! The convex pieces that all geometry is made of.

use glam::{DAffine3, DMat3, DVec3};
use serde::{Deserialize, Serialize};

use super::aabb::Aabb;
use super::triangle::Triangle;
use crate::base::slots::CharacterId;
use crate::collision::{Layers, MoverId, ObjectId};

/// A game's own number for a kind of surface, such as grass or metal. The default is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SurfaceId(pub u16);

/// What a solid is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Owner {
    /// Blocks, a bare mesh, or a game's own geometry.
    #[default]
    Level,
    /// Terrain.
    Terrain,
    /// An object that is placed in the level.
    Object(ObjectId),
    /// A mover.
    Mover(MoverId),
    /// A character.
    Character(CharacterId),
    /// A thing of the game's own, such as a collider of its physics engine.
    External(ExternalId),
}

/// A game's own number for a thing that is solid.
// In halves, so that an `Owner` stays as small as its other ids make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExternalId(u32, u32);

impl ExternalId {
    /// The id with these bits.
    pub const fn from_bits(bits: u64) -> Self {
        Self((bits >> 32) as u32, bits as u32)
    }

    /// Its bits.
    pub const fn bits(self) -> u64 {
        (self.0 as u64) << 32 | self.1 as u64
    }
}

/// A convex piece of a [`Geometry`](crate::collision::Geometry).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    pub(crate) shape: Shape,
    surface: SurfaceId,
    owner: Owner,
    /// These are a [`Passage`], which would take more room.
    mask: Layers,
    is_one_way: bool,
    is_pushable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Cuboid(Aabb),
    /// A box at any angle, as the transform of the cube from -1 to 1.
    Turned(DAffine3),
    Triangle(Triangle),
}

impl Solid {
    #[inline]
    pub(crate) fn of(shape: Shape) -> Self {
        let Passage { mask, is_one_way } = Passage::NONE;
        Self {
            shape,
            surface: SurfaceId::default(),
            owner: Owner::Level,
            mask,
            is_one_way,
            is_pushable: false,
        }
    }

    /// An axis-aligned box.
    #[inline]
    pub fn cuboid(bounds: Aabb) -> Self {
        Self::of(Shape::Cuboid(bounds))
    }

    /// A triangle. Both of its faces are solid.
    #[inline]
    pub fn triangle(corners: [DVec3; 3]) -> Self {
        Self::of(Shape::Triangle(Triangle::new(corners)))
    }

    /// The same solid, with a surface that contacts report.
    #[must_use]
    #[inline]
    pub fn with_surface(self, surface: SurfaceId) -> Self {
        Self { surface, ..self }
    }

    /// The same solid as a one-way floor: see [`Object::one_way`](crate::collision::Object::one_way).
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// The same solid, which stops only the characters on these layers.
    #[must_use]
    pub fn with_mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// The same solid, as part of a thing of the game's own. Contacts and casts report that, and
    /// [`Geometry::motion`](crate::collision::Geometry::motion) can say how it moves.
    #[must_use]
    pub fn with_owner(self, id: ExternalId) -> Self {
        self.owned_by(Owner::External(id))
    }

    /// The same solid, as one that a character may be able to move, such as a crate. Limbs do not
    /// keep off it, so that the core can reach it. A core that it comes into eases out, and is
    /// never stuck in it.
    #[must_use]
    pub fn pushable(self) -> Self {
        Self { is_pushable: true, ..self }
    }

    /// Whether it is [pushable](Self::pushable).
    #[inline]
    pub(crate) fn is_pushable(&self) -> bool {
        self.is_pushable
    }

    /// Whether it is solid only from above.
    #[inline]
    pub fn is_one_way(&self) -> bool {
        self.is_one_way
    }

    #[inline(always)]
    pub(crate) fn passage(&self) -> Passage {
        Passage { mask: self.mask, is_one_way: self.is_one_way }
    }

    #[inline]
    pub(crate) fn with_passage(self, Passage { mask, is_one_way }: Passage) -> Self {
        Self { mask, is_one_way, ..self }
    }

    #[inline]
    pub(crate) fn owned_by(self, owner: Owner) -> Self {
        Self { owner, ..self }
    }

    /// The same solid, turned, scaled and moved.
    #[must_use]
    pub fn transformed(&self, by: &DAffine3) -> Self {
        let shape = match self.shape {
            Shape::Cuboid(bounds) if by.matrix3 == DMat3::IDENTITY => {
                Shape::Cuboid(bounds.translated(by.translation))
            }
            Shape::Cuboid(bounds) => Shape::Turned(*by * frame_of(&bounds)),
            Shape::Turned(frame) => Shape::Turned(*by * frame),
            Shape::Triangle(Triangle { corners, .. }) => {
                Shape::Triangle(Triangle::new(corners.map(|corner| by.transform_point3(corner))))
            }
        };
        Self { shape, ..*self }
    }

    /// Its surface.
    pub fn surface(&self) -> SurfaceId {
        self.surface
    }

    /// What it is part of.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// The box around it.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        match self.shape {
            Shape::Cuboid(bounds) => bounds,
            Shape::Turned(frame) => {
                Aabb::around(frame.translation, frame.matrix3.abs() * DVec3::ONE)
            }
            Shape::Triangle(triangle) => triangle.bounds(),
        }
    }

    /// Whether it fills its [`bounds`](Self::bounds).
    #[inline]
    pub fn is_cuboid(&self) -> bool {
        matches!(self.shape, Shape::Cuboid(_))
    }

    /// The normal of a triangle, to one side or the other.
    #[inline]
    pub(crate) fn sheet_normal(&self) -> Option<DVec3> {
        if let Shape::Triangle(triangle) = &self.shape { Some(triangle.normal) } else { None }
    }

    /// Visits the faces that can be seen from a point, each with a normal of any length.
    #[inline]
    pub(crate) fn faces_toward(&self, point: DVec3, mut visit: impl FnMut(&[DVec3], DVec3)) {
        match &self.shape {
            Shape::Triangle(triangle) => visit(&triangle.corners, triangle.normal),
            Shape::Cuboid(Aabb { min, max }) => {
                let side = DVec3::select(point.cmpgt(*max), *max, *min);
                let mut face = |axis: DVec3, u: DVec3, v: DVec3| {
                    let normal = axis * (point - side).dot(axis).signum();
                    let low = DVec3::select(axis.cmpgt(DVec3::ZERO), side, *min);
                    let (u, v) = (u * (*max - *min), v * (*max - *min));
                    visit(&[low, low + u, low + u + v, low + v], normal);
                };
                let is_outside = point.cmplt(*min) | point.cmpgt(*max);
                if is_outside.x {
                    face(DVec3::X, DVec3::Y, DVec3::Z);
                }
                if is_outside.y {
                    face(DVec3::Y, DVec3::Z, DVec3::X);
                }
                if is_outside.z {
                    face(DVec3::Z, DVec3::X, DVec3::Y);
                }
            }
            Shape::Turned(_) => self.faces(|corners| {
                let normal = (corners[1] - corners[0]).cross(corners[2] - corners[1]);
                if normal.dot(point - corners[0]) > 0.0 {
                    visit(corners, normal);
                }
            }),
        }
    }

    /// Visits the corners of each flat face, to draw it. A box's faces wind anticlockwise.
    pub fn faces(&self, mut visit: impl FnMut(&[DVec3])) {
        let (low, edges) = match self.shape {
            Shape::Triangle(triangle) => return visit(&triangle.corners),
            Shape::Cuboid(bounds) => (bounds.min, DMat3::from_diagonal(bounds.size())),
            Shape::Turned(frame) => (frame.transform_point3(DVec3::NEG_ONE), frame.matrix3 * 2.0),
        };
        for axis in 0..3 {
            let [across, u, v] = [0, 1, 2].map(|next| edges.col((axis + next) % 3));
            let high = low + across;
            visit(&[low, low + v, low + u + v, low + u]);
            visit(&[high, high + u, high + u + v, high + v]);
        }
    }

    /// The point of a box that is nearest to `point`. For a triangle, that of its bounds.
    pub(crate) fn nearest_point(&self, point: DVec3) -> DVec3 {
        let Shape::Turned(frame) = self.shape else { return self.bounds().nearest_point(point) };
        let offset = point - frame.translation;
        let along = |axis: DVec3| {
            axis * (offset.dot(axis) / axis.length_squared().max(1e-30)).clamp(-1.0, 1.0)
        };
        frame.translation + (0..3).map(|axis| along(frame.matrix3.col(axis))).sum::<DVec3>()
    }
}

/// A flat box gets a trace of thickness, so that each of its faces still has a direction.
fn frame_of(bounds: &Aabb) -> DAffine3 {
    let half = (bounds.size() / 2.0).max(DVec3::splat(1e-12));
    DAffine3::from_mat3_translation(DMat3::from_diagonal(half), bounds.center())
}

/// Who can pass through a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Passage {
    /// The layers of those that it stops.
    pub mask: Layers,
    pub is_one_way: bool,
}

impl Passage {
    pub const NONE: Self = Self { mask: Layers::ALL, is_one_way: false };
}

/// Which solids one body meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SolidFilter {
    pub layers: Layers,
    /// It is dropping through one-way floors.
    pub is_dropping: bool,
}

impl SolidFilter {
    pub const ALL: Self = Self { layers: Layers::ALL, is_dropping: false };

    /// One that is on no layer still meets what stops everyone.
    #[inline(always)]
    pub fn meets(&self, passage: Passage) -> bool {
        let Passage { mask, is_one_way } = passage;
        (mask == Layers::ALL || mask.intersects(self.layers)) && !(is_one_way && self.is_dropping)
    }
}
