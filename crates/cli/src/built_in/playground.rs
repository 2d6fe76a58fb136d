//! The playground at a model's size.

use surefoot::scenario::PLAYGROUND;
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{DocumentMut, Item, KeyMut, Table, Value, value};

use super::Build;

/// The keys of the playground that hold lengths or speeds.
const LENGTHS: [&str; 12] = [
    "cell",
    "min",
    "max",
    "from",
    "to",
    "thickness",
    "vertices",
    "conveyor",
    "origin",
    "heights",
    "at",
    "move",
];
/// Sizes that the playground suits as it is.
const USUAL_SIZES: std::ops::Range<f64> = 0.9..1.1;
/// The corners of its tunnel's opening, and the height of the block that it is cut through.
const OPENING: [[f64; 3]; 2] = [[-1.0, 0.0, 3.0], [1.0, 1.25, 6.0]];
const TOP: f64 = 2.0;

/// Its text, and what was changed, for a person. `None` if it suits as it is.
pub(super) fn for_build(build: &Build) -> Option<(String, String)> {
    let is_usual = USUAL_SIZES.contains(&build.size);
    if is_usual && (build.crouch..build.stand).contains(&OPENING[1][1]) {
        return None;
    }
    // A multiple of a power of two keeps the blocks' corners on their cells exactly.
    let unit = (build.size.log2().floor() - 4.0).exp2();
    let scale = if is_usual { 1.0 } else { (build.size / unit).round() * unit };
    let mut file: DocumentMut = PLAYGROUND.parse().expect("the tests run the playground");
    let level = &mut file["level"];
    let tunnel = match build.roof {
        Some(roof) => {
            // The cells may have no edge between its two heights, so the roof becomes a box.
            let [[left, _, near], [right, _, far]] = OPENING;
            let corner = |corner: [f64; 3]| Value::from_iter(corner);
            let cut = [
                ("min", corner(OPENING[0])),
                ("max", corner([right, TOP, far])),
                ("clear", true.into()),
            ];
            level["blocks"].as_array_mut()?.push(Value::from_iter(cut));
            let lid = [
                ("min", corner([left, roof / scale, near])),
                ("max", corner([right, TOP, far])),
                ("surface", 1.into()),
            ];
            level["mesh"].as_array_of_tables_mut()?.push(Table::from_iter(lid));
            format!("its tunnel is {roof} m high")
        }
        None => build.why_no_crouch().to_owned(),
    };
    level["terrain"]["tile"] = value(scale);
    Scaler { scale, is_length: false }.visit_document_mut(&mut file);
    Some((file.to_string(), format!("the playground is {scale} times its usual size; {tunnel}")))
}

struct Scaler {
    scale: f64,
    /// It is inside the value of one of [`LENGTHS`].
    is_length: bool,
}

impl VisitMut for Scaler {
    fn visit_table_like_kv_mut(&mut self, key: KeyMut, item: &mut Item) {
        let outer = std::mem::replace(&mut self.is_length, LENGTHS.contains(&key.get()));
        visit_mut::visit_table_like_kv_mut(self, key, item);
        self.is_length = outer;
    }

    fn visit_value_mut(&mut self, node: &mut Value) {
        match node.as_float().or(node.as_integer().map(|whole| whole as f64)) {
            Some(number) if self.is_length => *node = (number * self.scale).into(),
            _ => visit_mut::visit_value_mut(self, node),
        }
    }
}
