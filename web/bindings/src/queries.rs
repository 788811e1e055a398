//! The editor's questions. A cursor is `{file, position: {line, column}}`, from 1, in UTF-16 units.

use wasm_bindgen::prelude::*;

use crate::{Answer, COMPILER, from_js, to_js};

#[wasm_bindgen]
pub fn describe(request: JsValue, cursor: JsValue) -> Answer {
    let (request, cursor) = (from_js(request)?, from_js(cursor)?);
    to_js(&COMPILER.with_borrow_mut(|compiler| compiler.describe(&request, &cursor)))
}

#[wasm_bindgen]
pub fn complete(request: JsValue, cursor: JsValue) -> Answer {
    let (request, cursor) = (from_js(request)?, from_js(cursor)?);
    to_js(&COMPILER.with_borrow_mut(|compiler| compiler.complete(&request, &cursor)))
}

#[wasm_bindgen(js_name = signatureHelp)]
pub fn signature_help(request: JsValue, cursor: JsValue) -> Answer {
    let (request, cursor) = (from_js(request)?, from_js(cursor)?);
    to_js(&COMPILER.with_borrow_mut(|compiler| compiler.signature_help(&request, &cursor)))
}
