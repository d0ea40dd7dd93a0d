//! What the macros accept, which their signatures do not show.

use std::collections::BTreeSet;

use rustdoc_types::{Crate, ItemEnum};

/// The attributes that each derive registers, and the first column of each macro's documented tables.
pub fn list(docs: &Crate) -> Vec<String> {
    let mut lines = BTreeSet::new();
    for item in docs.index.values().filter(|item| item.crate_id == 0) {
        let attributes = match &item.inner {
            ItemEnum::ProcMacro(derive) => &derive.helpers[..],
            ItemEnum::Macro(_) => &[],
            _ => continue,
        };
        let name = item.name.as_deref().unwrap_or_default();
        lines.extend(attributes.iter().map(|attribute| format!("macro {name}: #[{attribute}]")));
        let forms = documented_forms(item.docs.as_deref().unwrap_or_default());
        lines.extend(forms.map(|form| format!("macro {name}: {form}")));
    }
    lines.into_iter().collect()
}

/// The code in the first cell of each table row, but for headers such as `#[component(..)]`.
fn documented_forms(docs: &str) -> impl Iterator<Item = &str> {
    (docs.lines())
        .filter_map(|line| line.trim_start().strip_prefix("| ")?.split(" | ").next())
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .filter(|form| !form.ends_with("(..)]"))
}
