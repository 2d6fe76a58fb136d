//! Writing an output harms no other file.

use crate::support::Folder;

#[test]
fn a_failed_run_leaves_old_output_whole() {
    let folder = Folder::new();
    folder.write("trace.jsonl", "old");
    assert!(
        folder
            .run(&["run", "--trace", "trace.jsonl", "--gif", "nowhere/run.gif"], 2)
            .1
            .contains("nowhere/run.gif")
    );
    assert_eq!(
        (folder.read("trace.jsonl"), folder.0.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let folder = Folder::new();
    let inputs: [(&str, &[u8]); 3] = [
        ("s.toml", b"seconds = 0.1\n[[character]]\nmodel = \"hero.toml\""),
        ("hero.toml", b"model = \"hero.glb\""),
        ("hero.glb", surefoot::MANNEQUIN_GLB),
    ];
    inputs.iter().for_each(|(name, bytes)| folder.write(name, bytes));
    std::fs::create_dir(folder.0.path().join("sub")).unwrap();
    for (name, bytes) in inputs {
        for (flag, path) in [("--trace", name.to_owned()), ("--gif", format!("sub/../{name}"))] {
            let (_, error) = folder.run(&["run", "s.toml", flag, &path], 2);
            assert!(error.contains(name) && error.contains("would replace"), "{error}");
            assert_eq!(folder.read(name), bytes);
        }
    }
    let (_, error) = folder.run(&["run", "s.toml", "--trace", "out", "--gif", "./out"], 2);
    assert!(error.contains("name the same file") && !folder.0.path().join("out").exists());

    // An output of an earlier run is no input.
    folder.write("out", "old");
    folder.run(&["run", "s.toml", "--trace", "out"], 0);
    assert_eq!(folder.trace("out").len(), 6);
}
