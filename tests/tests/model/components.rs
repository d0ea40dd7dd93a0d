//! A component for each form of storage, behind one interface.

use std::collections::BTreeMap;

use ecs::{Includes, prelude::*};
use ecs_tests::{Ledger, Token};
use serde::{Deserialize, Serialize};

use crate::copies::token;

#[derive(Component, Clone, Data, Serialize, Deserialize)]
pub struct Plain(#[serde(with = "token")] pub Token);

#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
#[component(track)]
pub struct Dense(
    #[rollback(no_digest)]
    #[serde(with = "token")]
    pub Token,
);

#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
#[component(sparse, track)]
pub struct Sparse(
    #[rollback(no_digest)]
    #[serde(with = "token")]
    pub Token,
);

#[derive(Component)]
#[component(soa, track)]
pub struct Fields {
    /// The low byte of the token's value, so that fields which drift apart are noticed.
    pub check: u8,
    pub token: Token,
}

#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
pub struct Tag;

#[derive(Component, Clone, Rollback, Data, Serialize, Deserialize)]
#[component(track)]
pub struct Flag;

group! {
    #[rollback]
    pub struct Values {
        components: [#[rollback(skip)] Plain, Dense, Sparse, #[rollback(skip)] Fields, Tag, Flag],
        resources: [#[rollback(skip)] Reports],
    }
}

/// A world that has these components.
pub trait HasValues: World + Includes<Values> {}

impl<W: World + Includes<Values>> HasValues for W {}

/// One of the components, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Plain,
    Dense,
    Sparse,
    Fields,
    Tag,
    Flag,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Plain, Self::Dense, Self::Sparse, Self::Fields, Self::Tag, Self::Flag];
    pub const TRACKED: [Self; 4] = [Self::Dense, Self::Sparse, Self::Fields, Self::Flag];
    /// Those that rollback leaves alone.
    pub const SKIPPED: [Self; 2] = [Self::Plain, Self::Fields];

    /// Whether it holds a token. One that does not always reads as zero.
    pub fn has_value(self) -> bool {
        !matches!(self, Self::Tag | Self::Flag)
    }
}

/// Evaluates `$body` with `$T` as the component that `$kind` names.
macro_rules! with_type {
    ($kind:expr, $T:ident => $body:expr) => {
        with_type!($kind, $T => $body, Plain Dense Sparse Fields Tag Flag)
    };
    ($kind:expr, $T:ident => $body:expr, $($name:ident)*) => {
        match $kind {
            $(crate::components::Kind::$name => {
                type $T = crate::components::$name;
                $body
            })*
        }
    };
}

pub(crate) use with_type;

/// A component that stands for a number.
pub trait Value: Component {
    fn new(ledger: &Ledger, value: u32) -> Self;
    fn value(&self) -> u32;
    fn read_all(world: &impl HasValues) -> Vec<(Entity, u32)>;
    /// Sets one entity's value in place, and says whether it has one.
    fn write(world: &mut impl HasValues, entity: Entity, value: u32) -> bool;
    /// Sets the value of every enabled entity in place, by a per-entity system.
    fn write_all(world: &mut impl HasValues, value: u32);
}

/// Implements `Value` for components in one piece, given the field of their token if any.
macro_rules! in_one_piece {
    ($($name:ident $(.$field:tt)?),*) => {$(
        #[allow(unused_variables, reason = "a tag has no value")]
        impl Value for $name {
            fn new(ledger: &Ledger, value: u32) -> Self {
                Self { $($field: ledger.token(value))? }
            }

            fn value(&self) -> u32 {
                0 $(+ self.$field.value)?
            }

            fn read_all(world: &impl HasValues) -> Vec<(Entity, u32)> {
                let query = world.query_filtered_ref::<(Entity, &Self), IncludeDisabled>();
                query.iter().map(|(entity, part)| (entity, part.value())).collect()
            }

            fn write(world: &mut impl HasValues, entity: Entity, value: u32) -> bool {
                let Some(part) = world.get_mut::<Self>(entity) else { return false };
                $(part.$field.value = value;)?
                true
            }

            fn write_all(world: &mut impl HasValues, value: u32) {
                world.run(|part: &mut Self| { $(part.$field.value = value;)? });
            }
        }
    )*};
}

in_one_piece!(Plain.0, Dense.0, Sparse.0, Tag, Flag);

impl FieldsRef<'_> {
    pub fn value(&self) -> u32 {
        assert_eq!(*self.check, self.token.value as u8);
        self.token.value
    }
}

impl FieldsMut<'_> {
    fn set(self, value: u32) {
        (*self.check, self.token.value) = (value as u8, value);
    }
}

impl Value for Fields {
    fn new(ledger: &Ledger, value: u32) -> Self {
        Self { check: value as u8, token: ledger.token(value) }
    }

    fn value(&self) -> u32 {
        FieldsRef { check: &self.check, token: &self.token }.value()
    }

    fn read_all(world: &impl HasValues) -> Vec<(Entity, u32)> {
        let query = world.query_filtered_ref::<(Entity, FieldsRef), IncludeDisabled>();
        query.iter().map(|(entity, fields)| (entity, fields.value())).collect()
    }

    fn write(world: &mut impl HasValues, entity: Entity, value: u32) -> bool {
        world.query_one::<FieldsMut>(entity).map(|fields| fields.set(value)).is_some()
    }

    fn write_all(world: &mut impl HasValues, value: u32) {
        world.run(|fields: FieldsMut| fields.set(value));
    }
}

/// Some components with their values.
pub type Parts = BTreeMap<Kind, u32>;

#[derive(Bundle)]
pub struct PartsBundle(
    Option<Plain>,
    Option<Dense>,
    Option<Sparse>,
    Option<Fields>,
    Option<Tag>,
    Option<Flag>,
);

impl PartsBundle {
    pub fn new(ledger: &Ledger, parts: &Parts) -> Self {
        fn part<T: Value>(ledger: &Ledger, value: Option<&u32>) -> Option<T> {
            value.map(|&value| T::new(ledger, value))
        }
        let [plain, dense, sparse, fields, tag, flag] = Kind::ALL.map(|kind| parts.get(&kind));
        Self(
            part(ledger, plain),
            part(ledger, dense),
            part(ledger, sparse),
            part(ledger, fields),
            part(ledger, tag),
            part(ledger, flag),
        )
    }
}

/// What has happened to one tracked component since a watcher last looked.
#[derive(Debug)]
pub struct Report {
    pub added: Vec<Entity>,
    pub changed: Vec<Entity>,
    pub removed: Vec<Entity>,
}

/// A report for each of `Kind::TRACKED`.
#[derive(Default)]
pub struct Reports(pub Vec<Report>);

#[derive(SystemParam)]
pub struct Watch<'w, T: Component> {
    added: Query<'w, Entity, (Added<T>, IncludeDisabled)>,
    changed: Query<'w, Entity, (Changed<T>, IncludeDisabled)>,
    removed: RemovedComponents<'w, T>,
}

impl<T: Component> Watch<'_, T> {
    fn report(mut self) -> Report {
        Report {
            added: self.added.iter().collect(),
            changed: self.changed.iter().collect(),
            removed: self.removed.read().collect(),
        }
    }
}

pub fn watch(
    dense: Watch<Dense>,
    sparse: Watch<Sparse>,
    fields: Watch<Fields>,
    flag: Watch<Flag>,
    mut reports: ResMut<Reports>,
) {
    reports.0 = vec![dense.report(), sparse.report(), fields.report(), flag.report()];
}
