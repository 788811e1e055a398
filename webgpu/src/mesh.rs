//! The vertices of the built-in meshes. The solids fit in the unit sphere or nearly, and seen from outside their
//! triangles run anticlockwise.

use std::f32::consts::{PI, TAU};

use slangpad_launch::{Feed, Mesh};

type Vector = [f32; 3];

const FEEDS: usize = Feed::Zero as usize + 1;
pub(crate) const FEED_BYTES: u64 = 16;
pub(crate) const VERTEX_BYTES: u64 = FEEDS as u64 * FEED_BYTES;

#[derive(Default)]
pub(crate) struct Triangles {
    /// Four floats for each [`Feed`].
    pub(crate) vertices: Vec<[[f32; 4]; FEEDS]>,
    pub(crate) indices: Vec<u32>,
}

impl Triangles {
    pub(crate) fn new(mesh: Mesh) -> Triangles {
        let mut all = Triangles::default();
        match mesh {
            Mesh::Screen => all.flat([[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]], [[1.0; 3]; 3]),
            Mesh::Triangle => all.flat([[-0.7, -0.6], [0.7, -0.6], [0.0, 0.7]], [0, 1, 2].map(axis)),
            Mesh::Plane => all.surface([160, 160], |u, v| [2.0 * u - 1.0, 0.0, 2.0 * v - 1.0]),
            Mesh::Cube => {
                for (face, side) in (0..3).flat_map(|face| [(face, 0.6), (face, -0.6)]) {
                    let (right, down) = if face == 1 { (axis(0), axis(2)) } else { (axis(2 - face), axis(1)) };
                    let (across, along) = [(-side, -0.6), (0.6, side), (side, -0.6)][face];
                    all.surface([1, 1], |u, v| {
                        sum([(side, axis(face)), (across * (2.0 * u - 1.0), right), (along * (2.0 * v - 1.0), down)])
                    });
                }
            }
            Mesh::Sphere => all.surface([96, 48], |u, v| sum([((PI * v).sin(), ring(u)), ((PI * v).cos(), axis(1))])),
            Mesh::Torus => all.surface([96, 48], |u, v| {
                sum([(0.72 + 0.32 * (TAU * v).sin(), ring(u)), (0.32 * (TAU * v).cos(), axis(1))])
            }),
            Mesh::Knot => all.surface([384, 32], knot),
        }
        all
    }

    /// A triangle in clip space, whose texture coordinates run from the picture's top left.
    fn flat(&mut self, corners: [[f32; 2]; 3], colors: [Vector; 3]) {
        for ([x, y], color) in corners.into_iter().zip(colors) {
            self.vertex([x, y, 0.0], axis(2), axis(0), [0.5 + 0.5 * x, 0.5 - 0.5 * y], color);
        }
        self.indices.extend([0, 1, 2]);
    }

    /// A grid over `at(u, v)`. From outside, `u` runs right and `v` down.
    fn surface(&mut self, [columns, rows]: [u32; 2], at: impl Fn(f32, f32) -> Vector) {
        const STEP: f32 = 1e-3;
        let first = self.vertices.len() as u32;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let (u, v) = (column as f32 / columns as f32, row as f32 / rows as f32);
            // At a pole, the slope is taken just beside it.
            let beside = v.clamp(STEP, 1.0 - STEP);
            let right = direction(at(u - STEP, beside), at(u + STEP, beside));
            let normal = unit(cross(direction(at(u, beside - STEP), at(u, beside + STEP)), right));
            self.vertex(at(u, v), normal, right, [u, v], normal.map(|part| 0.5 + 0.5 * part));
            if row < rows && column < columns {
                let corner = first + row * (columns + 1) + column;
                let below = corner + columns + 1;
                self.indices.extend([corner, below, corner + 1, corner + 1, below, below + 1]);
            }
        }
    }

    fn vertex(&mut self, position: Vector, normal: Vector, tangent: Vector, [u, v]: [f32; 2], color: Vector) {
        let four = |[x, y, z]: Vector, w| [x, y, z, w];
        let mut vertex = [[0.0; 4]; FEEDS];
        vertex[Feed::Position as usize] = four(position, 1.0);
        vertex[Feed::Normal as usize] = four(normal, 0.0);
        vertex[Feed::Tangent as usize] = four(tangent, 1.0);
        vertex[Feed::Bitangent as usize] = four(cross(normal, tangent), 0.0);
        vertex[Feed::Uv as usize] = [u, v, 0.0, 1.0];
        vertex[Feed::Color as usize] = four(color, 1.0);
        vertex[Feed::Weights as usize] = four(axis(0), 0.0);
        self.vertices.push(vertex);
    }
}

/// A tube around a trefoil.
fn knot(u: f32, v: f32) -> Vector {
    let path = |u: f32| {
        let (sin, cos) = (3.0 * TAU * u).sin_cos();
        sum([(0.68 + 0.3 * cos, ring(2.0 * u)), (0.36 * sin, axis(1))])
    };
    // The steps are long because a normal is a difference of these differences.
    let ahead = direction(path(u - 0.01), path(u + 0.01));
    let outward = unit(cross(ahead, axis(1)));
    sum([(1.0, path(u)), (0.17 * (TAU * v).sin(), outward), (0.17 * (TAU * v).cos(), cross(outward, ahead))])
}

/// A point on the unit circle around the y axis.
fn ring(turns: f32) -> Vector {
    [(TAU * turns).sin(), 0.0, (TAU * turns).cos()]
}

fn axis(index: usize) -> Vector {
    std::array::from_fn(|at| f32::from(at == index))
}

fn sum<const N: usize>(terms: [(f32, Vector); N]) -> Vector {
    std::array::from_fn(|at| terms.iter().map(|(scale, vector)| scale * vector[at]).sum())
}

fn cross(a: Vector, b: Vector) -> Vector {
    std::array::from_fn(|at| a[(at + 1) % 3] * b[(at + 2) % 3] - a[(at + 2) % 3] * b[(at + 1) % 3])
}

fn unit(vector: Vector) -> Vector {
    sum([(vector.iter().map(|part| part * part).sum::<f32>().sqrt().recip(), vector)])
}

fn direction(from: Vector, to: Vector) -> Vector {
    unit(sum([(1.0, to), (-1.0, from)]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solids_face_outward_and_their_normals_agree() {
        let dot = |a: Vector, b: Vector| (0..3).map(|at| a[at] * b[at]).sum::<f32>();
        let torus = 2.0 * PI * PI * 0.72 * 0.32 * 0.32;
        for (mesh, least, most) in [
            (Mesh::Cube, 1.72, 1.73),
            (Mesh::Sphere, 4.15, 4.19),
            (Mesh::Torus, 0.99 * torus, torus),
            (Mesh::Knot, 0.8, 1.1),
        ] {
            let Triangles { vertices, indices } = Triangles::new(mesh);
            let get = |index: u32, feed: Feed| *vertices[index as usize][feed as usize].first_chunk().unwrap();
            let mut volume = 0.0;
            for triangle in indices.chunks(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| get(triangle[corner], Feed::Position));
                volume += dot(a, cross(b, c)) / 6.0;
                let face = cross(sum([(1.0, b), (-1.0, a)]), sum([(1.0, c), (-1.0, a)]));
                assert!(dot(face, face) < 1e-12 || dot(unit(face), get(triangle[0], Feed::Normal)) > 0.9, "{mesh:?}");
            }
            assert!((least..most).contains(&volume), "{mesh:?} holds {volume}");
        }
    }
}
