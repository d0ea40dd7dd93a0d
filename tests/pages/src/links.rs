//! A relative link leads to a file, and to a heading if it names one.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::page::Page;

/// Checks a link on the page at `from`. Links to the web pass unseen.
pub fn check(target: &str, from: &Path) -> Result<()> {
    if target.contains("://") {
        return Ok(());
    }
    let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { from.to_owned() } else { from.with_file_name(file) };
    ensure!(!file.starts_with('/') && path.exists(), "there is no file `{file}`");
    if !anchor.is_empty() {
        let anchors = Page::parse(&fs::read_to_string(path)?).anchors;
        ensure!(anchors.iter().any(|found| found == anchor), "there is no heading `{target}`");
    }
    Ok(())
}

#[test]
fn broken_links_are_faults() {
    let readme = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../README.md");
    for target in ["docs", "#ecs", "docs/guide.md#guide"] {
        check(target, &readme).unwrap();
    }
    for target in ["guide.md", "#guide", "docs/guide.md#ecs", "/"] {
        assert!(check(target, &readme).is_err(), "{target}");
    }
}
