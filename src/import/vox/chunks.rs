//! A file's scene nodes, layers and palette order. The `dot_vox` crate loses their ids, and drops
//! those whose names are not UTF-8.

use std::collections::{BTreeMap, BTreeSet};

use crate::import::formats;
use crate::{Error, ErrorKind, Result};

/// Keys and values, in no known encoding.
#[derive(Default)]
pub(super) struct Keys<'a>(Vec<[&'a [u8]; 2]>);

impl Keys<'_> {
    pub fn get(&self, key: &str) -> Option<&str> {
        let [_, value] = self.0.iter().rfind(|[own, _]| *own == key.as_bytes())?;
        Some(str::from_utf8(value).unwrap_or_default().trim())
    }

    fn is_hidden(&self) -> bool {
        self.get("_hidden") == Some("1")
    }

    fn frame(&self) -> u32 {
        self.get("_f").and_then(|text| text.parse().ok()).unwrap_or(0)
    }
}

/// As it is in the earliest frame.
pub(super) enum Node {
    /// `frame` is `None` if the transform cannot be read.
    Transform {
        child: u32,
        layer: u32,
        is_hidden: bool,
        frame: Option<super::Frame>,
    },
    Group(Vec<u32>),
    Shape(Option<u32>),
}

/// What a file's chunks say that it holds.
#[derive(Default)]
pub(super) struct Contents {
    pub models: usize,
    pub nodes: BTreeMap<u32, Node>,
    pub hidden_layers: BTreeSet<u32>,
    /// The stored number of each colour, in the order that the editor shows them.
    palette_order: Vec<u8>,
}

impl Contents {
    /// Also refuses nested chunks, which the crate would follow to any depth.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let other = || malformed("this is not a MagicaVoxel file");
        if !bytes.starts_with(b"VOX ") {
            return Err(
                formats::refusal(bytes, "give a .vox file from MagicaVoxel").unwrap_or_else(other)
            );
        }
        if bytes.get(8..12) != Some(b"MAIN") {
            return Err(other());
        }
        let cut_short = || malformed("the file is cut short");
        let [_, _, rest] = Reader(&bytes[8..]).chunk().ok_or_else(cut_short)?;
        let (mut rest, mut contents) = (Reader(rest), Self::default());
        while !rest.0.is_empty() {
            let [name, data, children] = rest.chunk().ok_or_else(cut_short)?;
            if !children.is_empty() || !name.is_ascii() {
                return Err(malformed("a chunk is damaged"));
            }
            let damaged = || malformed("a scene node or a layer is damaged");
            contents.add(name, Reader(data)).ok_or_else(damaged)?;
        }
        Ok(contents)
    }

    fn add(&mut self, name: &[u8], mut data: Reader) -> Option<()> {
        match name {
            b"XYZI" => self.models += 1,
            b"nTRN" | b"nGRP" | b"nSHP" => {
                self.nodes.insert(data.word()?, data.node(name)?);
            }
            b"LAYR" => {
                let id = data.word()?;
                self.hidden_layers.extend(data.keys()?.is_hidden().then_some(id));
            }
            // The editor writes a byte for each colour, and its specification asks for a word.
            b"IMAP" if matches!(data.0.len(), 256 | 1024) => {
                self.palette_order = data.0.iter().step_by(data.0.len() / 256).copied().collect();
            }
            _ => {}
        }
        Some(())
    }

    /// The number that the editor shows for each stored one.
    pub fn shown_colors(&self) -> [u16; 256] {
        let mut shown = std::array::from_fn(|stored| stored as u16);
        for (place, &stored) in self.palette_order.iter().enumerate().rev() {
            shown[usize::from(stored)] = place as u16 + 1;
        }
        shown
    }
}

/// What is left to read. Each method gives `None` past the end.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: u32) -> Option<&'a [u8]> {
        self.0.split_off(..length as usize)
    }

    fn word(&mut self) -> Option<u32> {
        self.take(4)?.try_into().ok().map(u32::from_le_bytes)
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        self.word().and_then(|length| self.take(length))
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.word()?).map(|_| item(self)).collect()
    }

    fn keys(&mut self) -> Option<Keys<'a>> {
        self.list(|own| Some([own.text()?, own.text()?])).map(Keys)
    }

    /// Its name, data and children.
    fn chunk(&mut self) -> Option<[&'a [u8]; 3]> {
        let (name, data, children) = (self.take(4)?, self.word()?, self.word()?);
        Some([name, self.take(data)?, self.take(children)?])
    }

    fn node(&mut self, kind: &[u8]) -> Option<Node> {
        let is_hidden = self.keys()?.is_hidden();
        Some(match kind {
            b"nTRN" => {
                let (child, _reserved, layer) = (self.word()?, self.word()?, self.word()?);
                let first = self.list(Self::keys)?.into_iter().min_by_key(Keys::frame);
                let frame = super::Frame::read(&first.unwrap_or_default());
                Node::Transform { child, layer, is_hidden, frame }
            }
            b"nGRP" => Node::Group(self.list(Self::word)?),
            _ => {
                let models = self.list(|own| Some((own.word()?, own.keys()?.frame())))?;
                Node::Shape(models.iter().min_by_key(|model| model.1).map(|model| model.0))
            }
        })
    }
}

pub(crate) fn malformed(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Malformed, cause, "save it again from MagicaVoxel")
}
