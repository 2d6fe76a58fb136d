//! The snippets of the manual. Its Rust runs as doctests, and its commands in the command's tests.

use std::path::{Path, PathBuf};

use surefoot::scenario::Loader;
use surefoot::{CharacterDef, ErrorKind, LoadOptions, MANNEQUIN_GLB};

use crate::support::pages;

#[test]
fn each_page_with_rust_in_it_is_a_doctest_and_each_snippet_has_a_language() {
    for (page, language, _) in pages::snippets(Path::new("")) {
        let root = page.parent().filter(|_| page.starts_with("crates")).unwrap_or(Path::new(""));
        let source = std::fs::read_to_string(root.join("src/lib.rs")).unwrap();
        let page = page.strip_prefix(root).unwrap();
        let is_tested = source.contains(&format!("include_str!(\"../{}\")", page.display()));
        let is_rust = ["rust", "rust,no_run"].contains(&language.as_str());
        // `crates/js/check` compiles that.
        let is_typescript = language == "ts" && page == Path::new("docs/javascript.md");
        assert!(
            is_rust && is_tested
                || is_typescript
                || ["toml", "sh", "text"].contains(&language.as_str()),
            "{page:?}: {language:?}"
        );
    }
}

/// The mannequin with only its first clip, which leaves room in its JSON for a change.
pub fn mannequin_with(change: impl FnOnce(&mut serde_json::Value)) -> Vec<u8> {
    let length = u32::from_le_bytes(*MANNEQUIN_GLB[12..].first_chunk().unwrap()) as usize;
    let mut json: serde_json::Value =
        serde_json::from_slice(&MANNEQUIN_GLB[20..20 + length]).unwrap();
    json["animations"].as_array_mut().unwrap().truncate(1);
    change(&mut json);
    let mut json = json.to_string().into_bytes();
    json.resize(length, b' ');
    [&MANNEQUIN_GLB[..20], &json, &MANNEQUIN_GLB[20 + length..]].concat()
}

/// Whatever a snippet names exists, and its models are the mannequin.
fn stand_in(path: &Path) -> Vec<u8> {
    match path.to_str().unwrap() {
        "walk.glb" | "Fast Run (2).glb" => mannequin_with(|_| {}),
        "hero.toml" => b"model = 'hero.glb'".into(),
        "fox.glb" => mannequin_with(|json| {
            let mut nodes = json["nodes"].as_array_mut().unwrap().iter_mut();
            nodes.find(|node| node["name"] == "Root").unwrap()["scale"] = vec![100; 3].into();
        }),
        "Walk1.bvh" => crate::matching::walking_bvh(crate::bvh::PLAIN).into(),
        "house.vox" => crate::vox::file(&[]),
        _ => MANNEQUIN_GLB.into(),
    }
}

#[test]
fn each_toml_snippet_loads_and_each_scenario_passes() {
    let snippets = pages::snippets(Path::new("")).into_iter().filter(|snippet| snippet.1 == "toml");
    let mut loaded = 0;
    for (page, _, text) in snippets {
        let is_scenario = text.contains("[level") || text.contains("[[character]]");
        let (name, own) = (PathBuf::from("snippet.toml"), text.clone());
        let read =
            move |path: &Path| Ok(if path == name { own.clone().into() } else { stand_in(path) });
        let options = LoadOptions::default().read_with(read);
        let result = if is_scenario {
            Loader::default().options(options).load("snippet.toml").map(|run| run.assert_passes())
        } else {
            CharacterDef::load_with("snippet.toml", &options).map(drop)
        };
        match result {
            Ok(()) => loaded += 1,
            // There is no archive in the repository to stand in: the tests of `ozz` load real ones so.
            Err(error) if text.contains(".ozz") => {
                let due = if cfg!(feature = "ozz") {
                    ErrorKind::Malformed
                } else {
                    ErrorKind::Unsupported
                };
                assert_eq!((error.kind(), error.file()), (due, Some(Path::new("skeleton.ozz"))));
            }
            Err(error) => panic!("{page:?}: {error}"),
        }
    }
    assert!(loaded >= 8);
}

/// As GitHub makes it: lower case, with hyphens for spaces and no other punctuation.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    anchor
}

#[test]
fn each_link_leads_to_a_file_and_a_heading() {
    for page in pages::all(Path::new("")) {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_heading = |line: &str| line.starts_with('#') && anchor_of(line) == anchor;
            let has_anchor = || std::fs::read_to_string(&target).unwrap().lines().any(is_heading);
            assert!(target.exists() && (anchor.is_empty() || has_anchor()), "{page:?}: {link}");
        }
    }
}
