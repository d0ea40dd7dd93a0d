//! Checks definitions against a world, and joins each to the one that it extends.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::vec::Vec;

use super::definition::{Definition, Mention};
use super::expand::Layer;
use super::loader::Loader;
use super::node::Node;
use super::part::Part;
use super::{Template, instance};
use crate::data::{ComponentData, DataWorld};
use crate::value::{Excerpt, ValueError};

/// How long a chain of `extends` and children may be.
const MAX_CHAIN: usize = 64;
/// How many entities one template may spawn. A few lines could otherwise ask for billions.
const MAX_ENTITIES: usize = 100_000;
/// How many children and assets all templates may have between them, inherited ones included.
const MAX_INHERITED: usize = 10_000_000;
/// Where the search for mistakes stops. Each can cost a comparison with every template's name.
const MAX_MISTAKES: usize = 100;

enum State<W: DataWorld> {
    InProgress,
    /// `None` if it has a mistake, which has been reported.
    Done(Option<Arc<Node<W>>>),
}

struct Resolver<'a, W: DataWorld> {
    loader: &'a Loader<W>,
    definitions: BTreeMap<&'a str, &'a (Mention, Definition)>,
    states: BTreeMap<&'a str, State<W>>,
    /// The named templates that are in progress, outermost first.
    chain: Vec<&'a str>,
    depth: usize,
    inherited: usize,
    mistakes: &'a mut Vec<ValueError>,
}

/// The templates that have no mistake, by name.
pub(super) fn resolve<W: DataWorld>(
    loader: &Loader<W>,
    written: &[(Mention, Definition)],
    mistakes: &mut Vec<ValueError>,
) -> BTreeMap<Arc<str>, Template<W>> {
    let mut definitions = BTreeMap::new();
    for template @ (mention, _) in written {
        let (first, _) = *definitions.entry(mention.name.as_str()).or_insert(template);
        if !std::ptr::eq(first, mention)
            && let Some(origin) = &first.place.origin
        {
            let (name, file, line) = (Excerpt(&first.name), origin.file.display(), origin.line);
            let message = format_args!("template `{name}` is already defined at {file}:{line}");
            mistakes.push(ValueError::new(message).at(&mention.place));
        }
    }
    let (states, chain) = Default::default();
    let mut resolver =
        Resolver { loader, definitions, states, chain, depth: 0, inherited: 0, mistakes };
    let templates = written.iter().filter_map(|(mention, _)| {
        let name: Arc<str> = mention.name.as_str().into();
        Some((name.clone(), Template { name, root: resolver.named(mention)? }))
    });
    templates.collect()
}

impl<'a, W: DataWorld> Resolver<'a, W> {
    fn report<T>(&mut self, result: Result<T, ValueError>) -> Option<T> {
        result.map_err(|mistake| self.mistakes.push(mistake)).ok()
    }

    fn named(&mut self, mention: &'a Mention) -> Option<Arc<Node<W>>> {
        if self.mistakes.len() >= MAX_MISTAKES {
            return None;
        }
        let name = mention.name.as_str();
        let mistake = match (self.states.get(name), self.definitions.get(name)) {
            (Some(State::Done(node)), _) => return node.clone(),
            (Some(State::InProgress), _) => {
                let cycle = self.chain.iter().copied().skip_while(|&link| link != name);
                let cycle = cycle.chain([name]).collect::<Vec<_>>().join(" -> ");
                ValueError::new(format_args!(
                    "templates extend or contain each other in a cycle: {cycle}"
                ))
            }
            (None, None) => ValueError::unknown("template", name, self.definitions.keys().copied()),
            (None, Some((own_name, definition))) => {
                self.states.insert(name, State::InProgress);
                self.chain.push(name);
                let node = self.node(definition, own_name);
                self.chain.pop();
                self.states.insert(name, State::Done(node.clone()));
                return node;
            }
        };
        self.report(Err(mistake.at(&mention.place).inside("extends")))
    }

    /// Resolves `definition`, which is the template `owner` or a descendant of it.
    fn node(&mut self, definition: &'a Definition, owner: &'a Mention) -> Option<Arc<Node<W>>> {
        let too = |what: std::fmt::Arguments<'_>| {
            let name = Excerpt(&owner.name);
            Err(ValueError::new(format_args!("template `{name}` {what}")).at(&owner.place))
        };
        let too_deep =
            || too(format_args!("is in a chain of more than {MAX_CHAIN} bases and children"));
        if self.depth == MAX_CHAIN {
            return self.report(too_deep());
        }
        self.depth += 1;
        let base = definition.extends.as_ref().map(|base| self.named(base));
        let children: Vec<_> =
            definition.children.iter().map(|child| self.node(child, owner)).collect();
        self.depth -= 1;

        let sources = children.iter().chain(&base).flatten();
        self.inherited += sources.map(|source| source.breadth()).sum::<usize>();
        if self.inherited > MAX_INHERITED {
            return self.report(too(format_args!(
                "brings the set to more than {MAX_INHERITED} inherited children and assets"
            )));
        }

        // Without its base, a template would be blamed for fields that it does not have to give.
        let mut node = match base {
            Some(base) => Node::clone(&*base?),
            None => Node::default(),
        };
        let mistakes_before = self.mistakes.len();
        self.remove_components(&mut node, &definition.without);
        self.add_components(&mut node, definition);
        self.add_assets(&mut node, &definition.assets);
        if !children.is_empty() {
            let linked = instance::child_of::<W>().map(drop);
            self.report(linked.map_err(|error| error.at(&owner.place)));
        }
        node.chain += 1;
        for child in children {
            node.adopt(child?);
        }
        match node {
            _ if self.mistakes.len() > mistakes_before => None,
            _ if node.chain > MAX_CHAIN => self.report(too_deep()),
            _ if node.descendants >= MAX_ENTITIES => {
                self.report(too(format_args!("would spawn more than {MAX_ENTITIES} entities")))
            }
            node => Some(Arc::new(node)),
        }
    }

    fn remove_components(&mut self, node: &mut Node<W>, names: &[Mention]) {
        for Mention { name, place } in names {
            let removed = node.remove(name);
            self.report(removed.map_err(|error| error.at(place).inside("without")));
        }
    }

    fn add_components(&mut self, node: &mut Node<W>, definition: &Definition) {
        let mut given = Vec::new();
        for (name, value) in &definition.components {
            let part = ComponentData::<W>::named(name).and_then(|component| {
                if given.contains(&component) {
                    return Err(ValueError::new(format_args!("`{name}` is given twice")));
                }
                given.push(component);
                let layer =
                    Layer::new(component.name(), value.clone(), self.loader.claim.as_deref())?;
                Part::new(component, layer, node.part(component))
            });
            if let Some(part) = self.report(part.map_err(|error| error.at(value))) {
                node.insert(part);
            }
        }
    }

    fn add_assets(&mut self, node: &mut Node<W>, assets: &[Mention]) {
        for Mention { name, place } in assets {
            if let Some(Err(why)) = self.loader.check_asset.as_ref().map(|check| check(name)) {
                let error = ValueError::new(format_args!("`{}`: {why}", Excerpt(name)));
                self.mistakes.push(error.at(place).inside("assets"));
            }
            node.assets.insert(name.as_str().into());
        }
    }
}
