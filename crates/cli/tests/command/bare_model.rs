//! `run --model` with no scenario.

use std::path::PathBuf;

use crate::support::Folder;

/// The mannequin with each of some names in its file changed for one as long.
fn mannequin_with(changes: &[(&str, &str)]) -> Vec<u8> {
    let mut model = surefoot::MANNEQUIN_GLB.to_vec();
    for (from, to) in changes {
        while let Some(at) = model.windows(from.len()).position(|bytes| bytes == from.as_bytes()) {
            model[at..at + from.len()].copy_from_slice(to.as_bytes());
        }
    }
    model
}

#[test]
fn a_bare_model_borrows_what_it_lacks_and_its_written_file_runs_the_same() {
    let folder = Folder::new();
    folder.write("a.glb", mannequin_with(&[("Crouch", "Sitzen"), ("Duck", "Sitz")]));
    let (out, _) = folder.run(&["run", "--model", "a.glb", "--trace", "bare.jsonl"], 0);
    assert!(
        out.contains("guess: borrow = true  # it has no duck, crouch_idle, crouch_walk"),
        "{out}"
    );

    folder.run(&["inspect", "a.glb", "--write", "a.toml"], 0);
    folder.run(&["run", "--model", "a.toml", "--trace", "written.jsonl"], 0);
    assert_eq!(folder.read("bare.jsonl"), folder.read("written.jsonl"));

    folder.write("plain.toml", "model = 'a.glb'\nguess = false");
    let (out, _) = folder.run(&["run", "--model", "plain.toml"], 0);
    assert!(out.contains("level: it cannot crouch") && out.contains("jumped"), "{out}");
}

#[test]
fn the_tunnel_fits_a_character_of_any_size() {
    let folder = Folder::new();
    for scale in [0.1, 0.55, 1.7, 5.0] {
        folder.write("a.toml", format!("scale = {scale}"));
        let (out, warnings) = folder.run(&["run", "--model", "a.toml"], 0);
        assert!(out.contains("level: the tunnel is") && out.contains("stance_blocked"), "{out}");
        assert_eq!(warnings, "");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_of_the_corpus_passes_with_no_set_up() {
    let (folder, corpus) =
        (Folder::new(), PathBuf::from(std::env::var_os("SUREFOOT_CORPUS").unwrap()));
    let folders = ["conventions", "rigs", "rigs/community", "rigs/kenney", "rigs/mixamo_style"];
    let files = folders.iter().flat_map(|name| std::fs::read_dir(corpus.join(name)).unwrap());
    let models = files.map(|file| file.unwrap().path().display().to_string());
    let models: Vec<String> = models.filter(|path| path.ends_with(".glb")).collect();
    assert!(models.len() >= 22);
    for model in models {
        let (out, warnings) = folder.run(&["run", "--model", &model], 0);
        // The clips of `clip_names_*` have names, but no motion.
        let crouches = !["kenney", "clip_names"].iter().any(|name| model.contains(name));
        assert_eq!((out.contains("stance_blocked"), warnings.as_str()), (crouches, ""), "{model}");
    }
}
