//! Links are data if their type is, and go by its name.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Data;
use super::nested::NestedTypes;
use crate::component::{AnyLinks, Link, Links};

/// A list with the target, the order and the data of each.
impl<T: Serialize> Serialize for Links<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.len()))?;
        self.entries()
            .try_for_each(|link| list.serialize_element(&(link.target, link.order, &link.data)))?;
        list.end()
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Links<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(LinksVisitor(PhantomData))
    }
}

struct LinksVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for LinksVisitor<T> {
    type Value = Links<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of links")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Links<T>, A::Error> {
        let mut links = Links::new();
        while let Some((target, order, data)) = list.next_element()? {
            if links.order(target).is_some() {
                return Err(Error::custom(format_args!("entity {target} is linked twice")));
            }
            links.push(Link { target, order, data });
        }
        Ok(links)
    }
}

impl<T: Data> Data for Links<T> {
    const NAME: &'static str = T::NAME;
    const ALIASES: &'static [&'static str] = T::ALIASES;

    fn nested(found: &mut NestedTypes) {
        found.add::<T>();
    }
}
