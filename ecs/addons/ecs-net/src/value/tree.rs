//! A [`Value`] in a form that can be written bare.

use ecs::Entity;
use ecs::value::{Kind, Value};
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
