//! Level geometry, its surfaces and zones, and the parts of it that move.

pub(crate) mod meshes;
pub(crate) mod mover;
pub(crate) mod surface;
pub(crate) mod zone;

use bevy::asset::UntypedAssetId;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use surefoot::collision::{self, Blocks, Object, Owner, Terrain};
use surefoot::glam::DVec3;

use self::meshes::KeptMeshes;
use crate::assets::{Aliases, reloaded};
use crate::serial::{Serial, in_order};
use crate::tick::pace::Pace;
use crate::{LevelAsset, LevelSurface, Mover, Simulation, convert};

/// Something solid. It is fixed, unless the entity is a [`Mover`]: moving it otherwise carries and
/// pushes nobody.
#[derive(Component, Clone, Debug)]
#[require(Transform, Serial)]
#[non_exhaustive]
pub enum LevelGeometry {
    /// A box around the entity's origin.
    Cuboid(Cuboid),
    /// The triangles of a mesh, such as that of the entity's `Mesh3d`.
    Mesh(Handle<Mesh>),
    /// The triangles of a whole glTF scene.
    Scene(Handle<LevelAsset>),
    /// The level's one set of blocks. The entity's transform does not apply.
    Blocks(Blocks),
    /// The level's one terrain. The entity's transform does not apply.
    Terrain(Terrain),
}

/// What an entity's geometry was built for.
#[derive(Component, Clone)]
#[component(clone_behavior = Ignore)]
pub struct Built {
    pub transform: Transform,
    has_surface: bool,
}

#[derive(SystemParam)]
pub struct Sources<'w, 's> {
    server: Res<'w, AssetServer>,
    scenes: Res<'w, Assets<LevelAsset>>,
    scene_aliases: Res<'w, Aliases<LevelAsset>>,
    kept_meshes: Res<'w, KeptMeshes>,
    /// An app that draws nothing may have none.
    meshes: Option<Res<'w, Assets<Mesh>>>,
    scene_events: MessageReader<'w, 's, AssetEvent<LevelAsset>>,
    mesh_events: Option<MessageReader<'w, 's, AssetEvent<Mesh>>>,
}

impl LevelGeometry {
    fn asset(&self) -> Option<UntypedAssetId> {
        match self {
            Self::Mesh(handle) => Some(handle.into()),
            Self::Scene(handle) => Some(handle.into()),
            _ => None,
        }
    }

    fn is_loading(&self, sources: &Sources) -> bool {
        match self {
            Self::Mesh(handle) => sources.server.load_state(handle).is_loading(),
            Self::Scene(handle) => sources.scene_aliases.is_loading(handle.id(), &sources.server),
            _ => false,
        }
    }

    /// `None` until its asset is there.
    fn object(&self, scale: DVec3, sources: &Sources) -> Option<Result<Object>> {
        let scaled = |corners: Vec<DVec3>| {
            let triangles: Vec<[u32; 3]> = (0..corners.len() as u32 / 3)
                .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
                .collect();
            let corners: Vec<DVec3> = corners.iter().map(|&corner| corner * scale).collect();
            Ok(collision::Mesh::new(&corners, &triangles)?.into())
        };
        Some(match self {
            Self::Cuboid(cuboid) => {
                let half = (convert::wide(cuboid.half_size) * scale).abs();
                Object::cuboid(-half, half).map_err(Into::into)
            }
            Self::Scene(handle) if scale == DVec3::ONE => {
                Ok(collision::Mesh::clone(sources.scenes.get(handle)?).into())
            }
            Self::Scene(handle) => {
                scaled(sources.scenes.get(handle)?.triangles().flatten().collect())
            }
            Self::Mesh(handle) => {
                let mesh = sources.meshes.as_ref()?.get(handle)?;
                sources.kept_meshes.corners(handle, mesh).and_then(scaled)
            }
            Self::Blocks(_) | Self::Terrain(_) => {
                Err("blocks and terrain cannot be movers: use a mesh or a cuboid".into())
            }
        })
    }
}

type Piece = (
    Entity,
    Ref<'static, LevelGeometry>,
    Option<Ref<'static, Mover>>,
    Option<Ref<'static, LevelSurface>>,
    Option<&'static Built>,
    Ref<'static, GlobalTransform>,
);

