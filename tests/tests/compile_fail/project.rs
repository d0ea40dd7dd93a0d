//! A scratch crate in which trybuild compiles the cases.
//!
//! trybuild can compare only whole outputs, which vary with the compiler, with `rust-src` and with
//! the library's source. So it records them here, beside copies of the cases, to be judged later.
//! The crate's one dependency is `ecs`, with features that do not follow those of the test run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Set for the child process that runs trybuild, which takes its settings from the environment.
const CHILD: &str = "ECS_COMPILING_CASES";

pub struct Project {
    root: PathBuf,
    cases: Vec<PathBuf>,
}

impl Project {
    /// Compiles the cases under `source` by running `test` again, in a child process.
    pub fn compile(source: &Path, test: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile_fail");
        write_crate(&root);
        fs::copy(source.join("renamed.rs"), root.join("renamed.rs")).unwrap();
        let cases = ["check", "build"].map(|folder| copy_cases(source, &root, folder)).concat();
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
}

pub fn is_compiling() -> bool {
    env::var_os(CHILD).is_some()
}

pub fn compile_cases() {
    trybuild::TestCases::new().compile_fail("check/*.rs");

    // With a case that passes among them, trybuild builds the cases instead of checking them.
    let built = trybuild::TestCases::new();
    built.pass("renamed.rs");
    built.compile_fail("build/*.rs");
}

fn write_crate(root: &Path) {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest = format!(
        r#"
        [package]
        name = "mistakes"
        edition = "2024"

        [dependencies]
        ecs = {{ path = {:?}, features = ["parallel"] }}

        [workspace]
        "#,
        workspace.join("ecs"),
    );
    fs::create_dir_all(root.join("src")).unwrap();
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    fs::write(root.join("src/main.rs"), "fn main() {}").unwrap();
    fs::copy(workspace.join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
}

fn copy_cases(source: &Path, root: &Path, folder: &str) -> Vec<PathBuf> {
    if root.join(folder).exists() {
        fs::remove_dir_all(root.join(folder)).unwrap();
    }
    fs::create_dir(root.join(folder)).unwrap();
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
