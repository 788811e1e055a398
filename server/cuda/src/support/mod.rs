//! What translated code calls while it runs on a GPU. Each part is a CUDA header that fills a device variable, and
//! the host code that reads that variable.

mod bounds;
mod printing;

pub use bounds::OutOfBounds;
pub(crate) use printing::printed;

/// The names and texts of the headers that `code` needs. The rest would only slow NVRTC.
pub(crate) fn headers(code: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let headers = [
        ("SLANGPAD_", "slangpad_bounds.cuh", include_str!("bounds.cuh")),
        ("printf", "slangpad_printing.cuh", include_str!("printing.cuh")),
    ];
    headers.into_iter().filter(|(mark, ..)| code.contains(mark)).map(|(_, name, text)| (name, text))
}
