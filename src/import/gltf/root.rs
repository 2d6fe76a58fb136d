//! The parts of a file's JSON that are read. The `gltf` crate's own root also has images, cameras
//! and whole materials, for which it could refuse a file that is good enough here.

use gltf::json::{Accessor, Animation, Asset, Buffer, Index, Mesh, Node, Scene, Skin, buffer};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Root {
    pub asset: Asset,
    pub scene: Option<Index<Scene>>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub animations: Vec<Animation>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub buffer_views: Vec<buffer::View>,
    #[serde(default)]
    pub extensions: serde_json::Value,
    #[serde(default)]
    pub extensions_required: Vec<String>,
    #[serde(default)]
    pub materials: Vec<Material>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub skins: Vec<Skin>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Material {
    pbr_metallic_roughness: Option<Pbr>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pbr {
    base_color_factor: Option<[f32; 4]>,
}

impl Material {
    pub fn color(&self) -> Option<[f32; 4]> {
        self.pbr_metallic_roughness.as_ref()?.base_color_factor
    }
}
