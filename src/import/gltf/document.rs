//! The container: a file's JSON and its buffers.

use std::borrow::Cow;
use std::cell::Cell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::{self, Index};

use super::{item, malformed};
use crate::import::Folder;
use crate::{Error, ErrorKind, Result};

const GLB_HEADER_BYTES: u32 = 12;
/// Accessors can be shared and can stand for any number of zeros, so a small file could
/// otherwise ask for all of memory.
const MAX_NUMBERS: usize = 1 << 27;

pub(super) struct Document<'a> {
    pub json: json::Root,
    buffers: Vec<Cow<'a, [u8]>>,
    numbers_left: Cell<usize>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], folder: Option<Folder>) -> Result<Self> {
        let (text, mut binary) = split_container(bytes)?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let json = json::Root::from_slice(text)
            .map_err(|error| malformed(format!("this is not a glTF file: {error}")))?;
        if !json.asset.version.starts_with("2.") {
            return Err(malformed(format!("the glTF version is {:?}", json.asset.version)));
        }
        if let Some(name) = json.extensions_required.iter().find(|name| name.contains("meshopt")) {
            let cause = format!("the file requires the extension {name:?}");
            return Err(Error::new(ErrorKind::Unsupported, cause, "export it without compression"));
        }
        let read = |(index, buffer): (usize, &json::Buffer)| {
            match &buffer.uri {
                Some(uri) => read_uri(uri, folder).map(Cow::Owned),
                None => binary.take().ok_or_else(|| malformed("it has no `uri` and no data")),
            }
            .map_err(|error| error.within(format!("buffers[{index}]")))
        };
        let buffers = json.buffers.iter().enumerate().map(read).collect::<Result<_>>()?;
        Ok(Self { json, buffers, numbers_left: Cell::new(MAX_NUMBERS) })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.json.buffer_views, index, "bufferViews")?;
        item(&self.json.buffers, view.buffer, "buffers")?;
        let bytes = skip(&self.buffers[view.buffer.value()], view.byte_offset.map_or(0, |n| n.0))
            .and_then(|bytes| bytes.get(..usize::try_from(view.byte_length.0).ok()?))
            .ok_or_else(|| malformed(format!("bufferViews[{index}] runs past its buffer's end")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// Counts `elements` of `width` numbers against the limit, before they are allocated.
    pub fn reserve(&self, elements: u64, width: usize) -> Result<usize> {
        let elements = usize::try_from(elements).unwrap_or(usize::MAX);
        let Some(left) = self.numbers_left.get().checked_sub(elements.saturating_mul(width)) else {
            let cause = format!("the keys and meshes hold more than {MAX_NUMBERS} numbers");
            return Err(Error::new(ErrorKind::TooLarge, cause, "export fewer clips or vertices"));
        };
        self.numbers_left.set(left);
        Ok(elements)
    }
}

pub(super) fn skip(bytes: &[u8], offset: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)
}

type JsonAndBinary<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn split_container(bytes: &[u8]) -> Result<JsonAndBinary<'_>> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    // The crate subtracts the header from this length unchecked.
    let length = bytes.get(8..).and_then(|rest| rest.first_chunk()).map(|n| u32::from_le_bytes(*n));
    if length.is_none_or(|length| length < GLB_HEADER_BYTES) {
        return Err(malformed("the .glb header is cut short"));
    }
    let glb = gltf::Glb::from_slice(bytes)
        .map_err(|error| malformed(format!("the .glb container is damaged: {error}")))?;
    Ok((glb.json, glb.bin))
}

fn read_uri(uri: &str, folder: Option<Folder>) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        let (_, encoded) = data.split_once(";base64,").ok_or_else(|| malformed("not base64"))?;
        return STANDARD_NO_PAD
            .decode(encoded.trim_end_matches('='))
            .map_err(|error| malformed(format!("bad base64: {error}")));
    }
    let refuse =
        |why: &str, cure| Error::new(ErrorKind::Unsupported, format!("{uri:?} {why}"), cure);
    let Some(folder) = folder else {
        return Err(refuse("is another file", "load the model by its path, or export a .glb"));
    };
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    folder.options.read_beside(folder.path, &name)
}
