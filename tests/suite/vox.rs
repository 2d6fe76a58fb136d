//! MagicaVoxel files made in the test, and those of the corpus.

use surefoot::collision::{Blocks, SurfaceId};
use surefoot::scenario::Loader;
use surefoot::{Result, VoxOptions};

use crate::limits::assert_refused;
use crate::support::{assert_error, corpus, files};

fn words(words: &[i32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunk(name: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    [name.into(), words(&[parts.concat().len() as i32, 0]), parts.concat()].concat()
}

fn keys(pairs: &[[&str; 2]]) -> Vec<u8> {
    let texts = pairs
        .as_flattened()
        .iter()
        .map(|&text| [words(&[text.len() as i32]), text.into()].concat());
    words(&[pairs.len() as i32]).into_iter().chain(texts.flatten()).collect()
}

fn transform(id: i32, child: i32, own: &[[&str; 2]], frame: &[[&str; 2]]) -> Vec<u8> {
    chunk("nTRN", &[words(&[id]), keys(own), words(&[child, -1, -1, 1]), keys(frame)])
}

fn group(id: i32, children: &[i32]) -> Vec<u8> {
    chunk("nGRP", &[words(&[id, 0, children.len() as i32]), words(children)])
}

fn shape(id: i32) -> Vec<u8> {
    chunk("nSHP", &[words(&[id, 0, 1, 0, 0])])
}

/// A model of 4 × 6 × 2 with one voxel, of colour 7, in its far top corner.
pub fn file(scene: &[Vec<u8>]) -> Vec<u8> {
    let model =
        [chunk("SIZE", &[words(&[4, 6, 2])]), chunk("XYZI", &[words(&[1]), vec![3, 5, 1, 7]])];
    let chunks = [model.concat(), scene.concat()].concat();
    [b"VOX ".into(), words(&[150]), b"MAIN".into(), words(&[0, chunks.len() as i32]), chunks]
        .concat()
}

fn read(bytes: &[u8]) -> Result<Blocks> {
    let mut blocks = Blocks::new(1.0)?;
    blocks.add_vox(bytes, VoxOptions::default().with_surfaces()).map(|()| blocks)
}

#[test]
fn a_lone_model_stands_centred_on_the_ground_with_z_up() {
    let blocks = read(&file(&[])).unwrap();
    assert_eq!((blocks.count(), blocks.get([1, 1, -3])), (1, Some(SurfaceId(7))));
}

#[test]
fn the_scene_graph_turns_moves_shares_and_hides_models() {
    // From its pivot the voxel's centre is (1.5, 2.5, 0.5). Rotation 17 is a quarter turn about Z,
    // which takes that to (-2.5, 1.5, 0.5), and the offset (10, 0, 0) inside it to (0, 10, 0).
    let blocks = read(&file(&[
        transform(0, 1, &[], &[["_r", "17"], ["_t", "0 0 20"]]),
        shape(9),
        group(1, &[2, 3, 4]),
        transform(2, 9, &[], &[]),
        transform(3, 9, &[], &[["_t", "10 0 0"]]),
        transform(4, 9, &[["_hidden", "1"]], &[["_t", "50 0 0"]]),
    ]))
    .unwrap();
    assert_eq!(blocks.count(), 2);
    assert!(blocks.get([-3, 20, -2]).is_some() && blocks.get([-3, 20, -12]).is_some());
}

fn layer(id: i32, own: &[[&str; 2]]) -> Vec<u8> {
    chunk("LAYR", &[words(&[id]), keys(own), words(&[-1])])
}

#[test]
fn surfaces_are_the_numbers_that_the_editor_shows() {
    // Not its own inverse: the stored 7 is shown second, and the stored 2 third.
    let mut order: Vec<u8> = (1..=255).chain([0]).collect();
    order[1..7].rotate_right(1);
    let as_words = order.iter().flat_map(|&stored| words(&[stored.into()])).collect();
    for map in [order, as_words] {
        let blocks = read(&file(&[chunk("IMAP", &[map])])).unwrap();
        assert_eq!(blocks.get([1, 1, -3]), Some(SurfaceId(2)));
    }
}

#[test]
fn layers_go_by_id() {
    for (id, count) in [(0, 1), (1, 1), (5, 0)] {
        let node = chunk("nTRN", &[words(&[0, 0, 1, -1, id, 1, 0])]);
        let scene = [node, shape(1), layer(5, &[["_hidden", "1"]]), layer(0, &[])];
        assert_eq!(read(&file(&scene)).unwrap().count(), count, "layer {id}");
    }
}

#[test]
fn transforms_and_shapes_give_their_earliest_frame() {
    let (late, early) = (keys(&[["_f", "10"], ["_t", "0 0 50"]]), keys(&[["_f", "2"]]));
    let blocks = read(&file(&[
        chunk("SIZE", &[words(&[1, 1, 1])]),
        chunk("XYZI", &[words(&[0])]),
        chunk("nTRN", &[words(&[0, 0, 1, -1, -1, 2]), late.clone(), early.clone()]),
        chunk("nSHP", &[words(&[1, 0, 2, 1]), late, words(&[0]), early]),
    ]));
    assert_eq!(blocks.unwrap().get([1, 0, -3]), Some(SurfaceId(7)));
}

#[test]
fn names_may_be_in_any_encoding() {
    for (hidden, count) in [("0", 1), ("1", 0)] {
        let own = [["_name", "T~r"], ["_hidden", hidden]];
        let node = chunk("nTRN", &[words(&[0]), keys(&own[..1]), words(&[1, -1, 0, 1, 0])]);
        let mut bytes = file(&[node, shape(1), layer(0, &own)]);
        for at in 0..bytes.len() {
            if bytes[at..].starts_with(b"T~r") {
                bytes[at + 1] = 0xfc;
            }
        }
        assert_eq!(read(&bytes).unwrap().count(), count);
    }
}

#[test]
fn another_format_is_named() {
    assert_error(read(b"glTF\x02\0\0\0"), &["a glTF file", ".vox"]);
}

#[test]
fn damaged_scenes_are_refused() {
    let whole = file(&[transform(0, 1, &[], &[]), shape(1)]);
    (0..whole.len()).for_each(|length| assert!(read(&whole[..length]).is_err()));
    assert_error(read(&file(&[transform(0, 5, &[], &[])])), &["node 5 is missing"]);
    assert_error(
        read(&file(&[transform(0, 1, &[], &[["_r", "3"]]), shape(1)])),
        &["bad transform"],
    );
    assert_refused("cycle", || read(&file(&[transform(0, 1, &[], &[]), group(1, &[0])])));
}

#[test]
fn a_scenario_places_a_file_in_its_own_cells() {
    let loader = Loader::default().options(files(&[("rock.vox", &file(&[]))]));
    let text = "[level]\ncell = 0.5\nvox = [{ file = 'rock.vox', at = [0, -1, 5] }]";
    let run = loader.parse(text).unwrap().start().unwrap();
    assert_eq!(run.world().level().blocks().get([1, -1, 7]), Some(SurfaceId(0)));
    assert_error(loader.parse(&text.replace("rock", "gone")), &["gone.vox", "cannot read"]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_scenes_load_and_the_house_can_be_walked_round() {
    for (name, at_least) in [("axes", 4372), ("test_multiple_model_scene", 6053)] {
        assert!(
            Blocks::load_vox(corpus(&format!("levels/{name}.vox")), 0.1).unwrap().count()
                > at_least
        );
    }
    let text = "
        seconds = 3
        level = { cell = 0.125, vox = [{ file = 'corpus/levels/mmmm_scene_house3.vox' }] }
        character = [{ at = [-7, 2, -6], input = [{ time = 1, move = [0, 1] }] }]
        expect = [{ grounded = true, y = { min = 0.125, max = 1 }, z = { min = -4.5 } }]";
    let scenario = Loader::default().options(files(&[])).parse(text).unwrap();
    assert_eq!(scenario.start().unwrap().world().level().blocks().count(), 91_567);
    scenario.assert_passes();
}
