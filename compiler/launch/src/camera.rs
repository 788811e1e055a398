//! The camera of a drawing. It circles the origin, and a drag turns it. Space is right-handed with y up, and depth
//! runs from 0 to 1.

use serde::{Deserialize, Serialize};

use crate::Frame;

const DISTANCE: f32 = 3.6;
/// The cotangent of half the vertical field of view.
const FOCAL_LENGTH: f32 = 2.6;
const NEAR: f32 = 0.1;
const FAR: f32 = 100.0;
const RADIANS_A_SECOND: f32 = 0.2;
/// How far a drag over the picture's whole height turns it.
const RADIANS_A_DRAG: f32 = 3.0;

/// Rows, for `mul(matrix, vector)`.
type Matrix = [[f32; 4]; 4];

/// What a uniform takes from the camera.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub part: CameraPart,
    /// Whether the shader writes `mul(vector, matrix)`.
    pub transposed: bool,
    /// The picture's width and height.
    pub canvas: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CameraPart {
    Position,
    View,
    Projection,
    ViewProjection,
}

impl Camera {
    /// A vector's components, or a matrix's row by row.
    pub(crate) fn scalars(&self, frame: &Frame) -> Vec<f32> {
        let [width, height] = self.canvas.map(|side| side as f32);
        let [across, down] = frame.drag.map(|pixels| RADIANS_A_DRAG * pixels / height);
        let (sin_yaw, cos_yaw) = (0.5 + RADIANS_A_SECOND * frame.time - across).sin_cos();
        let (sin_pitch, cos_pitch) = (0.55 + down).sin_cos();
        let back = [sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch];
        let view = [
            [cos_yaw, 0.0, -sin_yaw, 0.0],
            [-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch, 0.0],
            [back[0], back[1], back[2], -DISTANCE],
            [0.0, 0.0, 0.0, 1.0],
        ];
        let projection = [
            [FOCAL_LENGTH * height / width, 0.0, 0.0, 0.0],
            [0.0, FOCAL_LENGTH, 0.0, 0.0],
            [0.0, 0.0, FAR / (NEAR - FAR), NEAR * FAR / (NEAR - FAR)],
            [0.0, 0.0, -1.0, 0.0],
        ];
        let matrix = match self.part {
            CameraPart::Position => return back.iter().map(|axis| DISTANCE * axis).chain([1.0]).collect(),
            CameraPart::View => view,
            CameraPart::Projection => projection,
            CameraPart::ViewProjection => product(&projection, &view),
        };
        (0..16).map(|at| if self.transposed { matrix[at % 4][at / 4] } else { matrix[at / 4][at % 4] }).collect()
    }
}

fn product(left: &Matrix, right: &Matrix) -> Matrix {
    left.map(|row| std::array::from_fn(|column| (0..4).map(|at| row[at] * right[at][column]).sum()))
}
