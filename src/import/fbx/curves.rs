//! The curves that move nodes.

use ufbx::{AnimCurve, AnimLayer, AnimProp, ElementType, Scene};

/// The starts of the names of the properties that make up a node's transform.
const TRANSFORM_PROPERTIES: [&str; 5] =
    ["Lcl ", "PreRotation", "PostRotation", "Rotation", "Scaling"];

/// The curves of a layer that have keys, each with the index of the node that it places.
pub(super) fn of_layer(layer: &AnimLayer) -> impl Iterator<Item = (usize, &AnimCurve)> {
    let places_node = |property: &&AnimProp| {
        property.element.type_ == ElementType::Node
            && TRANSFORM_PROPERTIES.iter().any(|start| property.prop_name.starts_with(start))
    };
    layer.anim_props.iter().filter(places_node).flat_map(|property| {
        let curves = property.anim_value.curves.iter().flatten();
        let keyed = curves.filter(|curve| !curve.keyframes.is_empty());
        keyed.map(|curve| (property.element.typed_id as usize, &**curve))
    })
}

/// Exporters also key what stands still.
pub(super) fn varies(curve: &AnimCurve) -> bool {
    let mut values = curve.keyframes.iter().map(|key| key.value);
    values.next().is_some_and(|first| values.any(|value| (value - first).abs() > 1e-4))
}

/// For each node, whether any take moves it.
pub(super) fn moving_nodes(scene: &Scene) -> Vec<bool> {
    let varying: Vec<bool> = scene.anim_curves.iter().map(|curve| varies(curve)).collect();
    let mut moves = vec![false; scene.nodes.len()];
    for (node, curve) in scene.anim_layers.iter().flat_map(|layer| of_layer(layer)) {
        moves[node] |= varying[curve.element.typed_id as usize];
    }
    moves
}
