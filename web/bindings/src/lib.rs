//! The compiler's WebAssembly interface. Requests and answers are the facade's, as plain JavaScript objects.

mod queries;

use std::cell::RefCell;

use serde::Serialize;
use serde::de::DeserializeOwned;
use slangpad_compiler::{Compiler, Target};
use wasm_bindgen::prelude::*;

thread_local! {
    /// One compiler serves every call, so that the library and unchanged modules stay checked.
    pub static COMPILER: RefCell<Compiler> = RefCell::new(Compiler::new());
}

pub type Answer = Result<JsValue, JsError>;

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// The same shape as the HTTP API's JSON, except that bytes are a `Uint8Array`.
pub fn to_js(value: &impl Serialize) -> Answer {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible().serialize_bytes_as_arrays(false))?)
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").to_owned()
}

/// The values of `-target` that give code.
#[wasm_bindgen]
pub fn targets() -> Vec<String> {
    Target::SUPPORTED.iter().map(|target| target.name().to_owned()).collect()
}

/// Compiles `{files: [{name, text}], args}` to `{code, diagnostics, sourceMap, entryPoints, ...}`.
#[wasm_bindgen]
pub fn compile(request: JsValue) -> Answer {
    let request = from_js(request)?;
    to_js(&COMPILER.with_borrow_mut(|compiler| compiler.compile(&request)))
}
