//! A scratch crate in which trybuild compiles the cases.
//!
//! trybuild can compare only whole outputs, which vary with the compiler, with `rust-src` and with
//! the library's source. So it records them here, beside copies of the cases, to be judged later.
//! The crate's `ecs` has features that do not follow those of the test run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::manual::Listing;

/// Set for the child process that runs trybuild, which takes its settings from the environment.
const CHILD: &str = "ECS_COMPILING_CASES";

const REWRITE_MANIFEST: &str = r#"
    package = { name = "rewrite", edition = "2024" }
    lib.proc-macro = true
"#;

/// `#[rewrite::to(item)]` replaces what it stands on, as some attribute macros do in part.
const REWRITE_SOURCE: &str = "
    use proc_macro::TokenStream;

    #[proc_macro_attribute]
    pub fn to(replacement: TokenStream, _: TokenStream) -> TokenStream {
        replacement
    }
";

pub struct Project {
    root: PathBuf,
    cases: Vec<PathBuf>,
}

impl Project {
    /// Compiles the cases under `source`, and the manual's `listings`, by running `test` again in a
    /// child process.
    pub fn compile(source: &Path, listings: &[Listing], test: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile_fail");
        write_crate(&root);
        let cases = ["check", "build"].map(|folder| copy_cases(source, &root, folder)).concat();
        renew(&root.join("manual"));
        for listing in listings {
            fs::write(root.join(listing.case()), &listing.program).unwrap();
        }
        let child = Command::new(env::current_exe().unwrap())
            .args(["--exact", test])
            .current_dir(&root)
            .envs([(CHILD, "1"), ("TRYBUILD", "overwrite"), ("CARGO_PKG_NAME", "mistakes")])
            .env("CARGO_MANIFEST_DIR", &root)
            .env("CARGO_TARGET_DIR", root.join("target"))
            .output()
            .unwrap();
        assert!(child.status.success(), "{}", String::from_utf8_lossy(&child.stderr));
        Self { root, cases }
    }

    /// Their paths, such as `check/conflicts.rs`.
    pub fn cases(&self) -> &[PathBuf] {
        &self.cases
    }

    pub fn output(&self, case: &Path) -> String {
        fs::read_to_string(self.root.join(case).with_extension("stderr")).unwrap()
    }

    /// What `cargo check` says if it refuses a case in `build/`.
    pub fn refusal_by_check(&self) -> Option<String> {
        renew(&self.root.join("examples"));
        for case in self.cases.iter().filter_map(|case| case.strip_prefix("build").ok()) {
            let [from, to] = ["build", "examples"].map(|folder| self.root.join(folder).join(case));
            fs::copy(from, to).unwrap();
        }
        let check = Command::new(env!("CARGO"))
            .args(["check", "--examples", "--offline", "--target-dir", "target"])
            .current_dir(&self.root)
            .output()
            .unwrap();
        (!check.status.success()).then(|| String::from_utf8_lossy(&check.stderr).into_owned())
    }
}

pub fn is_compiling() -> bool {
    env::var_os(CHILD).is_some()
}

pub fn compile_cases() {
    trybuild::TestCases::new().compile_fail("check/*.rs");

    // With a case that passes among them, trybuild builds the cases instead of checking them.
    let built = trybuild::TestCases::new();
    built.pass("src/main.rs");
    built.compile_fail("build/*.rs");
    built.compile_fail("manual/*.rs");
}

fn write_crate(root: &Path) {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest = format!(
        r#"
        [package]
        name = "mistakes"
        edition = "2024"

        [dependencies]
        ecs = {{ path = {:?}, features = ["parallel", "serde"] }}
        ecs-net = {{ path = {:?}, default-features = false }}
        rewrite = {{ path = "rewrite" }}
        serde = {{ version = "1", features = ["derive"] }}

        [workspace]
        "#,
        workspace.join("ecs"),
        workspace.join("ecs/addons/ecs-net"),
    );
    write(&root.join("Cargo.toml"), &manifest);
    write(&root.join("src/main.rs"), "fn main() {}");
    write(&root.join("rewrite/Cargo.toml"), REWRITE_MANIFEST);
    write(&root.join("rewrite/src/lib.rs"), REWRITE_SOURCE);
    fs::copy(workspace.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
}

fn copy_cases(source: &Path, root: &Path, folder: &str) -> Vec<PathBuf> {
    renew(&root.join(folder));
    let mut cases: Vec<_> = (fs::read_dir(source.join(folder)).unwrap())
        .map(|entry| Path::new(folder).join(entry.unwrap().file_name()))
        .filter(|case| case.extension().is_some_and(|extension| extension == "rs"))
        .collect();
    assert!(!cases.is_empty(), "`{folder}` has no cases");
    cases.sort();
    for case in &cases {
        fs::copy(source.join(case), root.join(case)).unwrap();
    }
    cases
}

/// Leaves a file alone if it has this text, so that cargo does not build it again.
fn write(file: &Path, text: &str) {
    if !fs::read_to_string(file).is_ok_and(|old| old == text) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

/// Makes `folder` an empty one.
fn renew(folder: &Path) {
    if folder.exists() {
        fs::remove_dir_all(folder).unwrap();
    }
    fs::create_dir(folder).unwrap();
}
