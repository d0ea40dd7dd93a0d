//! Holds the library's source to the two tables of `docs/architecture.md` that describe it.
#![cfg(not(miri))]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const PAGE: &str = include_str!("../../docs/architecture.md");

/// The modules in one column of the first table under a heading. `a/{b,c}` is `a/b` and `a/c`.
fn listed(heading: &str, column: usize) -> Vec<String> {
    let section = PAGE.lines().skip_while(|&line| line != heading);
    let is_row = |line: &&str| line.starts_with('|');
    let rows = section.skip_while(|line| !is_row(line)).take_while(is_row);
    let cells = rows.map(|row| row.split('|').nth(column + 1).unwrap());
    let quoted = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    quoted
        .flat_map(|text| {
            let (folder, names) = text.trim_end_matches('}').split_once('{').unwrap_or(("", text));
            names.split(',').map(move |name| format!("{folder}{name}"))
        })
        .collect()
}

/// Each module's path, such as `query/iter`, and its code without comments.
fn modules() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ecs/src");
    let (mut modules, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let name = name.to_str().unwrap().replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().map(|line| line.split("//").next().unwrap());
        modules.push((name.trim_end_matches("/mod").into(), Vec::from_iter(code).join("\n")));
    }
    modules
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_')
}

#[test]
fn a_module_imports_only_those_listed_before_it() {
    let order = listed("## Crates and modules", 1);
    let rank = |name: &str| order.iter().position(|listed| listed == name);
    for (module, code) in modules().iter().filter(|(module, _)| module != "lib") {
        let own = rank(module.split('/').next().unwrap());
        assert!(own.is_some(), "`{module}` is in no layer");
        for import in code.split("crate::").skip(1).filter_map(|path| words(path).next()) {
            assert!(rank(import) <= own, "`{module}` imports `{import}`, which is listed later");
        }
    }
}

#[test]
fn the_invariants_name_exactly_the_files_with_unsafe_code() {
    let documented = BTreeSet::from_iter(listed("## Invariants of the unsafe code", 0));
    let found: BTreeSet<_> = modules()
        .into_iter()
        .filter(|(_, code)| words(code).any(|word| word == "unsafe"))
        .map(|(module, _)| module)
        .collect();
    assert_eq!(Vec::from_iter(found.symmetric_difference(&documented)), [""; 0]);
    assert!(!found.is_empty());
}
