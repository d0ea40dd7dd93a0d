//! hecs's column serialisation of the same components.

use hecs::serialize::column::{self, DeserializeContext, SerializeContext};
use hecs::{Archetype, ColumnBatchBuilder, ColumnBatchType, World};
use serde::de::SeqAccess;
use serde::ser::SerializeTuple;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Acceleration, Matrix, Position, Velocity};

pub struct Saved<'w>(pub &'w World);

impl Serialize for Saved<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        column::serialize(self.0, &mut Columns::default(), serializer)
    }
}

pub fn load(bytes: &[u8]) -> World {
    column::deserialize(&mut Columns::default(), &mut postcard::Deserializer::from_bytes(bytes))
        .unwrap()
}

/// The components of the archetype that is being read.
#[derive(Default)]
struct Columns(Vec<Id>);

macro_rules! columns {
    ($($component:ident),+) => {
        #[derive(Serialize, Deserialize)]
        enum Id { $($component),+ }

        impl SerializeContext for Columns {
            fn component_count(&self, archetype: &Archetype) -> usize {
                archetype.component_types().len()
            }

            fn serialize_component_ids<S: SerializeTuple>(
                &mut self,
                archetype: &Archetype,
                mut out: S,
            ) -> Result<S::Ok, S::Error> {
                $(column::try_serialize_id::<$component, _, _>(archetype, &Id::$component, &mut out)?;)+
                out.end()
            }

            fn serialize_components<S: SerializeTuple>(
                &mut self,
                archetype: &Archetype,
                mut out: S,
            ) -> Result<S::Ok, S::Error> {
                $(column::try_serialize::<$component, _>(archetype, &mut out)?;)+
                out.end()
            }
        }

        impl DeserializeContext for Columns {
            fn deserialize_component_ids<'de, A: SeqAccess<'de>>(
                &mut self,
                mut ids: A,
            ) -> Result<ColumnBatchType, A::Error> {
                self.0.clear();
                let mut batch = ColumnBatchType::new();
                while let Some(id) = ids.next_element()? {
                    match id { $(Id::$component => batch.add::<$component>()),+ };
                    self.0.push(id);
                }
                Ok(batch)
            }

            fn deserialize_components<'de, A: SeqAccess<'de>>(
                &mut self,
                count: u32,
                mut columns: A,
                batch: &mut ColumnBatchBuilder,
            ) -> Result<(), A::Error> {
                self.0.iter().try_for_each(|id| match id {
                    $(Id::$component => column::deserialize_column::<$component, _>(count, &mut columns, batch)),+
                })
            }
        }
    };
}

columns!(Matrix, Position, Velocity, Acceleration);
