//! The `Data` types inside another, so that a save records their versions and a load migrates them.
#![cfg_attr(not(any(feature = "json", feature = "postcard", feature = "ron")), allow(dead_code))]

use std::any::type_name;
use std::boxed::Box;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::rc::Rc;
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;

use super::Data;
use super::version::{Nested, Stored};
use crate::codec::{Dialect, Encoder, Fault, Reading, Token, Upgrade, Values};
use crate::value::names;

/// Reads one value of an old version, and writes it as the current one.
type Migrate = fn(u32, Stored<'_>, bool) -> Result<Vec<Token<'static>>, Fault>;

/// The types that were found.
#[derive(Default)]
pub struct NestedTypes {
    /// By `type_name`.
    types: BTreeMap<&'static str, NestedType>,
    /// Whether to look in earlier versions too.
    has_former: bool,
}

#[derive(Clone, Copy)]
struct NestedType {
    name: &'static str,
    aliases: &'static [&'static str],
    version: u32,
    has_version: fn(u32) -> bool,
    migrate: Option<Migrate>,
}

impl NestedTypes {
    fn of(nested: Nested, has_former: bool) -> Self {
        let mut found = Self { has_former, ..Self::default() };
        nested(&mut found);
        found
    }

    /// Adds a type, and those in it.
    #[inline]
    pub fn add<T: Data>(&mut self) {
        let found = const {
            NestedType {
                name: T::NAME,
                aliases: T::ALIASES,
                version: T::VERSION,
                has_version: T::has_version,
                migrate: if T::VERSION > 1 { Some(migrate::<T>) } else { None },
            }
        };
        self.insert(type_name::<T>(), found, T::nested, T::formerly_nested);
    }

    fn insert(
        &mut self,
        type_name: &'static str,
        found: NestedType,
        nested: Nested,
        former: Nested,
    ) {
        if self.types.insert(type_name, found).is_none() {
            nested(self);
            if self.has_former {
                former(self);
            }
        }
    }
}

fn migrate<T: Data>(
    version: u32,
    old: Stored<'_>,
    is_readable: bool,
) -> Result<Vec<Token<'static>>, Fault> {
    Encoder::record(&T::read_version(version, old)?[0], is_readable)
}

impl NestedType {
    fn answers_to(&self, name: &str) -> bool {
        [self.name].iter().chain(self.aliases).any(|own| names::same(own, name))
    }
}

/// The nested types of a save whose version is above 1.
#[derive(Clone, Default, PartialEq)]
pub struct Versions(pub(crate) Rc<BTreeSet<(String, u32)>>);

impl Versions {
    pub(crate) fn current(nested: Nested) -> Self {
        let types = NestedTypes::of(nested, false).types.into_values().filter(|ty| ty.version > 1);
        Self(Rc::new(types.map(|ty| (ty.name.into(), ty.version)).collect()))
    }

    /// The migrations from these versions, for the saved type that has `nested`.
    pub(crate) fn upgrades(&self, nested: Nested) -> Result<Vec<Upgrade>, Fault> {
        if *self == Self::current(nested) {
            return Ok(Vec::new());
        }
        // A type that is not listed was at version 1, unless it has been renamed since.
        let known = NestedTypes::of(nested, true).types;
        let stranger =
            self.0.iter().find(|(name, _)| !known.values().any(|ty| ty.answers_to(name)));
        self.upgrades_within(nested, stranger)
    }

    fn upgrades_within(
        &self,
        nested: Nested,
        stranger: Option<&(String, u32)>,
    ) -> Result<Vec<Upgrade>, Fault> {
        let (types, mut upgrades) = (NestedTypes::of(nested, false).types, Vec::new());
        for (&type_name, &ty) in &types {
            let saved: Vec<u32> = self
                .0
                .iter()
                .filter(|(name, _)| ty.answers_to(name))
                .map(|saved| saved.1)
                .collect();
            let has_namesake =
                types.values().any(|other| other.name == ty.name && other.version != ty.version);
            let version = match (&saved[..], stranger) {
                ([], Some((name, version))) if ty.version > 1 => {
                    return Err(Fault::new(format_args!(
                        "it held version {version} of `{name}`: give the type that this is now that `#[data(alias)]`"
                    )));
                }
                ([], _) => 1,
                (&[version], _) if !has_namesake => version,
                _ => {
                    let name = ty.name;
                    return Err(Fault::new(format_args!(
                        "it holds two types called `{name}`, so neither can be migrated: migrate the type around them"
                    )));
                }
            };
            if version != ty.version {
                let versions = self.clone();
                let run =
                    move |old: &[Token<'_>], dialect| versions.migrate(ty, version, old, dialect);
                upgrades.push(Upgrade { name: ty.name, type_name, run: Box::new(run) });
            }
        }
        Ok(upgrades)
    }

    fn migrate(
        &self,
        ty: NestedType,
        version: u32,
        old: &[Token<'_>],
        dialect: Dialect,
    ) -> Result<Vec<Token<'static>>, Fault> {
        let NestedType { name, version: current, .. } = ty;
        let Some(migrate) = ty.migrate.filter(|_| (ty.has_version)(version)) else {
            return Err(Fault::new(format_args!(
                "`{name}` has no migration from version {version} to {current}"
            )));
        };
        let fill = &mut |values: &mut dyn Values, nested| {
            let upgrades = self.upgrades_within(nested, None)?;
            Reading::new(dialect, &upgrades).read(old, values)?;
            Ok(())
        };
        migrate(version, Stored(fill), dialect != Dialect::Compact)
    }
}

/// A `Data` type, or a standard container of one. It finds those that a type alias hides.
pub trait Holds {
    /// Adds that type.
    fn collect(found: &mut NestedTypes);
}

macro_rules! containers {
    ($([$($generics:tt)*] $type:ty;)+) => {$(
        impl<T: Holds, $($generics)*> Holds for $type {
            fn collect(found: &mut NestedTypes) {
                T::collect(found);
            }
        }
    )+};
}

containers! {
    [] Option<T>; [] Vec<T>; [] VecDeque<T>; [] BTreeSet<T>; [] Box<T>; [] Box<[T]>; [] Arc<T>; [] Rc<T>;
    [const N: usize] [T; N]; [S] HashSet<T, S>; [K] BTreeMap<K, T>; [K, S] HashMap<K, T, S>;
}

/// Asks whether `T` [`Holds`] anything.
pub struct NestedProbe<T: ?Sized>(PhantomData<T>);

impl<T: Holds> NestedProbe<T> {
    /// See [`Holds`].
    #[inline]
    pub fn collect(found: &mut NestedTypes) {
        T::collect(found);
    }
}

/// The answer for any other type.
pub trait HoldsNone {
    /// Adds nothing.
    #[inline(always)]
    fn collect(_found: &mut NestedTypes) {}
}

impl<T: ?Sized> HoldsNone for NestedProbe<T> {}
