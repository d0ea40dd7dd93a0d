//! A [`Value`] in a form that can be written bare.

use std::hash::BuildHasher;

use ecs::Entity;
use ecs::value::{Kind, Value};
use foldhash::quality::FixedState;
use serde::{Deserialize, Serialize};

/// Its variants are written by name, so those are short.
#[derive(Serialize, Deserialize)]
pub enum Tree {
    #[serde(rename = "n")]
    Null,
    #[serde(rename = "b")]
    Bool(bool),
    #[serde(rename = "i")]
    Int(i64),
    #[serde(rename = "w")]
    WideInt(i128),
    #[serde(rename = "f")]
    Float(f64),
    #[serde(rename = "t")]
    Text(String),
    #[serde(rename = "e")]
    Entity(Entity),
    #[serde(rename = "l")]
    List(Vec<Self>),
    #[serde(rename = "m")]
    Map(Vec<(String, Self)>),
    #[serde(rename = "v")]
    Variant(String, Box<Self>),
}

impl From<Value> for Tree {
    fn from(value: Value) -> Self {
        match value.kind {
            Kind::Null => Self::Null,
            Kind::Bool(flag) => Self::Bool(flag),
            Kind::Int(number) => number.try_into().map_or(Self::WideInt(number), Self::Int),
            Kind::Float(number) => Self::Float(number),
            Kind::Text(text) => Self::Text(text),
            Kind::Entity(entity) => Self::Entity(entity),
            Kind::List(items) => Self::List(items.into_iter().map(Self::from).collect()),
            Kind::Map(entries) => {
                Self::Map(entries.into_iter().map(|(key, value)| (key, value.into())).collect())
            }
            Kind::Variant(name, contents) => Self::Variant(name, Box::new((*contents).into())),
        }
    }
}

impl From<Tree> for Value {
    fn from(tree: Tree) -> Self {
        Self::from(match tree {
            Tree::Null => Kind::Null,
            Tree::Bool(flag) => Kind::Bool(flag),
            Tree::Int(number) => Kind::Int(number.into()),
            Tree::WideInt(number) => Kind::Int(number),
            Tree::Float(number) => Kind::Float(number),
            Tree::Text(text) => Kind::Text(text),
            Tree::Entity(entity) => Kind::Entity(entity),
            Tree::List(items) => return Self::list(items),
            Tree::Map(entries) => return Self::map(entries),
            Tree::Variant(name, contents) => Kind::Variant(name, Box::new((*contents).into())),
        })
    }
}

/// A hash that ignores the order in lists and maps, since a copy of a hash table has another.
pub fn unordered(value: &Value) -> u64 {
    let hash =
        |kind: u8, name: &str, number: u128| FixedState::default().hash_one((kind, name, number));
    let sum = |hashes: &mut dyn Iterator<Item = u64>| hashes.map(u128::from).sum();
    let named = |name: &str, value| hash(0, name, unordered(value).into());
    match &value.kind {
        Kind::Null => hash(1, "", 0),
        Kind::Bool(flag) => hash(2, "", (*flag).into()),
        Kind::Int(number) => hash(3, "", number.cast_unsigned()),
        Kind::Float(number) => hash(4, "", number.to_bits().into()),
        Kind::Text(text) => hash(5, text, 0),
        Kind::Entity(entity) => hash(6, "", entity.to_bits().into()),
        Kind::List(items) => hash(7, "", sum(&mut items.iter().map(unordered))),
        Kind::Map(entries) => hash(8, "", sum(&mut entries.iter().map(|(key, it)| named(key, it)))),
        Kind::Variant(name, contents) => named(name, contents),
    }
}
