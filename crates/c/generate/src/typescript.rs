//! Writes TypeScript's types, the codec of each, and for each function one that takes and returns those.

use cbindgen::Bindings;
use cbindgen::ir::{Documentation, Enum, Function, ItemContainer, Struct, Type};
use heck::{ToLowerCamelCase, ToSnakeCase};

use crate::surface::{c_name, fallible, is_array, is_data, is_handle, struct_of};

const PREAMBLE: &str = "\
// Written from the library's source by `crates/c/generate`.
import { call } from \"./call.js\";
import * as c from \"./codecs.js\";
";

pub fn declarations(bindings: &Bindings) -> String {
    let (writer, mut text) = (Writer(bindings), PREAMBLE.to_owned());
    for item in &bindings.items {
        match item {
            ItemContainer::Enum(item) => text += &enum_of(item),
            // A file's bytes need memory of their own, so its codec is written by hand.
            ItemContainer::Struct(item) if is_data(item) && item.export_name != "SfFile" => {
                text += &writer.declaration_of(item);
            }
            _ => {}
        }
    }
    text + &String::from_iter(fallible(bindings).map(|function| writer.function_of(function)))
}

fn comment(documentation: &Documentation, indent: &str) -> String {
    format!("{indent}/**{} */\n", documentation.doc_comment.concat())
}

fn enum_of(item: &Enum) -> String {
    let (name, comment) = (&item.export_name[2..], comment(&item.documentation, ""));
    let words =
        Vec::from_iter(item.variants.iter().map(|it| format!("{:?}", it.name.to_snake_case())));
    let (union, list) = (words.join(" | "), words.join(", "));
    format!(
        "\n{comment}export type {name} = {union};\nexport const {name} = c.oneOf<{name}>([{list}]);\n"
    )
}

struct Writer<'a>(&'a Bindings);

impl Writer<'_> {
    /// Its type, and its codec.
    fn type_of(&self, ty: &Type) -> (String, String) {
        let (name, codec) = match c_name(ty).as_str() {
            "bool" => ("boolean", "bool"),
            "SfText" => ("string", "text"),
            "SfFile" => ("c.File", "file"),
            "u8" => ("number", "u8"),
            "u16" => ("number", "u16"),
            "i32" => ("number", "i32"),
            "u32" | "usize" | "*" | "SfListener" => ("number", "u32"),
            "u64" => ("bigint", "u64"),
            "f64" => ("number", "f64"),
            "f32[3]" => ("number[]", "floats(3)"),
            "f32[4]" => ("number[]", "floats(4)"),
            _ if struct_of(self.0, ty).is_some_and(is_handle) => ("bigint", "u64"),
            own => return (own[2..].to_owned(), own[2..].to_owned()),
        };
        (name.to_owned(), format!("c.{codec}"))
    }

    fn declaration_of(&self, item: &Struct) -> String {
        let (name, heading) = (&item.export_name[2..], comment(&item.documentation, ""));
        if item.fields[0].name == "bits" {
            return format!(
                "\n{heading}export type {name} = bigint & {{ readonly of: {name:?} }};\nexport const {name} = c.u64 as c.Codec<{name}>;\n"
            );
        }
        // Where zeros are the default, a field may be left out.
        let (mark, layout) =
            if heading.contains("All zeros") { ("?", "options") } else { ("", "struct") };
        let (mut fields, mut codecs) = (String::new(), Vec::new());
        for field in &item.fields {
            let ((ty, codec), name) = (self.type_of(&field.ty), field.name.to_lower_camel_case());
            fields += &format!("{}  {name}{mark}: {ty};\n", comment(&field.documentation, "  "));
            codecs.push(format!("{name}: {codec}"));
        }
        let codecs = codecs.join(", ");
        format!(
            "\n{heading}export interface {name} {{\n{fields}}}\nexport const {name} = c.{layout}<{name}>({{ {codecs} }});\n"
        )
    }

    fn function_of(&self, function: &Function) -> String {
        let (mut parameters, mut arguments, mut result) = (vec![], vec![], None);
        let mut all = function.args.iter().enumerate();
        while let Some((index, argument)) = all.next() {
            let name = argument.name.as_deref().unwrap().to_lower_camel_case();
            let (ty, codec, how) = match &argument.ty {
                Type::Ptr { ty, is_const: true, .. } => {
                    let (ty, codec) = self.type_of(ty);
                    if is_array(function, index) {
                        all.next();
                        (format!("ArrayLike<{ty}>"), codec, "array")
                    } else {
                        (ty, codec, "value")
                    }
                }
                // Results come last.
                Type::Ptr { ty, .. } if c_name(ty) != "c_void" => {
                    result = Some(self.result_of(ty));
                    break;
                }
                ty => {
                    let (own, codec) = self.type_of(ty);
                    (
                        if own == "string" { "string | undefined".to_owned() } else { own },
                        codec,
                        "value",
                    )
                }
            };
            parameters.push(format!("{name}: {ty}"));
            arguments.push(format!("c.{how}({name:?}, {codec}, {name})"));
        }
        let (symbol, (ty, result)) =
            (function.path.name(), result.unwrap_or(("void".into(), "c.nothing".into())));
        let (name, parameters, arguments) = (
            symbol["sf_".len()..].to_lower_camel_case(),
            parameters.join(", "),
            arguments.join(", "),
        );
        format!(
            "\nexport function {name}({parameters}): {ty} {{\n  return call({symbol:?}, [{arguments}], {result});\n}}\n"
        )
    }

    /// Its type, and how it is read.
    fn result_of(&self, ty: &Type) -> (String, String) {
        match ty {
            Type::Ptr { ty, .. } if c_name(ty) == "u8" => {
                ("Uint8Array".into(), "c.lentBytes".into())
            }
            Type::Ptr { ty, .. } => {
                let (ty, codec) = self.type_of(ty);
                (format!("{ty}[]"), format!("c.lent({codec})"))
            }
            ty => {
                let (ty, codec) = self.type_of(ty);
                (ty, format!("c.result({codec})"))
            }
        }
    }
}
