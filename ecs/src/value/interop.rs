//! A [`Value`] in other self-describing formats.

use std::fmt;
use std::string::{String, ToString};
use std::vec::Vec;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde::ser::{Serialize, Serializer};

use super::{Kind, Value};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.kind {
            Kind::Null => serializer.serialize_unit(),
            Kind::Bool(value) => serializer.serialize_bool(*value),
            Kind::Int(value) => match (i64::try_from(*value), u64::try_from(*value)) {
                (_, Ok(value)) => serializer.serialize_u64(value),
                (Ok(value), _) => serializer.serialize_i64(value),
                _ => serializer.serialize_i128(*value),
            },
            Kind::Float(value) => serializer.serialize_f64(*value),
            Kind::Text(text) => serializer.serialize_str(text),
            Kind::Entity(entity) => entity.serialize(serializer),
            Kind::List(items) => serializer.collect_seq(items),
            Kind::Map(entries) => serializer.collect_map(entries.iter().map(|(k, v)| (k, v))),
            Kind::Variant(name, contents) => serializer.collect_map([(name, contents)]),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

/// With its feature `arbitrary_precision`, serde_json gives a number as a map with this key.
const JSON_NUMBER: &str = "$serde_json::private::Number";

struct AnyValue;

macro_rules! visit_scalars {
    ($($method:ident($type:ty)),+) => {$(
        fn $method<E>(self, value: $type) -> Result<Value, E> {
            Ok(value.into())
        }
    )+};
}

impl<'de> de::Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_i128(i128));
    visit_scalars!(visit_u128(u128));
    visit_scalars!(visit_f64(f64), visit_str(&str), visit_string(String));

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Value, E> {
        Ok(Value::list(bytes.iter().copied()))
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::default())
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::default())
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        Value::deserialize(inner)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        Value::deserialize(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| access.next_element().transpose());
        Ok(Kind::List(items.collect::<Result<_, _>>()?).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let pairs = std::iter::from_fn(|| access.next_entry().transpose());
        let map = Value::from_pairs(pairs.collect::<Result<_, _>>()?);
        Ok(match &map.kind {
            Kind::Map(entries)
                if let [(key, digits)] = &entries[..]
                    && key == JSON_NUMBER =>
            {
                digits.as_str().map_or(map.clone(), |digits| Kind::of_digits(digits).into())
            }
            _ => map,
        })
    }
}

impl Value {
    /// A map if every key can be written as text, else a list of pairs.
    pub(crate) fn from_pairs(pairs: Vec<(Self, Self)>) -> Self {
        let keys = pairs.iter().map(|(key, _)| match &key.kind {
            Kind::Text(text) => Some(text.clone()),
            Kind::Int(number) => Some(number.to_string()),
            Kind::Bool(flag) => Some(flag.to_string()),
            _ => None,
        });
        match keys.collect::<Option<Vec<_>>>() {
            Some(keys) => Self::map(keys.into_iter().zip(pairs.into_iter().map(|pair| pair.1))),
            None => Self::list(pairs.into_iter().map(|(key, value)| Self::list([key, value]))),
        }
    }
}

impl Kind {
    /// A number as it is written. One that neither `i128` nor `f64` can hold stays text.
    pub(crate) fn of_digits(digits: &str) -> Self {
        match (digits.parse::<i128>(), digits.parse::<f64>()) {
            (Ok(number), _) if digits != "-0" => Self::Int(number),
            (_, Ok(number)) if number.is_finite() && digits.parse::<u128>().is_err() => {
                Self::Float(number)
            }
            _ => Self::Text(digits.into()),
        }
    }
}
