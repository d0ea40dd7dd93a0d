//! Serde's traits for the types that are `Data`. Its derives allow lints that the program forbids.

use super::declarations::{Health, HealthV1, Score};
use crate::serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! as_number {
    ($($name:ident),*) => {$(
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.0.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                u32::deserialize(deserializer).map(Self)
            }
        }
    )*};
}

as_number!(Health, HealthV1, Score);
