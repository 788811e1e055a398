//! The WebGPU back end's WebAssembly interface. It is apart from the compiler so that the page loads it only to run.

use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::{Serializer, from_value};
use slangpad_launch::Plan;
use slangpad_launch::webgpu::Bindings;
use slangpad_webgpu::Session;
use wasm_bindgen::prelude::*;

/// As the compiler's `prepareWebGpu` gives it.
#[derive(Deserialize)]
struct Launch {
    code: String,
    plan: Plan,
    bindings: Bindings,
}

/// Each call must have ended before the next is made, or the run is freed.
#[wasm_bindgen]
pub struct GpuRun(Session);

#[wasm_bindgen]
impl GpuRun {
    pub async fn open(launch: JsValue) -> Result<GpuRun, JsError> {
        console_error_panic_hook::set_once();
        let Launch { code, plan, bindings } = from_value(launch)?;
        Ok(GpuRun(Session::new(&code, plan, bindings).await?))
    }

    pub async fn run(&mut self, frame: JsValue) -> Result<(), JsError> {
        Ok(self.0.run(&from_value(frame)?).await?)
    }

    pub async fn result(&self) -> Result<JsValue, JsError> {
        Ok(self.0.result().await?.serialize(&Serializer::new())?)
    }
}
