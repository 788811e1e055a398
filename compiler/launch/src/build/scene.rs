//! The defaults of a drawing. Zeros would give a blank picture, so a uniform's name and type choose its value, and a
//! texture is a chequerboard.

use slangpad_ir::{Op, Stage, Type};

use super::{Builder, Cursor};
use crate::draw::words;
use crate::{Camera, CameraPart, Element, InputSource, Number};

/// Texels along a side of the chequerboard, and of one of its squares.
pub(super) const BOARD_SIDE: u32 = 256;
const SQUARE_SIDE: u32 = 32;

/// RGBA8 pixels.
pub(super) fn chequerboard() -> Vec<u8> {
    let is_light = |texel: u32| (texel % BOARD_SIDE / SQUARE_SIDE + texel / BOARD_SIDE / SQUARE_SIDE).is_multiple_of(2);
    let color = |texel| if is_light(texel) { [235, 232, 245, 255] } else { [91, 79, 224, 255] };
    (0..BOARD_SIDE * BOARD_SIDE).flat_map(color).collect()
}

impl Builder<'_> {
    /// What feeds a uniform that has no attribute, going by its name.
    pub(super) fn implied_input(&mut self, at: &Cursor, element: &Element) -> Option<InputSource> {
        let all = words(&at.name);
        let own = words(at.name.rsplit('.').next()?);
        let has = |words: &[String], wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let projects = has(&own, &["proj", "projection", "perspective"]);
        let part = match element.scalar.filter(|scalar| scalar.is_float()).map(|_| element.columns.len())? {
            1 => return has(&own, &["time", "seconds"]).then_some(InputSource::Time),
            3 | 4 if has(&own, &["eye"]) => CameraPart::Position,
            3 | 4 if has(&own, &["pos", "position"]) && has(&all, &["camera", "cam", "view"]) => CameraPart::Position,
            16 if has(&own, &["inv", "inverse", "normal"]) => return None,
            16 if has(&own, &["mvp", "wvp", "vp", "viewproj", "viewprojection", "clip"]) => CameraPart::ViewProjection,
            16 if projects && has(&own, &["view"]) => CameraPart::ViewProjection,
            16 if projects => CameraPart::Projection,
            16 if has(&own, &["view", "modelview", "mv"]) => CameraPart::View,
            _ => return None,
        };
        let [width, height, _] = self.canvas([1.0; 2]);
        Some(InputSource::Camera(Camera { part, transposed: self.multiplies_rows(), canvas: [width, height] }))
    }

    /// A matrix starts as the identity, the picture's size as that, and any other float as one.
    pub(super) fn write_visible_default(&mut self, at: &Cursor, element: &Element) {
        let (own, types) = (words(at.name.rsplit('.').next().unwrap_or_default()).concat(), &self.module.types);
        let is_size = ["resolution", "screensize", "viewportsize", "canvassize"].iter().any(|it| own.ends_with(it));
        let row = match types[types.inner(at.part.ty).filter(|_| element.scalar.is_none()).unwrap_or(at.part.ty)] {
            Type::Matrix { rows, columns, .. } => Some((usize::from(rows), usize::from(columns))),
            _ => None,
        };
        let size = is_size.then(|| self.canvas([1.0; 2]));
        for (index, column) in element.columns.iter().enumerate() {
            let value = match (row, size) {
                (Some((rows, columns)), _) => u32::from(index / columns % rows == index % columns),
                (_, Some(size)) => size.get(index).copied().unwrap_or(1),
                _ => u32::from(column.scalar.is_float()),
            };
            self.write(at.buffer, at.part.offset + column.offset, column.scalar, Number::Unsigned(value.into()));
        }
    }

    /// Whether some uniform takes the camera's projection.
    pub(super) fn projects(&self) -> bool {
        self.plan.inputs.iter().any(|input| {
            use CameraPart::{Projection, ViewProjection};
            matches!(input.source, InputSource::Camera(Camera { part: Projection | ViewProjection, .. }))
        })
    }

    /// Whether the vertex shaders mostly put a `float4` before a matrix in `mul`, as Direct3D programs do.
    fn multiplies_rows(&self) -> bool {
        let module = self.module;
        let vertex_shaders = module.entry_points.iter().filter(|entry_point| entry_point.stage == Stage::Vertex);
        let mut lead = 0;
        for id in module.reachable_from(vertex_shaders.map(|entry_point| entry_point.function).collect()) {
            let function = &module.functions[id];
            let is_point = |&value| matches!(module.types[function.ty(value)], Type::Vector { len: 4, .. });
            for value in function.live_values() {
                if let Op::Primitive { primitive, arguments } = &function[value].op
                    && let ("mul", [left, right]) = (primitive.name(), &arguments[..])
                {
                    lead += i32::from(is_point(left)) - i32::from(is_point(right));
                }
            }
        }
        lead > 0
    }
}
