//! The ways in which one written value can be understood: as a scalar, a list or a map.

use std::borrow::ToOwned;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::string::String;
use std::vec::Vec;
use std::{format, vec};

use crate::Entity;
use crate::value::{Excerpt, Kind, Syntax, TEXT_KEY, Value, XML_SPACE};

/// A value, or a part of one that stands for a value.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub value: &'a Value,
    pub(super) part: Part<'a>,
    /// The name of the XML element, if this is an item of a list. It can name a variant.
    pub label: Option<&'a str>,
    /// From a lower layer, which was checked when it was the top one.
    pub inherited: bool,
    /// The `Some`s around it that have not been entered.
    pub(super) somes: u8,
}

#[derive(Clone, Copy)]
pub(super) enum Part<'a> {
    Whole,
    /// A map but for the key that named a variant.
    Without(&'a str),
    /// The children of an XML element that have this name, as a list.
    Repeated(&'a str),
    /// A key, or one item of a list that was written as text.
    Text(&'a str),
    /// The contents of a variant that was given by its name alone.
    Nothing,
    /// The whole, as the only item of a list.
    Item,
}

/// Tells views apart for as long as their tree is neither moved nor changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ViewId(usize, usize);

#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(&'a str),
    Entity(Entity),
    List,
    Map,
    Variant(&'a str, View<'a>),
}

impl<'a> View<'a> {
    pub fn new(value: &'a Value, inherited: bool) -> Self {
        Self { value, part: Part::Whole, label: None, inherited, somes: value.somes }
    }

    fn child(self, value: &'a Value) -> Self {
        Self::new(value, self.inherited)
    }

    fn part(self, part: Part<'a>) -> Self {
        Self { part, label: None, somes: 0, ..self }
    }

    /// Text that is blamed on this value if it is wrong.
    pub fn text(self, text: &'a str) -> Self {
        self.part(Part::Text(text))
    }

    pub fn without(self, key: &'a str) -> Self {
        self.part(Part::Without(key))
    }

    pub fn nothing(self) -> Self {
        self.part(Part::Nothing)
    }

    /// The contents of the outermost `Some`, whether or not that was written.
    pub(super) fn inside_some(self) -> Self {
        Self { somes: self.somes.saturating_sub(1), ..self }
    }

    /// This XML element as the only item of a list, if it could have been repeated.
    pub(super) fn sole_item(self) -> Option<Self> {
        let can_repeat = self.value.syntax() == Syntax::Element && matches!(self.part, Part::Whole);
        (can_repeat && !self.is_empty()).then(|| self.part(Part::Item))
    }

    pub fn is_repeated(self) -> bool {
        matches!(self.part, Part::Repeated(_))
    }

    pub fn id(self) -> ViewId {
        let part = match self.part {
            Part::Whole => 0,
            Part::Nothing => 1,
            Part::Item => 2,
            Part::Without(text) | Part::Repeated(text) | Part::Text(text) => text.as_ptr().addr(),
        };
        ViewId(std::ptr::from_ref(self.value).addr(), part)
    }

    /// The value to point at in a message: for a repeated element, its second occurrence.
    pub fn culprit(self) -> &'a Value {
        match self.part {
            Part::Repeated(_) => self.items().map_or(self.value, |items| items[1].value),
            _ => self.value,
        }
    }

    pub fn shape(self) -> Shape<'a> {
        match (self.part, &self.value.kind) {
            (Part::Text(text), _) => Shape::Text(text),
            (Part::Nothing, _) | (_, Kind::Null) => Shape::Null,
            (Part::Repeated(_), _) | (_, Kind::List(_)) => Shape::List,
            (_, Kind::Bool(flag)) => Shape::Bool(*flag),
            (_, Kind::Int(number)) => Shape::Int(*number),
            (_, Kind::Float(number)) => Shape::Float(*number),
            (_, Kind::Text(text)) => Shape::Text(text),
            (_, Kind::Entity(entity)) => Shape::Entity(*entity),
            (_, Kind::Map(_)) => Shape::Map,
            (_, Kind::Variant(name, contents)) => Shape::Variant(name, self.child(contents)),
        }
    }

    /// Whether this is XML, where a number looks like any other text.
    pub fn is_markup(self) -> bool {
        matches!(self.value.syntax(), Syntax::Attribute | Syntax::Element)
    }

    /// Whether this is `<a/>`, `a=""`, `()`, `{}` or `[]`, which formats and scripts mix up.
    pub fn is_empty(self) -> bool {
        match (self.part, &self.value.kind) {
            (Part::Nothing, _) => true,
            (Part::Without(_), Kind::Map(entries)) => entries.len() == 1,
            (Part::Whole, Kind::Map(entries)) => entries.is_empty(),
            (Part::Whole, Kind::List(items)) => items.is_empty(),
            (Part::Whole, Kind::Text(text)) => text.is_empty() && self.is_markup(),
            _ => false,
        }
    }

    /// Whether this is empty and gives no value at all, unlike `[]` or `a=""`.
    pub fn is_blank(self) -> bool {
        let is_list = matches!(self.shape(), Shape::List) && self.value.syntax() == Syntax::Typed;
        self.is_empty() && !is_list && self.value.syntax() != Syntax::Attribute
    }

    /// The `x` of RON's `(x)`.
    pub fn unparenthesised(self) -> Self {
        match (self.part, &self.value.kind, self.value.syntax()) {
            (Part::Whole, Kind::List(items), Syntax::Parentheses) if items.len() == 1 => {
                self.child(&items[0])
            }
            _ => self,
        }
    }

    /// The collection in RON's `Tags([..])` or `Prices({..})`, for a type that serde sees through.
    pub fn collection(self) -> Self {
        let inner = self.unparenthesised();
        let is_collection = matches!(inner.shape(), Shape::List | Shape::Map);
        if is_collection && inner.value.syntax() == Syntax::Typed { inner } else { self }
    }

    /// The `5` of `<health value="5"/>` or `Health(5)`, where no fields are expected.
    pub fn unwrapped(self) -> Self {
        match (self.shape(), self.entries().as_deref()) {
            (Shape::Map, Some(&[("value" | TEXT_KEY, inner)])) => inner,
            _ => self.unparenthesised(),
        }
    }

    /// The entries, if this can be a map. A repeated XML element is one entry, a list.
    pub fn entries(self) -> Option<Vec<(&'a str, Self)>> {
        let (Shape::Map, Kind::Map(written)) = (self.shape(), &self.value.kind) else {
            return self.is_empty().then(Vec::new);
        };
        let mut entries = Vec::with_capacity(written.len());
        let mut positions = BTreeMap::new();
        for (key, value) in written.iter().filter(|(key, _)| self.keeps(key)) {
            if value.syntax() == Syntax::Element {
                match positions.entry(key) {
                    Entry::Vacant(position) => _ = position.insert(entries.len()),
                    Entry::Occupied(position) => {
                        let (first, _) = entries[*position.get()];
                        entries[*position.get()] = (first, self.part(Part::Repeated(first)));
                        continue;
                    }
                }
            }
            entries.push((key.as_str(), self.child(value)));
        }
        Some(entries)
    }

    fn keeps(self, key: &str) -> bool {
        match self.part {
            Part::Without(tag) => key != tag,
            Part::Repeated(name) => key == name,
            Part::Whole | Part::Text(_) | Part::Nothing | Part::Item => true,
        }
    }

    /// The items, if this can be a list.
    pub fn items(self) -> Option<Vec<Self>> {
        if self.is_empty() {
            return Some(Vec::new());
        }
        match (self.part, &self.value.kind) {
            (Part::Text(_), _) => None,
            (_, Kind::List(items)) => Some(items.iter().map(|item| self.child(item)).collect()),
            (_, Kind::Text(text)) if self.is_markup() => {
                Some(split(text).into_iter().map(|item| self.text(item)).collect())
            }
            (part, Kind::Map(entries)) if self.is_markup() => {
                let kept = || entries.iter().filter(|(key, _)| self.keeps(key));
                if kept().all(|(_, value)| value.syntax() == Syntax::Element) {
                    let labelled = !matches!(part, Part::Repeated(_));
                    let item = |(key, value): &'a (String, Value)| Self {
                        label: labelled.then_some(key),
                        ..self.child(value)
                    };
                    return Some(kept().map(item).collect());
                }
                let inner = self.unwrapped();
                if inner.id() == self.id() { None } else { inner.items() }
            }
            _ => None,
        }
    }

    /// The items of a list of any length. An XML element with attributes wraps no items: it is
    /// the only occurrence of an element that could be repeated.
    pub fn list(self) -> Option<Vec<Self>> {
        self.items().or_else(|| Some(vec![self.sole_item()?]))
    }

    /// What a message calls this value.
    pub fn describe(self) -> String {
        match (self.part, self.shape()) {
            (Part::Repeated(name), _) => format!("more than one `{}`", Excerpt(name)),
            (_, Shape::Null | Shape::Text("")) => "nothing".to_owned(),
            (_, Shape::Bool(flag)) => format!("`{flag}`"),
            (_, Shape::Int(number)) => format!("`{number}`"),
            (_, Shape::Float(number)) => format!("`{number:?}`"),
            (_, Shape::Text(text)) => format!("`{}`", Excerpt(text)),
            (_, Shape::Entity(_)) => "an entity".to_owned(),
            (_, Shape::List) => "a list".to_owned(),
            (_, Shape::Map) => match self.entries().as_deref() {
                Some([(key, _), ..]) => format!("the field `{}`", Excerpt(key)),
                _ => "nothing".to_owned(),
            },
            (_, Shape::Variant(name, _)) => format!("`{}(..)`", Excerpt(name)),
        }
    }
}

/// Commas separate items. So does white space, but only between numbers: names can have spaces.
fn split(text: &str) -> Vec<&str> {
    if text.split_whitespace().all(|word| word.parse::<f64>().is_ok()) {
        text.split_whitespace().collect()
    } else {
        text.split_terminator(',').map(|item| item.trim_matches(XML_SPACE)).collect()
    }
}