pub fn sync(
    mut commands: Commands,
    mut simulation: ResMut<Simulation>,
    pieces: Query<(&Serial, Piece)>,
    transforms: TransformHelper,
    mut sources: Sources,
    pace: Pace,
) {
    let mut stale: Vec<UntypedAssetId> =
        reloaded(&mut sources.scene_events).into_iter().map(Into::into).collect();
    stale.extend(sources.mesh_events.iter_mut().flat_map(reloaded).map(AssetId::untyped));
    simulation.is_loading = false;
    for (entity, geometry, mover, surface, built, global) in in_order(&pieces) {
        let is_mover = matches!(simulation.owner(entity), Some(Owner::Mover(_)));
        let is_grid = matches!(*geometry, LevelGeometry::Blocks(_) | LevelGeometry::Terrain(_));
        let is_resurfaced =
            surface.as_ref().map_or(built.is_some_and(|built| built.has_surface), Ref::is_changed);
        // Blocks and terrain that were disabled come back with their edits.
        let is_kept = is_grid && simulation.owner(entity).is_some();
        let is_new = built.is_none() && !is_kept
            || is_resurfaced && !is_grid
            || geometry.is_changed()
            || simulation.owner(entity).is_some() && is_mover != mover.is_some()
            || geometry.asset().is_some_and(|asset| stale.contains(&asset));
        // Global transforms change once a frame, and a rollback's ticks must not depend on frames.
        let may_have_moved = global.is_changed() || !pace.is_fixed();
        if !is_new && built.is_some() && (is_mover || is_grid || !may_have_moved) {
            continue;
        }
        // The `GlobalTransform` of a new entity is not true until the end of the frame.
        let transform =
            transforms.compute_global_transform(entity).unwrap_or(*global).compute_transform();
        if !is_new && built.is_some_and(|built| built.transform == transform) {
            continue;
        }
        // One that is given anew, with its mover, starts from its transform.
        if geometry.is_changed() && mover.as_ref().is_some_and(Ref::is_changed) {
            simulation.remove(entity);
        }
        if is_new || !is_kept {
            let parts = (&*geometry, mover.as_deref(), surface.as_deref());
            match build(&mut simulation, entity, parts, &transform, &sources) {
                Some(Ok(())) => {}
                Some(Err(error)) => {
                    simulation.remove(entity);
                    error!("{entity}: {error}");
                }
                None => {
                    simulation.remove(entity);
                    simulation.is_loading |= geometry.is_loading(&sources);
                    commands.entity(entity).remove::<Built>();
                    continue;
                }
            }
        }
        commands.entity(entity).insert(Built { transform, has_surface: surface.is_some() });
    }
}

/// Puts an entity's geometry in the world, in place of what it was. `None` until its asset is there.
fn build(
    simulation: &mut Simulation,
    entity: Entity,
    (geometry, mover, surface): (&LevelGeometry, Option<&Mover>, Option<&LevelSurface>),
    transform: &Transform,
    sources: &Sources,
) -> Option<Result> {
    match (geometry, mover) {
        (LevelGeometry::Blocks(blocks), None) => {
            simulation.remove(entity);
            simulation.level_mut().blocks_mut().clone_from(blocks);
            simulation.link(entity, Owner::Level);
        }
        (LevelGeometry::Terrain(terrain), None) => {
            simulation.remove(entity);
            simulation.level_mut().terrain_mut().clone_from(terrain);
            simulation.link(entity, Owner::Terrain);
        }
        _ => {
            let object = geometry.object(convert::wide(transform.scale), sources)?;
            return Some(object.and_then(|object| {
                let object = surface.unwrap_or(&default()).apply(object)?;
                place(simulation, entity, object.placed(convert::placement(transform))?, mover)
            }));
        }
    }
    Some(Ok(()))
}

fn place(
    simulation: &mut Simulation,
    entity: Entity,
    object: Object,
    mover: Option<&Mover>,
) -> Result {
    // A mover stays the one that it was, on its way and with its riders.
    if let (Some(Owner::Mover(id)), Some(_)) = (simulation.owner(entity), mover)
        && let Some(own) = simulation.mover_mut(id)
    {
        own.set_object(object);
        return Ok(());
    }
    simulation.remove(entity);
    let owner = match mover {
        Some(mover) => Owner::Mover(simulation.add_mover(mover.build(object)?)),
        None => Owner::Object(simulation.level_mut().add_object(object)),
    };
    simulation.link(entity, owner);
    Ok(())
}

pub fn forget(
    removed: On<Remove, LevelGeometry>,
    mut simulation: ResMut<Simulation>,
    mut commands: Commands,
) {
    simulation.remove(removed.entity);
    commands.entity(removed.entity).try_remove::<Built>();
}
