//! Mistakes are compile errors with a clear message.
//!
//! A case in `check/` must fail under `cargo check`, and one in `build/` under `cargo build`. It
//! marks each mistake with `// expect: text` on the line above. On any compiler, some error must
//! have that text and show that line. On Rust 1.95.0 there must be no other message, and the output
//! must be that of the case's `.stderr` file. `TRYBUILD=overwrite` updates those files.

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
    let project = Project::compile(&cases, "mistakes_are_reported");
    let is_pinned = compiler().starts_with(PINNED_COMPILER);

    let mut faults = Vec::new();
    for case in project.cases() {
        let path = cases.join(case);
        let messages = Message::all_in(&project.output(case));
        let expectations = Expectation::all_in(&fs::read_to_string(&path).unwrap());
        let mut found = unmet(&expectations, &messages);
        if is_pinned {
            let expected: usize = expectations.iter().map(|expectation| expectation.times).sum();
            if messages.len() != expected {
                found.push(format!("{} messages, where {expected} are expected", messages.len()));
            }
            found.extend(difference(&path.with_extension("stderr"), &messages::join(&messages)));
        }
        if !found.is_empty() {
            let (case, found) = (case.display(), found.join("\n"));
            faults.push(format!("==== {case}\n{found}\n\n{}", messages::join(&messages)));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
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
