//! The program, on a desktop or in a browser.

#![forbid(unsafe_code)]

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
fn main() -> std::process::ExitCode {
    desktop::run()
}

/// The page starts the game, through [`web::Page`].
#[cfg(target_family = "wasm")]
fn main() {}
