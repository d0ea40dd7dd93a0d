//! Checks every Markdown page under a folder: its Rust snippets are doctests, and its links resolve.

mod links;
mod page;
mod snippets;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use page::Page;
use walkdir::{DirEntry, WalkDir};

fn main() -> Result<()> {
    let root = fs::canonicalize(env::args_os().nth(1).context("usage: ecs-pages FOLDER")?)?;
    let doctested = doctested_pages(&root)?;
    let paths = files(&root, "md")?;
    ensure!(!paths.is_empty(), "{} has no pages", root.display());

    let (mut faults, mut snippets, mut links) = (0, 0, 0);
    for path in &paths {
        let page = Page::parse(&fs::read_to_string(path)?);
        let mut report = |line, fault| {
            eprintln!("{}:{line}: {fault}", path.strip_prefix(&root).unwrap_or(path).display());
            faults += 1;
        };
        for block in &page.blocks {
            match snippets::check(block, doctested.contains(path)) {
                Ok(()) => snippets += usize::from(block.language() == "rust"),
                Err(fault) => report(block.line, fault),
            }
        }
        for link in &page.links {
            match links::check(&link.target, path) {
                Ok(()) => links += 1,
                Err(fault) => report(link.line, fault),
            }
        }
    }
    ensure!(faults == 0, "faults in the pages: {faults}");
    println!("{} pages, {snippets} Rust snippets, {links} links", paths.len());
    Ok(())
}

/// The pages that some source file includes as documentation.
fn doctested_pages(root: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut pages = BTreeSet::new();
    for source in files(root, "rs")? {
        let code = fs::read_to_string(&source)?;
        let included = (code.lines())
            .filter_map(|line| line.strip_prefix("#[doc = include_str!(\"")?.strip_suffix("\")]"))
            .filter_map(|page| source.with_file_name(page).canonicalize().ok());
        pages.extend(included);
    }
    Ok(pages)
}

fn files(root: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let is_source = |entry: &DirEntry| entry.file_name() != "target" && entry.file_name() != ".git";
    let mut paths = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_source) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|found| found == extension) {
            paths.push(path);
        }
    }
    Ok(paths)
}
