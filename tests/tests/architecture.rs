//! Holds the library's source to its layers, and its `unsafe` code to `docs/architecture.md`.
#![cfg(not(miri))]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module imports only from its own layer and earlier ones. The longest name that fits counts.
const LAYERS: [&[&str]; 4] = [
    &["util", "entity", "error", "component", "access"],
    &["storage"],
    &["schema", "rollback/value", "query", "world", "system", "schedule", "state"],
    &[
        "rollback",
        "inspect",
        "macros",
        "private",
        "event",
        "condition",
        "library",
        "param",
        "time",
        "observer",
        "relation",
        "parallel",
        "codec",
        "text",
        "value",
        "data",
        "template",
        "save",
    ],
];

/// These are behind features, so only each other may import them.
const OPTIONAL: [&str; 7] = ["parallel", "codec", "text", "value", "data", "template", "save"];

const PAGE: &str = include_str!("../../docs/architecture.md");

/// Each module's path, such as `query/iter`, and its code without comments.
fn modules() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ecs/src");
    let (mut modules, mut pending) = (BTreeMap::new(), vec![root.clone()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let name = name.to_str().unwrap().replace('\\', "/");
        let text = fs::read_to_string(&path).unwrap();
        let code = text.lines().map(|line| line.split("//").next().unwrap());
        modules.insert(name.trim_end_matches("/mod").into(), Vec::from_iter(code).join("\n"));
    }
    modules
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Adds the paths of the `use` tree that `text` starts with, as `a/b`. Returns the text after it.
fn read_tree<'t>(text: &'t str, prefix: &str, paths: &mut Vec<String>) -> &'t str {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        loop {
            rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            if let Some(after) = rest.strip_prefix('}') {
                return after;
            }
            rest = read_tree(rest, prefix, paths);
            rest = &rest[rest.find([',', '}']).unwrap()..];
        }
    }
    let (name, rest) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
    match rest.strip_prefix("::") {
        Some(rest) => read_tree(rest, &format!("{prefix}{name}/"), paths),
        None => {
            paths.push(format!("{prefix}{name}"));
            rest
        }
    }
}

/// The paths that follow `marker` anywhere in the code.
fn paths_after(marker: &str, code: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for (start, _) in code.match_indices(marker).filter(|(at, _)| !code[..*at].ends_with(is_word)) {
        read_tree(&code[start + marker.len()..], "", &mut paths);
    }
    paths
}

/// What `module` names outside itself, as paths from the root.
fn imports(module: &str, code: &str) -> Vec<String> {
    let relative = paths_after("super::", code).into_iter().map(|path| {
        let mut names = Vec::from_iter(module.split('/'));
        for name in ["super"].into_iter().chain(path.split('/')) {
            if name == "super" { _ = names.pop() } else { names.push(name) }
        }
        names.join("/")
    });
    paths_after("crate::", code).into_iter().chain(relative).collect()
}

/// The layer of a path, and the entry that puts it there.
fn place(path: &str) -> Option<(usize, &'static str)> {
    let entries =
        (0..).zip(LAYERS).flat_map(|(layer, names)| names.iter().map(move |&n| (layer, n)));
    entries.filter(|(_, name)| Path::new(path).starts_with(name)).max_by_key(|(_, name)| name.len())
}

/// What is wrong with the imports of a module, in a crate whose `lib.rs` is `root`.
fn faults(module: &str, code: &str, root: &str) -> Vec<String> {
    let Some((own_layer, own)) = place(module) else {
        return vec![format!("`{module}` is in no layer")];
    };
    let exports = paths_after("pub use ", root);
    let judge = |import: String| {
        let first = import.split('/').next().unwrap();
        let mut exported = exports.iter().filter(|path| path.rsplit('/').next() == Some(first));
        let found = place(&import.replace("__private", "private"))
            .or_else(|| exported.find_map(|path| place(path)));
        let fault = match found {
            None => "is unknown",
            Some((layer, _)) if layer > own_layer => "is of a later layer",
            Some((_, name)) if OPTIONAL.contains(&name) && !OPTIONAL.contains(&own) => {
                "is optional"
            }
            Some(_) => return None,
        };
        Some(format!("`{module}` imports `{import}`, which {fault}"))
    };
    imports(module, code).into_iter().filter_map(judge).collect()
}

#[test]
fn a_module_imports_only_from_its_own_layer_and_earlier_ones() {
    let mut modules = modules();
    let root = modules.remove("lib").unwrap();
    // These two only hand their input to `ecs-derive`, or name its macros.
    modules.retain(|module, _| module != "macros" && module != "private");
    let found = modules.iter().flat_map(|(module, code)| {
        // Inline modules come last in their files, and `super` means the file there.
        let inline = ["\nmod tests {", "\npub mod __private {"].map(|start| code.find(start));
        let (outer, inner) =
            code.split_at(inline.into_iter().flatten().min().unwrap_or(code.len()));
        [faults(module, outer, &root), faults(&format!("{module}/inline"), inner, &root)].concat()
    });
    assert_eq!(Vec::from_iter(found), [""; 0]);
}

#[test]
fn every_spelling_of_a_forbidden_import_is_found() {
    let root = "pub use entity::Entity; pub use world::{Bundle, World};";
    for (module, code, fault) in [
        ("storage/core", "use crate::world::Store;", "later layer"),
        ("storage/core", "use crate::{Entity, World};", "later layer"),
        ("storage/core", "use crate::{entity::{BLOCK, Entity}, query::Env};", "later layer"),
        ("storage/core", "use super::super::query::Env;", "later layer"),
        ("query/param", "fn f(_: crate::rollback::Snapshot) {}", "later layer"),
        ("storage/core", "use crate::Nobody;", "unknown"),
        ("storage/core", "use crate::*;", "unknown"),
        ("inspect", "use crate::value::Value;", "optional"),
        ("novel", "", "in no layer"),
    ] {
        let found = faults(module, code, root);
        assert!(found.len() == 1 && found[0].ends_with(fault), "{code}: {found:?}");
    }
}

/// The modules in the first column of the table of invariants. `a/{b,c}` is `a/b` and `a/c`.
fn documented_as_unsafe() -> BTreeSet<String> {
    let section = PAGE.lines().skip_while(|&line| line != "## Invariants of the unsafe code");
    let is_row = |line: &&str| line.starts_with('|');
    let rows = section.skip_while(|line| !is_row(line)).take_while(is_row);
    let cells = rows.map(|row| row.split('|').nth(1).unwrap());
    let mut paths = Vec::new();
    for quoted in cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)) {
        read_tree(&quoted.replace('/', "::"), "", &mut paths);
    }
    paths.into_iter().collect()
}

#[test]
fn the_invariants_name_exactly_the_files_with_unsafe_code() {
    let has_unsafe = |code: &str| code.split(|c| !is_word(c)).any(|word| word == "unsafe");
    let found = modules().into_iter().filter(|(_, code)| has_unsafe(code));
    assert_eq!(BTreeSet::from_iter(found.map(|(module, _)| module)), documented_as_unsafe());
}
