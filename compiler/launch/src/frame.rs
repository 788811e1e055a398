//! What changes from one frame to the next: time, the mouse, keys and controls.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Camera, Column, Number, ResourceId};

/// The state of the outside world for one frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    /// Counts from 0.
    pub index: u32,
    /// Seconds since frame 0.
    pub time: f32,
    /// `xy`: the pixel when the button was last down. `abs(zw)`: the pixel of the last click. `z > 0` while the
    /// button is held, and `w > 0` in the frame of the click.
    pub mouse: [f32; 4],
    /// How far the mouse has moved with the button down, in pixels, over all frames. It turns a drawing's camera.
    pub drag: [f32; 2],
    /// The `code` and the `key` of every key that is down.
    pub keys: Vec<String>,
    /// Sliders and colour pickers, by [`Input::name`]. One that is missing has its default.
    pub controls: BTreeMap<String, Vec<f32>>,
}

impl Frame {
    /// The frames from 0 up to this one, with time advancing evenly: what a back end runs to picture this frame.
    pub fn lead_up(&self) -> impl Iterator<Item = Frame> {
        (0..=self.index).map(|index| {
            let share = if index == self.index { 1.0 } else { index as f32 / self.index as f32 };
            Frame { index, time: self.time * share, ..self.clone() }
        })
    }
}

/// A uniform that takes its value from each [`Frame`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub source: InputSource,
    pub buffer: ResourceId,
    pub offset: u32,
    /// Its scalars, with offsets from `offset`.
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum InputSource {
    Time,
    FrameIndex,
    Mouse,
    Key(String),
    Slider { default: f32, min: f32, max: f32 },
    Color { default: [f32; 3] },
    Camera(Camera),
}

/// Bytes to copy into a buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    pub buffer: ResourceId,
    pub offset: u32,
    pub bytes: Vec<u8>,
}

impl Input {
    /// The bytes that it takes.
    pub fn size(&self) -> u32 {
        self.columns.iter().map(|column| column.offset + column.scalar.size() as u32).max().unwrap_or(0)
    }

    pub(crate) fn write(&self, frame: &Frame) -> Write {
        let floats = |values: &[f32]| values.iter().copied().map(Number::Float).collect();
        let control = |default: &[f32]| floats(frame.controls.get(&self.name).map_or(default, Vec::as_slice));
        let values: Vec<Number> = match &self.source {
            InputSource::Time => floats(&[frame.time]),
            InputSource::FrameIndex => vec![Number::Unsigned(frame.index.into())],
            InputSource::Mouse => floats(&frame.mouse),
            InputSource::Key(key) => vec![Number::Bool(frame.keys.contains(key))],
            InputSource::Slider { default, .. } => control(&[*default]),
            InputSource::Color { default } => control(default),
            InputSource::Camera(camera) => floats(&camera.scalars(frame)),
        };
        let mut bytes = vec![0; self.size() as usize];
        for (column, value) in self.columns.iter().zip(values) {
            column.scalar.write(value, &mut bytes[column.offset as usize..]);
        }
        Write { buffer: self.buffer, offset: self.offset, bytes }
    }
}
