//! Reading a glTF: the file as it is, and with ten times its data and clips. Beside it is the time
//! that the `gltf` crate takes to parse the JSON alone.

use std::path::{Path, PathBuf};

use divan::Bencher;
use serde_json::Value;
use surefoot::{CharacterDef, Rig};

#[global_allocator]
static MEMORY: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}

/// The Quaternius rig if `SUREFOOT_CORPUS` is set, and otherwise the mannequin: JSON and buffer.
fn original() -> (Value, Vec<u8>) {
    let Some(corpus) = std::env::var_os("SUREFOOT_CORPUS") else {
        let glb = gltf::Glb::from_slice(surefoot::MANNEQUIN_GLB).unwrap();
        return (serde_json::from_slice(&glb.json).unwrap(), glb.bin.unwrap().into());
    };
    let path = Path::new(&corpus).join("rigs/quaternius/AnimationLibrary_Godot_Standard");
    let [json, buffer] =
        ["gltf", "bin"].map(|ending| std::fs::read(path.with_extension(ending)).unwrap());
    (serde_json::from_slice(&json).unwrap(), buffer)
}

/// Writes a file whose clips, accessors, views and buffer are there `times` over.
fn write(times: usize, folder: &Path) -> PathBuf {
    let (mut json, buffer) = original();
    let count = |key: &str| json[key].as_array().unwrap().len();
    let (views, accessors) = (count("bufferViews"), count("accessors"));
    let add = |number: &mut Value, more: usize| {
        *number = (number.as_u64().unwrap_or(0) + more as u64).into()
    };
    let mut repeat = |key: &str, change: &dyn Fn(&mut Value, usize)| {
        let items = json[key].as_array().unwrap();
        let copies = (0..times).flat_map(|copy| items.iter().map(move |item| (item.clone(), copy)));
        let changed = copies.map(|(mut item, copy)| {
            change(&mut item, copy);
            item
        });
        json[key] = changed.collect();
    };
    repeat("bufferViews", &|view, copy| add(&mut view["byteOffset"], copy * buffer.len()));
    repeat("accessors", &|accessor, copy| add(&mut accessor["bufferView"], copy * views));
    repeat("animations", &|animation, copy| {
        for sampler in animation["samplers"].as_array_mut().unwrap() {
            ["input", "output"]
                .into_iter()
                .for_each(|key| add(&mut sampler[key], copy * accessors));
        }
    });
    json["buffers"][0] =
        serde_json::json!({ "uri": "rig.bin", "byteLength": times * buffer.len() });
    std::fs::write(folder.join("rig.bin"), buffer.repeat(times)).unwrap();
    std::fs::write(folder.join("rig.gltf"), format!("{json:#}")).unwrap();
    folder.join("rig.gltf")
}

fn bench<T>(bencher: Bencher, times: usize, load: impl Fn(&Path) -> T) {
    let folder = tempfile::tempdir().unwrap();
    let path = write(times, folder.path());
    bencher.bench_local(|| load(&path));
}

#[divan::bench(args = [1, 10], sample_count = 15)]
fn rig(bencher: Bencher, times: usize) {
    bench(bencher, times, |path| Rig::load(path).unwrap());
}

#[divan::bench(args = [1, 10], sample_count = 15)]
fn character(bencher: Bencher, times: usize) {
    bench(bencher, times, |path| CharacterDef::load(path).unwrap());
}

#[divan::bench(args = [1, 10], sample_count = 15)]
fn json_alone(bencher: Bencher, times: usize) {
    bench(bencher, times, |path| {
        gltf::json::Root::from_slice(&std::fs::read(path).unwrap()).unwrap()
    });
}
