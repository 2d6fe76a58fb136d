//! From a file's bytes to a scene in metres, with Y up.

use ufbx::{ErrorType, Scene, SceneRoot, WarningType};

use crate::import::formats;
use crate::{Error, ErrorKind, Result};

/// Bytes for the file, the parser's scratch and the scene together.
const MAX_BYTES: usize = 3 << 29;
/// Bytes for either of the last two.
const MAX_POOL_BYTES: usize = 1 << 29;
/// A skeleton's limit.
const MAX_DEPTH: u32 = 512;

/// What a scene is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Rig,
    Level,
}

pub(super) fn load(bytes: &[u8], content: Content) -> Result<SceneRoot> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let other_format = || formats::refusal(bytes, "give it its own extension, or export an FBX");
    if let Some(error) = (!formats::is_fbx(bytes)).then(other_format).flatten() {
        return Err(error);
    }
    let scene = parse(bytes, content, ufbx::PivotHandling::Retain)?;
    // A rigid limb's joint belongs where it turns. Skins are bound to the joints as they are.
    if content == Content::Rig && scene.skin_clusters.is_empty() && has_pivots(&scene) {
        drop(scene);
        return parse(bytes, content, ufbx::PivotHandling::AdjustToPivot);
    }
    Ok(scene)
}

fn has_pivots(scene: &Scene) -> bool {
    let pivots =
        scene.nodes.iter().filter_map(|node| node.element.props.find_prop("RotationPivot"));
    pivots.map(|pivot| pivot.value_vec4).any(|at| [at.x, at.y, at.z] != [0.0; 3])
}

fn parse(bytes: &[u8], content: Content, pivots: ufbx::PivotHandling) -> Result<SceneRoot> {
    let memory_limit = (MAX_BYTES.saturating_sub(bytes.len()) / 2).clamp(1, MAX_POOL_BYTES);
    let pool = || ufbx::AllocatorOpts { memory_limit, ..Default::default() };
    let options = ufbx::LoadOpts {
        temp_allocator: pool(),
        result_allocator: pool(),
        file_format: ufbx::FileFormat::Fbx,
        node_depth_limit: MAX_DEPTH,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        ignore_embedded: true,
        ignore_animation: content == Content::Level,
        evaluate_skinning: content == Content::Level,
        clean_skin_weights: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        pivot_handling: pivots,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| refusal(&error))?;
    if scene.nodes.iter().all(|node| node.is_root) {
        let cure = "export it again as FBX 2006 or later, with its objects selected";
        return Err(Error::new(ErrorKind::Malformed, "the FBX file holds no objects", cure));
    }
    Ok(scene)
}

fn refusal(error: &ufbx::Error) -> Error {
    let too_large = |cause: String, cure| Error::new(ErrorKind::TooLarge, cause, cure);
    match error.type_ {
        ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => too_large(
            "the FBX file unpacks to more memory than it may take, at most 512 MiB".into(),
            "export fewer takes or vertices; if it is small, it is damaged",
        ),
        ErrorType::NodeDepthLimit => too_large(
            format!("the nodes are nested more than {MAX_DEPTH} deep"),
            "shorten the chain",
        ),
        ErrorType::EmptyFile => damaged("the file is empty"),
        ErrorType::TruncatedFile => damaged("the FBX file is cut short"),
        ErrorType::UnrecognizedFileFormat => damaged("this is not an FBX file"),
        _ => damaged(format!("the FBX file is damaged: {}", error.description.to_lowercase())),
    }
}

pub(super) fn damaged(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Malformed, cause, "copy or export it again")
}

pub(super) fn warnings_for_rig(scene: &Scene) -> Vec<String> {
    let has = |kind: WarningType| scene.metadata.warnings.iter().any(|own| own.type_ == kind);
    let is_dual = |skin: &ufbx::SkinDeformer| skin.vertices.iter().any(|own| own.dq_weight > 0.0);
    let warnings = [
        (
            scene.blend_channels.iter().any(|channel| channel.weight != 0.0),
            "skipped default morph weights, so sizes are those of the base mesh",
        ),
        (
            scene.skin_deformers.iter().any(|skin| is_dual(skin)),
            "a dual-quaternion skin is blended linearly",
        ),
        (
            !scene.constraints.is_empty(),
            "skipped constraints, which move nothing unless the export bakes them",
        ),
        (!scene.nurbs_surfaces.is_empty(), "skipped NURBS surfaces"),
        (
            has(WarningType::IndexClamped) || has(WarningType::TruncatedArray),
            "the file has indices past the ends of its arrays, so its mesh may be wrong",
        ),
    ];
    warnings.iter().filter(|warning| warning.0).map(|warning| warning.1.to_owned()).collect()
}
