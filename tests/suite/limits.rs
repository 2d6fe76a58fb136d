//! Input past a stated limit is refused before it takes much memory.

use serde_json::json;
use surefoot::animation::{Skeleton, Transform};
use surefoot::collision::{AsciiMap, Blocks, SurfaceId};
use surefoot::scenario::Loader;
use surefoot::{ErrorKind, Result};

use crate::gltf::{arm, read};

#[track_caller]
pub fn assert_refused<T>(fragment: &str, attempt: impl FnOnce() -> Result<T>) {
    let mut error = None;
    let memory = allocation_counter::measure(|| error = attempt().err());
    let error = error.expect("it was accepted");
    assert_eq!(error.kind(), ErrorKind::TooLarge, "{error}");
    assert!(error.problem().contains(fragment), "{error}");
    assert!(memory.bytes_max < 64 << 20, "{} bytes", memory.bytes_max);
}

#[test]
fn joints_and_their_nesting() {
    let build = |count, is_chain: bool| {
        let mut builder = Skeleton::builder();
        (0..count).try_fold(None, |parent, _| {
            builder.add("", parent, Transform::IDENTITY).map(|id| is_chain.then_some(id))
        })
    };
    assert!(build(512, true).is_ok() && build(16_384, false).is_ok());
    assert_refused("512 deep", || build(513, true));
    assert_refused("16384 joints", || build(16_385, false));
}

#[test]
fn clips_and_keys() {
    let mut json = arm();
    json["animations"] = vec![json["animations"][0].clone(); 4097].into();
    assert_refused("4097 clips", || read(&json));

    // With no buffer view, a few bytes of JSON ask for gigabytes of zeros.
    let mut json = arm();
    json["accessors"][0] = json!({ "componentType": 5126, "count": 1u64 << 24, "type": "SCALAR" });
    assert_refused("elements", || read(&json));
}

#[test]
fn meshopt_data_that_claims_to_unpack_to_gigabytes() {
    let mut json = arm();
    let packing = json!({ "buffer": 0, "byteLength": 24, "byteStride": 256, "count": u32::MAX, "mode": "ATTRIBUTES" });
    json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": packing });
    assert_refused("", || read(&json));
}

#[test]
fn nesting_in_json_and_toml_does_not_overflow_the_stack() {
    let nest = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let text =
        format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{{"extensions":{{"x":{nest}}}}}]}}"#);
    crate::support::assert_error(surefoot::Rig::from_gltf(text.as_bytes()), &["recursion limit"]);
    assert!(Loader::default().parse(&format!("hz = {nest}")).is_err());
}

#[test]
fn cells_and_ticks() {
    assert_refused("chunks", || Blocks::default().fill([-1e4; 3], [1e4; 3]));
    assert_refused("solid cells", || Blocks::default().draw(&AsciiMap::side("#".repeat(100), 1e6)));
    assert_refused("ticks", || Loader::default().parse("seconds = 1e6"));

    let mut wide = Blocks::new(1.0).unwrap();
    wide.fill([0.0; 3], [2100.0, 1.0, 2100.0]).unwrap();
    assert_refused("mix surfaces", || {
        wide.fill_with([0.0; 3], [2100.0, 2.0, 2100.0], SurfaceId(1))
    });
    assert_eq!(wide.count(), 2100 * 2100);
}

#[test]
fn toml_files_of_any_shape() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let file = std::fs::File::create(&path).unwrap();
    file.set_len((4 << 20) + 1).unwrap();
    assert_refused("4 MiB", || surefoot::CharacterDef::load(&path));
    file.set_len((32 << 20) + 1).unwrap();
    assert_refused("32 MiB", || Loader::default().load(&path));

    let dots = ".a".repeat(70);
    let dotted: String = (0..4000).map(|index| format!("k{index}{dots} = 1\n")).collect();
    let headers: String = (0..4000).map(|index| format!("[k{index}{dots}]\n")).collect();
    let nested = format!("a = [{}]", "[[[[[[[[]]]]]]]],".repeat(70_000));
    for (text, what) in [(dotted, "tables"), (headers, "tables"), (nested, "arrays")] {
        assert_refused(what, || Loader::default().parse(&text));
    }
    std::fs::write(&path, "\n".repeat(1 << 20)).unwrap();
    assert_refused("tokens", || surefoot::CharacterDef::load(&path));
}

#[test]
fn a_recording_takes_memory_in_step_with_its_text() {
    let line = "\n  { time = 1234.566666, move = [-1.234, 0.853] },";
    let peak = |lines: usize| {
        let text = format!("[[character]]\ninput = [{}]", line.repeat(lines));
        let start = || drop(Loader::default().parse(&text).unwrap().start().unwrap());
        allocation_counter::measure(start).bytes_max as usize
    };
    // So one of 32 MiB takes under 1 GiB.
    let per_byte = (peak(40_000) - peak(10_000)) / (30_000 * line.len());
    assert!(per_byte < 32, "{per_byte}");
}

#[test]
fn what_a_short_scenario_multiplies() {
    let parse = |text: String| Loader::default().parse(&text);
    assert_refused("characters", || parse(format!("character = [{}]", "{},".repeat(40_000))));
    let crowd = format!("character = [{}]\n", "{},".repeat(2000));
    let expectations = format!("expect = [{}]", "{ y = 0 },".repeat(300));
    assert_refused("expectations", || parse(format!("{crowd}{expectations}")));
    let triggers = format!("level.trigger = [{}]", "{ radius = 1 },".repeat(3000));
    assert_refused("triggers", || parse(format!("{crowd}{triggers}"))?.run());
    let moves = format!("[[character]]\nmoves = [{}]", "'dash',".repeat(140_000));
    assert_refused("settings", || parse(moves));
}
