//! No Rust code escapes the compiler.

use anyhow::{Result, ensure};

use crate::page::Block;

const OTHER_LANGUAGES: [&str; 7] = ["json", "lua", "ron", "sh", "text", "toml", "xml"];

/// The doctest attributes under which code is still compiled.
const ATTRIBUTES: [&str; 4] = ["compile_fail", "no_run", "should_panic", "standalone_crate"];

/// How lines of Rust start, and lines of the other languages do not.
const RUST_OPENINGS: [&str; 12] = [
    "#[",
    "assert!",
    "assert_eq!",
    "enum ",
    "fn ",
    "impl ",
    "let ",
    "pub ",
    "schedule! ",
    "struct ",
    "use ",
    "world! ",
];

pub fn check(block: &Block, page_is_doctested: bool) -> Result<()> {
    let language = block.language();
    if language == "rust" {
        ensure!(page_is_doctested, "the page is not compiled: add it to tests/src/manual.rs");
        for attribute in block.label.split(',').skip(1) {
            let is_known = ATTRIBUTES.contains(&attribute) || attribute.starts_with("E0");
            ensure!(is_known, "`{attribute}` may keep the snippet from being compiled");
        }
    } else {
        ensure!(OTHER_LANGUAGES.contains(&language), "`{language}` is not a known fence language");
        ensure!(!looks_like_rust(&block.code), "Rust is marked `{language}`");
    }
    Ok(())
}

fn looks_like_rust(code: &str) -> bool {
    code.lines().map(str::trim).any(|line| {
        RUST_OPENINGS.iter().any(|opening| line.starts_with(opening)) || line.ends_with(");")
    })
}

#[test]
fn uncompiled_rust_is_a_fault() {
    let passes = |label: &str, code: &str, page_is_doctested| {
        let page = crate::Page::parse(&format!("```{label}\n{code}\n```"));
        check(&page.blocks[0], page_is_doctested).is_ok()
    };
    assert!(passes("rust,compile_fail,E0080", "let a = 1;", true));
    assert!(passes("sh", "cargo test", false));
    assert!(!passes("rust", "let a = 1;", false));
    for label in ["rust,ignore", "rust ignore", "ignore", "rs", "text", ""] {
        assert!(!passes(label, "let a = 1;", true), "{label}");
    }
}
