//! What the measuring tools share: where the workspace is, and how to run a command.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// The workspace's root directory.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this is `benches/report`")
}

/// `CARGO_TARGET_DIR`, or else the workspace's `target`.
///
/// # Errors
/// If the variable is set but empty.
pub fn target_dir() -> Result<PathBuf> {
    match env::var_os("CARGO_TARGET_DIR") {
        Some(directory) => path::absolute(directory).context("bad CARGO_TARGET_DIR"),
        None => Ok(workspace().join("target")),
    }
}

/// Cargo, run in `directory` and building into `target`, without the caller's compiler flags.
pub fn cargo(directory: &Path, target: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(directory).env("CARGO_TARGET_DIR", target);
    command.env("RUSTFLAGS", "").env_remove("CARGO_ENCODED_RUSTFLAGS");
    command
}

/// Runs a command, and returns what it printed. Its errors and progress pass through.
///
/// # Errors
/// If it cannot start, fails, or prints something other than UTF-8.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    let text = String::from_utf8(output.stdout)?;
    ensure!(output.status.success(), "{command:?} failed with {}\n{text}", output.status);
    Ok(text)
}
