//! Edits by query.

use ecs::{QueryFilter, SystemParamIn, prelude::*};
use ecs_tests::Ledger;

use crate::components::{Dense, Fields, Flag, HasValues, Kind, Parts, Plain, Sparse, Tag};
use crate::components::{Value, with_type};
use crate::model::{Model, Record};

#[derive(Clone, Copy, Debug)]
pub enum Filter {
    DenseButNotTag,
    FlagOrFields,
    PlainEvenIfDisabled,
}

#[derive(Clone, Copy, Debug)]
pub enum Bulk {
    InsertTag,
    InsertSparse(u32),
    /// Some of the matches have only one of the two.
    InsertPlainAndDense(u32),
    Remove(Kind),
    Despawn,
}

impl Filter {
    pub const ALL: [Self; 3] =
        [Self::DenseButNotTag, Self::FlagOrFields, Self::PlainEvenIfDisabled];

    fn passes(self, r: &Record) -> bool {
        match self {
            Self::DenseButNotTag => !r.is_disabled && r.has(Kind::Dense) && !r.has(Kind::Tag),
            Self::FlagOrFields => !r.is_disabled && (r.has(Kind::Flag) || r.has(Kind::Fields)),
            Self::PlainEvenIfDisabled => r.has(Kind::Plain),
        }
    }
}

/// Defines a function that makes an edit through a world or through commands.
macro_rules! editor {
    ($name:ident, $target:ty, $output:ty) => {
        pub fn $name<W: HasValues>(to: &mut $target, filter: Filter, bulk: Bulk, ledger: &Ledger) -> $output {
            fn edit<W: HasValues, F>(to: &mut $target, bulk: Bulk, ledger: &Ledger) -> $output
            where
                F: QueryFilter + SystemParamIn<W> + 'static,
            {
                match bulk {
                    Bulk::InsertTag => to.insert_where::<F>(Tag),
                    Bulk::InsertSparse(n) => to.insert_where::<F>(Sparse::new(ledger, n)),
                    Bulk::InsertPlainAndDense(n) => {
                        to.insert_where::<F>((Plain::new(ledger, n), Dense::new(ledger, n)))
                    }
                    Bulk::Remove(kind) => with_type!(kind, T => to.remove_where::<T, F>()),
                    Bulk::Despawn => to.despawn_where::<F>(),
                }
            }
            let edit = match filter {
                Filter::DenseButNotTag => edit::<W, (With<Dense>, Without<Tag>)>,
                Filter::FlagOrFields => edit::<W, Or<(With<Flag>, With<Fields>)>>,
                Filter::PlainEvenIfDisabled => edit::<W, (With<Plain>, IncludeDisabled)>,
            };
            edit(to, bulk, ledger)
        }
    };
}

editor!(apply, W, usize);
editor!(queue, Commands<W>, ());

impl Model {
    /// Returns the number of matches.
    pub fn edit_where(&mut self, filter: Filter, bulk: Bulk) -> usize {
        let matches = self.select(|record| filter.passes(record));
        for &entity in &matches {
            match bulk {
                Bulk::InsertTag => _ = self.insert(entity, &[(Kind::Tag, 0)].into()),
                Bulk::InsertSparse(n) => _ = self.insert(entity, &[(Kind::Sparse, n)].into()),
                Bulk::InsertPlainAndDense(n) => {
                    _ = self.insert(entity, &Parts::from([(Kind::Plain, n), (Kind::Dense, n)]))
                }
                Bulk::Remove(kind) => _ = self.remove(entity, kind),
                Bulk::Despawn => _ = self.despawn(entity),
            }
        }
        matches.len()
    }
}
