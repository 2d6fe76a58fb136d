//! A file's JSON with its buffers, which are read when they are first needed.

use std::cell::{Cell, OnceCell, RefCell};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::{self, Index};
use percent_encoding::percent_decode_str;

use super::container::{self, item, malformed};
use super::meshopt::Packing;
use super::root::Root;
use crate::import::files::Folder;
use crate::{Error, ErrorKind, Result};

/// Of buffers, keys and vertices together. Accessors can be shared, and can stand for any number of
/// zeros, so a small file could otherwise ask for all of memory.
const MAX_BYTES: u64 = 1 << 30;
/// Warnings past this many tell a person nothing more.
const MAX_WARNINGS: usize = 32;

pub(super) struct Document<'a> {
    pub json: Root,
    folder: Option<Folder<'a>>,
    binary: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    unpacked_views: Vec<OnceCell<Vec<u8>>>,
    bytes_left: Cell<u64>,
    pub warnings: RefCell<Vec<String>>,
}

impl<'a> Document<'a> {
    pub fn parse(bytes: &'a [u8], folder: Option<Folder<'a>>) -> Result<Self> {
        let (text, binary) = container::split(bytes)?;
        let mut warnings = Vec::new();
        let json = container::parse(text, &mut warnings)?;
        Ok(Self {
            folder,
            binary,
            buffers: vec![OnceCell::new(); json.buffers.len()],
            unpacked_views: vec![OnceCell::new(); json.buffer_views.len()],
            bytes_left: Cell::new(MAX_BYTES),
            warnings: warnings.into(),
            json,
        })
    }

    /// Says it once, however often it is true.
    pub fn warn(&self, warning: impl Into<String>) {
        let (warning, mut all) = (warning.into(), self.warnings.borrow_mut());
        if all.len() < MAX_WARNINGS && !all.contains(&warning) {
            all.push(warning);
        }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.json.buffer_views, index, "bufferViews")?;
        let range = |buffer, offset, length: u64| {
            skip(self.buffer(buffer)?, offset)
                .and_then(|bytes| bytes.get(..usize::try_from(length).ok()?))
                .ok_or_else(|| {
                    malformed(format!("bufferViews[{index}] runs past its buffer's end"))
                })
        };
        let place = |error: Error| error.within(format!("bufferViews[{index}]"));
        let bytes = match Packing::of(view).map_err(place)? {
            None => range(view.buffer, view.byte_offset.map_or(0, |n| n.0), view.byte_length.0)?,
            Some(packing) => once(&self.unpacked_views[index.value()], || {
                self.reserve(packing.unpacked_length(), 1)?;
                let packed = range(packing.buffer, packing.byte_offset, packing.byte_length)?;
                packing.unpack(packed).map_err(place)
            })?,
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    fn buffer(&self, index: Index<json::Buffer>) -> Result<&[u8]> {
        match &item(&self.json.buffers, index, "buffers")?.uri {
            Some(uri) => once(&self.buffers[index.value()], || {
                let bytes = self.read_uri(uri)?;
                self.reserve(bytes.len() as u64, 1).map(|_| bytes)
            }),
            None => self.binary.ok_or_else(|| malformed("it has no `uri` and no data")),
        }
        .map_err(|error| error.within(format!("buffers[{index}]")))
    }

    fn read_uri(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            return read_data(data);
        }
        let Some(Folder { path, options }) = self.folder else {
            let cure = "load the model by its path, or export a .glb";
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("{uri:?} is another file"),
                cure,
            ));
        };
        let read = |name: &str| options.read_beside(path, &name.replace('\\', "/"));
        let name = percent_decode_str(uri).decode_utf8_lossy();
        // Some exporters escape nothing, so a `%` may be just that.
        read(&name).or_else(|error| match error.kind() {
            ErrorKind::Io if name != uri => read(uri).or(Err(error)),
            _ => Err(error),
        })
    }

    /// Counts `elements` of `size` bytes against the limit, before they are allocated.
    pub fn reserve(&self, elements: u64, size: usize) -> Result<usize> {
        let Some(left) = self.bytes_left.get().checked_sub(elements.saturating_mul(size as u64))
        else {
            let cause = "the buffers, keys and meshes would take over 1 GiB";
            return Err(Error::new(ErrorKind::TooLarge, cause, "export fewer clips or vertices"));
        };
        self.bytes_left.set(left);
        Ok(elements as usize)
    }
}

fn once(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    match cell.get() {
        Some(bytes) => Ok(bytes),
        None => make().map(|bytes| cell.get_or_init(|| bytes).as_slice()),
    }
}

pub(super) fn skip(bytes: &[u8], offset: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)
}

fn read_data(data: &str) -> Result<Vec<u8>> {
    let (kind, payload) = data.split_once(',').ok_or_else(|| malformed("its `uri` has no data"))?;
    let mut bytes: Vec<u8> = percent_decode_str(payload).collect();
    if !kind.ends_with(";base64") {
        return Ok(bytes);
    }
    bytes.retain(|byte| !byte.is_ascii_whitespace() && *byte != b'=');
    STANDARD_NO_PAD.decode(bytes).map_err(|error| malformed(format!("bad base64: {error}")))
}
