//! A crate's public items, without the lines that follow from others.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;
use public_api::{Builder, PublicItem};
use rustdoc_types::{Crate, Id, Impl, ItemEnum, Struct, StructKind, Type};
use tempfile::NamedTempFile;

/// Each item's signature, grouped by the type or trait that it belongs to.
pub fn list(mut docs: Crate) -> Result<Vec<String>> {
    keep_prelude_as_names(&mut docs);
    forget_private_modules(&mut docs);
    forget_private_fields(&mut docs);
    let json = NamedTempFile::new()?;
    fs::write(&json, serde_json::to_vec(&docs)?)?;
    let api = Builder::from_rustdoc_json(json.path()).omit_blanket_impls(true).build()?;

    let promises = Promises { docs: &docs, exported: api.items().map(PublicItem::id).collect() };
    // An impl is reached through its trait and through its type.
    let mut seen = HashSet::new();
    Ok((api.items())
        .filter(|item| promises.cover(item))
        .map(PublicItem::to_string)
        .filter(|line| seen.insert(line.clone()))
        .collect())
}

/// Unlinks the prelude's re-exports, which would each be listed in full a second time.
fn keep_prelude_as_names(docs: &mut Crate) {
    let prelude = docs.index.values().find_map(|item| match &item.inner {
        ItemEnum::Module(module) if item.name.as_deref() == Some("prelude") => Some(&module.items),
        _ => None,
    });
    for id in prelude.cloned().unwrap_or_default() {
        if let Some(ItemEnum::Use(export)) = docs.index.get_mut(&id).map(|item| &mut item.inner) {
            export.id = None;
        }
    }
}

/// Where it knows no public path, `public-api` prints the defining module, which is free to move.
fn forget_private_modules(docs: &mut Crate) {
    for item in docs.paths.values_mut().filter(|item| item.path[0].starts_with("ecs")) {
        item.path.drain(..item.path.len() - 1);
    }
}

/// A tuple struct is printed with a `_` for each private field, though their number is free to change.
fn forget_private_fields(docs: &mut Crate) {
    for item in docs.index.values_mut() {
        if let ItemEnum::Struct(Struct { kind, .. }) = &mut item.inner
            && matches!(kind, StructKind::Tuple(fields) if fields.iter().all(Option::is_none))
        {
            *kind = StructKind::Plain { fields: Vec::new(), has_stripped_fields: true };
        }
    }
}

/// Tells the items that users may rely on from the rest.
struct Promises<'a> {
    docs: &'a Crate,
    /// The items that have a public path and are not hidden.
    exported: HashSet<Id>,
}

impl Promises<'_> {
    fn cover(&self, item: &PublicItem) -> bool {
        let kind = |id: Id| self.docs.index.get(&id).map(|item| &item.inner);
        match (item.parent_id().and_then(kind), kind(item.id())) {
            (_, Some(ItemEnum::Impl(block))) => self.cover_impl(block),
            // The trait already gives the signatures of its functions and constants.
            (Some(ItemEnum::Impl(block)), member) if block.trait_.is_some() => {
                self.cover_impl(block) && matches!(member, Some(ItemEnum::AssocType { .. }))
            }
            _ => true,
        }
    }

    fn cover_impl(&self, block: &Impl) -> bool {
        let Some(implemented) = &block.trait_ else { return true };
        if block.is_synthetic {
            // The other auto traits are unstable, or have bounds that spell out private fields.
            return ["Send", "Sync"].contains(&&*implemented.path);
        }
        let for_hidden = matches!(&block.for_, Type::ResolvedPath(path) if self.is_hidden(path.id));
        !(for_hidden || self.is_hidden(implemented.id) || self.is_wiring(implemented.id))
    }

    fn is_hidden(&self, id: Id) -> bool {
        self.foreign_crate(id).is_none() && !self.exported.contains(&id)
    }

    /// Which of its traits `ecs` implements for the specimen's types is free to change.
    fn is_wiring(&self, implemented: Id) -> bool {
        let is_specimen = self.docs.index[&self.docs.root].name.as_deref() == Some("ecs_specimen");
        is_specimen && self.foreign_crate(implemented) == Some("ecs")
    }

    fn foreign_crate(&self, id: Id) -> Option<&str> {
        let origin = self.docs.paths.get(&id)?.crate_id;
        Some(&self.docs.external_crates.get(&origin)?.name)
    }
}
