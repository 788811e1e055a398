//! What a run gives back, the same from every back end.

use std::fmt;

use serde::{Deserialize, Serialize};
use slangpad_source::{Diagnostic, Span};

use crate::printf::Printed;
use crate::{Element, Plan, ResourceId, TexelFormat};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    #[default]
    Cpu,
    Cuda,
    WebGpu,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    pub backend: Backend,
    pub buffers: Vec<OutputBuffer>,
    pub printed: String,
    /// Whether text past [`limits::PRINTED_BYTES`](crate::limits::PRINTED_BYTES) was dropped.
    pub printed_truncated: bool,
    pub image: Option<Image>,
    pub timings: Timings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutputBuffer {
    pub name: String,
    pub element: Element,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// RGBA8, row by row from y = 0.
    #[serde(with = "serde_bytes")]
    pub pixels: Vec<u8>,
}

/// Milliseconds, measured by whoever has a clock. A stage that did not happen is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timings {
    /// From Slang to the back end's language.
    pub translate: Option<f64>,
    /// From there to what runs: NVRTC, or the interpreter's own code.
    pub compile: Option<f64>,
    pub upload: Option<f64>,
    pub kernel: Option<f64>,
    pub download: Option<f64>,
}

impl RunResult {
    /// Gathers a plan's outputs and its image. `read` gives a buffer's bytes, or level 0 of a texture.
    pub fn collect<E>(
        backend: Backend,
        plan: &Plan,
        printed: Printed,
        mut read: impl FnMut(ResourceId) -> Result<Vec<u8>, E>,
    ) -> Result<Self, E> {
        let mut result =
            Self { backend, printed: printed.text, printed_truncated: printed.truncated, ..Self::default() };
        for output in &plan.outputs {
            let name = plan.resources.get(output.buffer.index()).map(|it| it.name.clone()).unwrap_or_default();
            let mut bytes = read(output.buffer)?;
            bytes.truncate(output.shown.map_or(usize::MAX, |shown| shown as usize));
            result.buffers.push(OutputBuffer { name, element: output.element.clone(), bytes });
        }
        if let Some(id) = plan.image
            && let Some(texture) = plan.texture(id)
        {
            let mut pixels = read(id)?;
            if texture.format != TexelFormat::RGBA8 {
                pixels = texture.format.convert(&pixels, TexelFormat::RGBA8);
            }
            result.image = Some(Image { width: texture.size[0], height: texture.size[1], pixels });
        }
        Ok(result)
    }
}

/// Something wrong that a kernel did while it ran.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub kind: ReportKind,
    pub message: String,
    /// Where it first happened.
    pub site: Site,
    /// For a race, the earlier access, and what to say about it.
    pub other: Option<(Site, String)>,
}

/// The discriminant is the code of the diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReportKind {
    StepLimit = 90101,
    /// The run cannot go on: a wild pointer, or an indirect dispatch that is too large.
    Fault,
    OutOfBounds,
    UninitializedRead,
    Race,
    DivergentBarrier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub span: Span,
    pub thread: Thread,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thread {
    /// `SV_GroupID`.
    pub group: [u32; 3],
    /// `SV_GroupThreadID`.
    pub local: [u32; 3],
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([x, y, z], [gx, gy, gz]) = (self.local, self.group);
        write!(f, "thread ({x}, {y}, {z}) of group ({gx}, {gy}, {gz})")
    }
}

impl From<Report> for Diagnostic {
    fn from(report: Report) -> Self {
        let diagnostic = Diagnostic::error(report.kind as u32, report.site.span, report.message);
        match report.other {
            Some((site, text)) => diagnostic.note(site.span, text),
            None => diagnostic,
        }
    }
}
