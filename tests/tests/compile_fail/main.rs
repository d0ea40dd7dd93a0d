//! Mistakes are compile errors with a clear message.
//!
//! A case in `check/` must fail under `cargo check`. One in `build/` must pass that, and fail under
//! `cargo build`. It marks each mistake with `// expect: text` on the line above. On any compiler,
//! some error must have that text and show that line. On Rust 1.95.0 there must be no other
//! message, the output must be that of the case's `.stderr` file, and `docs/errors.md` must quote
//! only what the compiler said. `TRYBUILD=overwrite` updates the `.stderr` files.

mod manual;
mod messages;
mod project;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use messages::{Expectation, Message};
use project::Project;

const PINNED_COMPILER: &str = "rustc 1.95.0 ";

#[test]
fn mistakes_are_reported() {
    if project::is_compiling() {
        return project::compile_cases();
    }
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/compile_fail");
    let listings = manual::listings();
    let project = Project::compile(&cases, &listings, "mistakes_are_reported");
    let is_pinned = compiler().starts_with(PINNED_COMPILER);
    let said = |case: &Path| Message::all_in(&project.output(case));

    let mut faults: Vec<_> = (project.cases().iter())
        .filter_map(|case| judge(&cases.join(case), &said(case), is_pinned))
        .collect();
    faults.extend(project.refusal_by_check());
    if is_pinned {
        faults.extend(listings.iter().filter_map(|listing| listing.judge(&said(&listing.case()))));
        let all: Vec<_> = project.cases().iter().flat_map(|case| said(case)).collect();
        faults.extend(manual::misquoted_rows(&all));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// What is wrong with the messages about a case, if anything.
fn judge(case: &Path, messages: &[Message], is_pinned: bool) -> Option<String> {
    let expectations = Expectation::all_in(&fs::read_to_string(case).unwrap());
    let (mut found, output) = (unmet(&expectations, messages), messages::join(messages));
    if is_pinned {
        let expected: usize = expectations.iter().map(|expectation| expectation.times).sum();
        if messages.len() != expected {
            found.push(format!("{} messages, where {expected} are expected", messages.len()));
        }
        found.extend(difference(&case.with_extension("stderr"), &output));
    }
    (!found.is_empty())
        .then(|| format!("==== {}\n{}\n\n{output}", case.display(), found.join("\n")))
}

fn compiler() -> String {
    let rustc = env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
    String::from_utf8(Command::new(rustc).arg("--version").output().unwrap().stdout).unwrap()
}

fn unmet(expectations: &[Expectation], messages: &[Message]) -> Vec<String> {
    if expectations.is_empty() {
        return vec!["the case has no `// expect:` line".to_owned()];
    }
    (expectations.iter())
        .filter(|expectation| !messages.iter().any(|message| message.meets(expectation)))
        .map(|Expectation { line, text, .. }| format!("no error at line {line:?} says: {text}"))
        .collect()
}

fn difference(file: &Path, actual: &str) -> Option<String> {
    if fs::read_to_string(file).is_ok_and(|stored| stored.lines().eq(actual.lines())) {
        return None;
    }
    if env::var_os("TRYBUILD").is_some_and(|mode| mode == "overwrite") {
        fs::write(file, actual).unwrap();
        return None;
    }
    Some("the output is not that of its `.stderr` file: `TRYBUILD=overwrite` accepts it".to_owned())
}
