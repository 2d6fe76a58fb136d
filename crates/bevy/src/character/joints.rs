//! Writes a character's pose to the entities of its glTF scene.

use bevy::prelude::*;
use bevy::world_serialization::WorldInstanceReady;
use surefoot::Pose;
use surefoot::animation::{Joint, Skeleton};

use super::placed::Placed;
use crate::tick::pace::Pace;
use crate::{Simulation, convert};

/// The entity of each joint, if it has one.
#[derive(Component)]
pub struct Joints(Vec<Option<Entity>>);

/// A scene has been spawned, or spawned again.
pub fn unbind(ready: On<WorldInstanceReady>, parents: Query<&ChildOf>, mut commands: Commands) {
    for entity in std::iter::once(ready.entity).chain(parents.iter_ancestors(ready.entity)) {
        commands.entity(entity).try_remove::<Joints>();
    }
}

pub fn bind(
    mut commands: Commands,
    simulation: Res<Simulation>,
    unbound: Query<Entity, (With<Placed>, Without<Joints>)>,
    children: Query<&Children>,
    names: Query<(&Name, &ChildOf)>,
) {
    for entity in &unbound {
        let Some(character) = simulation.character(entity) else { continue };
        let named = |entity| {
            names.get(entity).ok().map(|(name, child)| (entity, name.as_str(), child.parent()))
        };
        let nodes = children.iter_descendants(entity).filter_map(named).collect();
        commands.entity(entity).insert(find(character.def().rig().skeleton(), nodes));
    }
}

/// `nodes` are entities, each with its name and its parent.
fn find(skeleton: &Skeleton, mut nodes: Vec<(Entity, &str, Entity)>) -> Joints {
    let name_of = |joint: &Joint| match (joint.name(), joint.node()) {
        ("", Some(node)) => format!("GltfNode{node}"),
        (name, _) => name.to_owned(),
    };
    let mut entities: Vec<Option<Entity>> = Vec::new();
    for joint in skeleton.joints() {
        let (name, parent) =
            (name_of(joint), joint.parent().and_then(|parent| entities[parent.index()]));
        let child =
            skeleton.joints().iter().find(|other| other.parent() == Some(joint.id())).map(name_of);
        // Names may be shared, with other joints or with the scene itself. Kin tell them apart.
        let strangeness = |&index: &usize| {
            let (entity, _, above) = nodes[index];
            let has_child =
                nodes.iter().any(|node| node.2 == entity && Some(node.1) == child.as_deref());
            (Some(above) != parent, !has_child)
        };
        let found =
            (0..nodes.len()).filter(|&index| nodes[index].1 == name).min_by_key(strangeness);
        entities.push(found.map(|index| nodes.remove(index).0));
    }
    Joints(entities)
}

pub fn pose(
    simulation: Res<Simulation>,
    characters: Query<(Entity, &Joints)>,
    mut transforms: Query<&mut Transform>,
    pace: Pace,
    mut pose: Local<Pose>,
) {
    for (entity, joints) in
        characters.iter().filter(|(_, joints)| joints.0.iter().any(Option::is_some))
    {
        let Some(character) = simulation.character(entity) else { continue };
        character.interpolated_pose(pace.alpha(), &mut pose);
        let skeleton = character.def().rig().skeleton();
        let frame =
            Transform::from_matrix(Mat4::from_cols_array(&skeleton.frame().to_cols_array()));
        for (joint, entity) in skeleton.joints().iter().zip(&joints.0) {
            let target = entity.and_then(|entity| transforms.get_mut(entity).ok());
            let Some((mut target, local)) = target.zip(pose.local().get(joint.id())) else {
                continue;
            };
            let local = Transform {
                translation: local.translation.to_array().into(),
                rotation: convert::rotation(local.rotation),
                scale: local.scale.to_array().into(),
            };
            *target = if joint.parent().is_none() { frame * local } else { local };
        }
    }
}
