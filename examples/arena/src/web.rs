//! What the page's script can call.

use arena::ENEMIES;
use arena::solo::Solo;
use arena::window::{Session, Window};
use wasm_bindgen::prelude::*;

/// The game, running on a canvas.
#[wasm_bindgen]
pub struct Page(eframe::WebRunner);

#[wasm_bindgen]
impl Page {
    pub async fn start(canvas: web_sys::HtmlCanvasElement, seed: u32) -> Result<Page, JsValue> {
        let solo = Solo::new(seed.into(), ENEMIES).map_err(|error| error.to_string())?;
        let (runner, creator) =
            (eframe::WebRunner::new(), Window::creator(Session::Solo(Box::new(solo))));
        runner.start(canvas, eframe::WebOptions::default(), creator).await?;
        Ok(Self(runner))
    }

    /// The state of the game in words, for those who cannot see the canvas.
    pub fn describe(&self) -> Option<String> {
        self.0.app_mut::<Window>().map(|window| window.describe())
    }
}

/// What `--headless` prints last.
#[wasm_bindgen]
pub fn checksum(seed: u32, steps: u32) -> Result<String, String> {
    let solo = Solo::scripted(seed.into(), ENEMIES, steps).map_err(|error| error.to_string())?;
    Ok(format!("checksum {:016x}", solo.checksum()))
}
