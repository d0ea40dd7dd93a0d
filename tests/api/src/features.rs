//! A package's cargo features.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Each feature, with the other features that it turns on.
pub fn list(package: &str) -> Result<Vec<String>> {
    let arguments = ["metadata", "--no-deps", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout)?;
    let manifest = (metadata["packages"].as_array().into_iter().flatten())
        .find(|manifest| manifest["name"] == package)
        .with_context(|| format!("the workspace has no package `{package}`"))?;

    let features: BTreeMap<String, Vec<String>> =
        serde_json::from_value(manifest["features"].clone())?;
    let lines = features.iter().map(|(name, enabled)| {
        let own: Vec<_> = enabled.iter().filter(|other| features.contains_key(*other)).collect();
        format!("feature {name} = {own:?}")
    });
    Ok(lines.collect())
}
