//! The conventions of the C interface, by which other languages' declarations are written.

use cbindgen::Bindings;
use cbindgen::ir::{Function, ItemContainer, Struct, Type};

/// All functions but `sf_last_error`.
pub fn fallible(bindings: &Bindings) -> impl Iterator<Item = &Function> {
    bindings.functions.iter().filter(|function| c_name(&function.ret) == "SfStatus")
}

pub fn struct_of<'a>(bindings: &'a Bindings, ty: &Type) -> Option<&'a Struct> {
    bindings.items.iter().find_map(|item| match item {
        ItemContainer::Struct(item) if item.export_name == c_name(ty) => Some(item),
        _ => None,
    })
}

/// Its class is written by hand.
pub fn is_handle(item: &Struct) -> bool {
    item.fields[0].name == "bits" && !item.export_name.ends_with("Id")
}

/// It is neither a handle nor text.
pub fn is_data(item: &Struct) -> bool {
    !is_handle(item) && !item.is_transparent
}

/// Whether the argument at an `index` is an array from the caller, whose length is the next.
pub fn is_array(function: &Function, index: usize) -> bool {
    let next = function.args.get(index + 1).and_then(|next| next.name.as_deref());
    next.is_some_and(|next| next.ends_with("_count"))
}

/// That of an array has its length, as in `f32[3]`; that of a pointer is `*`.
pub fn c_name(ty: &Type) -> String {
    match ty {
        Type::Path(path) => path.export_name().to_owned(),
        Type::Primitive(primitive) => primitive.to_repr_rust().to_owned(),
        Type::Array(item, length) => format!("{}[{}]", c_name(item), length.as_str()),
        Type::Ptr { .. } | Type::FuncPtr { .. } => "*".to_owned(),
    }
}
