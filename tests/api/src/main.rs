//! Prints the public interface of a package, one fact to a line. `.ci/checks/api` runs it.

mod features;
mod items;
mod syntax;

use std::{env, fs};

use anyhow::{Context, Result, bail};
use rustdoc_types::Crate;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [package, json] = &arguments[..] else { bail!("usage: ecs-api PACKAGE RUSTDOC_JSON") };
    let text = fs::read_to_string(json).with_context(|| format!("cannot read {json}"))?;
    let docs: Crate = serde_json::from_str(&text).context("not the expected rustdoc format")?;

    for line in [features::list(package)?, syntax::list(&docs), items::list(docs)?].concat() {
        println!("{line}");
    }
    Ok(())
}
