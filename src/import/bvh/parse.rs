//! The hierarchy and the frames of a BVH file, as it has them.

use glam::Vec3;

use super::words::{EXPORT, Words};
use crate::animation::{JointId, SkeletonBuilder, Transform};
use crate::import::formats;
use crate::{Error, ErrorKind, Result};

/// Frames times joints.
const MAX_KEYS: usize = 1 << 23;
/// Of one joint: a position, a rotation and a scale.
const MAX_CHANNELS: usize = 9;

#[derive(Default)]
pub(super) struct Capture {
    /// Parents first.
    pub nodes: Vec<Node>,
    /// Seconds.
    pub frame_time: f64,
    pub channel_count: usize,
    /// Frame by frame.
    pub values: Vec<f32>,
}

pub(super) struct Node {
    pub name: String,
    pub parent: Option<JointId>,
    pub offset: Vec3,
    /// Each with its axis. The first rotation is the outermost.
    pub channels: Vec<(Part, usize)>,
    pub first_channel: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Position,
    /// In degrees.
    Rotation,
    Scale,
}

impl Capture {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (mut words, mut capture) = (Words::new(&text), Self::default());
        words
            .expect("HIERARCHY")
            .map_err(|error| formats::refusal(bytes, EXPORT).unwrap_or(error))?;
        capture.read_hierarchy(&mut words)?;
        capture.read_frames(&mut words)?;
        Ok(capture)
    }

    pub fn frame_count(&self) -> usize {
        self.values.len().checked_div(self.channel_count).unwrap_or(0)
    }

    /// Up to the word `MOTION`.
    fn read_hierarchy(&mut self, words: &mut Words) -> Result<()> {
        // This one only gives ids, and holds the file to a skeleton's limits.
        let mut builder = SkeletonBuilder::default();
        let mut open: Option<JointId> = None;
        loop {
            let due = if open.is_some() {
                "`JOINT`, `End Site`, `CHANNELS` or `}`"
            } else {
                "`ROOT` or `MOTION`"
            };
            let word = words.word(due)?;
            let name = match (word.to_ascii_lowercase().as_str(), open) {
                ("motion", None) if !self.nodes.is_empty() => return Ok(()),
                ("root", None) | ("joint", Some(_)) => words.name().to_owned(),
                ("end", Some(parent)) => {
                    words.name();
                    let parent: String =
                        self.nodes[parent.index()].name.chars().take(256).collect();
                    parent + "_End"
                }
                ("channels", Some(joint)) if self.nodes[joint.index()].channels.is_empty() => {
                    let node = &mut self.nodes[joint.index()];
                    (node.channels, node.first_channel) =
                        (read_channels(words)?, self.channel_count);
                    self.channel_count += node.channels.len();
                    continue;
                }
                ("}", Some(joint)) => {
                    open = self.nodes[joint.index()].parent;
                    continue;
                }
                _ => return Err(words.stray(word, due)),
            };
            let id =
                builder.add(&name, open, Transform::IDENTITY).map_err(|error| words.here(error))?;
            words.expect("{ OFFSET")?;
            let offset =
                Vec3::new(words.number()? as f32, words.number()? as f32, words.number()? as f32);
            self.nodes.push(Node {
                name,
                parent: open,
                offset,
                channels: Vec::new(),
                first_channel: 0,
            });
            open = Some(id);
        }
    }

    /// Some exporters write a frame more than they count, so all that are there are read.
    fn read_frames(&mut self, words: &mut Words) -> Result<()> {
        words.expect("Frames :")?;
        let promised = words.count()?;
        self.check_size(promised).map_err(|error| words.here(error))?;
        words.expect("Frame Time :")?;
        self.frame_time = words.number()?;
        if promised > 1 && self.frame_time < 1e-6 {
            let cure = "give the seconds between two frames, such as 0.033333";
            return Err(
                words.here(Error::invalid(format!("the frame time is {}", self.frame_time), cure))
            );
        }

        while words.has_more() {
            self.check_size(self.frame_count() + 1).map_err(|error| words.here(error))?;
            let mut count = 0;
            while count <= self.channel_count && !words.is_at_line_end() {
                self.values.push(words.number()? as f32);
                count += 1;
            }
            if count != self.channel_count {
                let (than, due) =
                    (if count < self.channel_count { "fewer" } else { "more" }, self.channel_count);
                return Err(
                    words.fault(format!("a frame has {than} numbers than the {due} channels"))
                );
            }
        }
        if self.channel_count > 0 && self.frame_count() < promised {
            let cause =
                format!("the file ends after {} of its {promised} frames", self.frame_count());
            return Err(words.here(Error::new(
                ErrorKind::Malformed,
                cause,
                "fetch it again, or correct `Frames`",
            )));
        }
        Ok(())
    }

    fn check_size(&self, frames: usize) -> Result<()> {
        if frames.saturating_mul(self.nodes.len()) <= MAX_KEYS {
            return Ok(());
        }
        let cause =
            format!("{frames} frames of {} joints are over {MAX_KEYS} keys", self.nodes.len());
        Err(Error::new(ErrorKind::TooLarge, cause, "split the take, or lower its frame rate"))
    }
}

fn read_channels(words: &mut Words) -> Result<Vec<(Part, usize)>> {
    let count = words.count()?;
    if count > MAX_CHANNELS {
        return Err(
            words.fault(format!("a joint has {count} channels, and may have {MAX_CHANNELS}"))
        );
    }
    let due = "a channel such as `Zrotation`";
    let read = |_| {
        let word = words.word(due)?;
        channel(&word.to_ascii_lowercase()).ok_or_else(|| words.stray(word, due))
    };
    (0..count).map(read).collect()
}

fn channel(word: &str) -> Option<(Part, usize)> {
    let (axis, part) = word.split_at_checked(1)?;
    let part = match part {
        "position" => Part::Position,
        "rotation" => Part::Rotation,
        "scale" => Part::Scale,
        _ => return None,
    };
    Some((part, "xyz".find(axis)?))
}
