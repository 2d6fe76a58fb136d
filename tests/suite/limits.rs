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
