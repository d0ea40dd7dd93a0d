//! The macros of the `ecs` crate, which re-exports them.
//!
//! Each is staged as parse, validate, expand. They emit declarations and constants; the logic is
//! in `ecs`.
//!
//! The output holds `unsafe` implementations, which no safe input may make untrue. `repeated` and
//! `attributes` have the rules for that. What output must trust is that `::core`, `derive` and the
//! path that it is given for `ecs` have not been made to name something else.

mod attributes;
mod bundle;
mod component;
mod data;
mod errors;
mod generics;
#[cfg(test)]
mod odd_input;
mod query_data;
mod record;
mod repeated;
mod rollback;
mod schedule;
mod system_param;
mod tokens;
mod world;

use proc_macro::TokenStream;

/// Makes a type a component.
///
/// | `#[component(..)]` | What it does |
/// |---|---|
/// | `sparse` | Packs the values behind a lookup table, for a large component that few entities have. |
/// | `soa` | Stores each field in its own array. For `Body` it declares the query terms `BodyRef` and `BodyMut`, and their slices `BodySlices` and `BodySlicesMut`. These have the struct's fields, as references. The two that only read are `Copy`. |
/// | `track` | Enables `Added`, `Changed` and `RemovedComponents`. |
/// | `immutable` | Forbids `&mut`, so that it changes only by insertion. |
/// | `hooks` | Calls the type's `Hooks`. |
/// | `hooks(generic)` | The same for `Hooks<W>`, which a library implements for any world, so as to take commands. |
/// | `requires(A, B = value)` | Inserts these with it where they are missing, by `Default` or from the value. |
/// | `index` | Keeps an index by value for `Lookup`. Needs `Ord` and `Clone`, and implies `immutable`. |
/// | `index(hash)` | The same in a hash table, which is faster. Also needs `Hash`, and the feature `hash-index`. |
/// | `relation` | Makes it a link to the `Entity` in its only field. Implies `immutable`. |
/// | `target`, on a field | With `relation`: marks the link among several fields. |
/// | `cascade` | With `relation`: despawning the target despawns the entity too. |
/// | `cycles` | With `relation`: links may form a cycle. |
/// | `one_to_one` | With `relation`: a new link to a target removes the one that it had. |
///
/// | On any derive of this crate | What it does |
/// |---|---|
/// | `#[ecs(crate = path)]` | Names this crate where it is not `::ecs`, because it is renamed or re-exported. The output's `unsafe` code trusts that the path is this crate. |
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Default)]
/// struct Position(f32);
///
/// #[derive(Component)]
/// #[component(requires(Position))]
/// struct Sprite;
///
/// world! { struct Game { components: [Position, Sprite] } }
///
/// let mut game = Game::new();
/// let tree = game.spawn(Sprite);
/// assert!(game.has::<Position>(tree));
/// ```
#[proc_macro_derive(Component, attributes(component, ecs))]
pub fn derive_component(input: TokenStream) -> TokenStream {
    derive(input, component::derive)
}

/// Opts a component or resource in to templates, saves and access by name. The type also needs
/// serde's `Serialize` and `Deserialize`.
///
/// | `#[data(..)]` | What it does |
/// |---|---|
/// | `name = "health"` | Sets the name in files and scripts. Otherwise that is the type's own. |
/// | `alias = "life"` | Accepts another name when reading. It can be repeated. |
/// | `default = value` | Gives the value that omitted fields are taken from. Otherwise that is the type's `Default`, if it has one. |
/// | `default` | Insists on the type's `Default`. |
/// | `version = 2` | Numbers this version of the fields, for saves. Otherwise that is 1. |
/// | `from = HealthV1` | Names the `Data` type of the version before. Older saves are read as that, and converted by `From` or `TryFrom`. |
/// | `no_entities`, on a field | Leaves the field out of the search for handles. |
///
/// It also implements `EntityFields`, which finds the `Entity` handles in each field: through the
/// field's own `EntityFields` if it has that, and else through what serde writes for it.
#[proc_macro_derive(Data, attributes(data, ecs))]
pub fn derive_data(input: TokenStream) -> TokenStream {
    derive(input, data::derive)
}

/// Makes a struct of components, bundles and `Option`s of these a bundle.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
///
/// #[derive(Bundle)]
/// struct Monster {
///     health: Health,
///     name: Option<Name>,
/// }
///
/// world! { struct Game { components: [Health, Name] } }
///
/// let mut game = Game::new();
/// let rat = game.spawn(Monster { health: Health(5), name: None });
/// assert!(game.has::<Health>(rat) && !game.has::<Name>(rat));
/// ```
#[proc_macro_derive(Bundle, attributes(ecs))]
pub fn derive_bundle(input: TokenStream) -> TokenStream {
    derive(input, bundle::derive)
}

/// Makes a struct of query terms a term, for a `Query` or for a per-entity system.
///
/// It has at most one lifetime, and its fields' types are as visible as it is. If it writes, then
/// shared access to its query yields a twin with the same fields as shared references, which is
/// named `<T as QueryData>::ReadOnly`.
///
/// | `#[query_data(..)]` | What it does |
/// |---|---|
/// | `mutable` | Says that it writes, where no field shows that by `mut` or by a type that ends in `Mut`. |
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Armour(u32);
///
/// #[derive(QueryData)]
/// struct Victim<'w> {
///     health: &'w mut Health,
///     armour: Option<&'w Armour>,
/// }
///
/// fn hurt(victim: Victim) {
///     victim.health.0 -= 3 - victim.armour.map_or(0, |armour| armour.0);
/// }
///
/// world! { struct Game { components: [Health, Armour] } }
///
/// let mut game = Game::new();
/// game.spawn((Health(10), Armour(2)));
/// game.run(hurt);
/// assert_eq!(game.query::<Victim>().single().unwrap().health.0, 9);
/// ```
#[proc_macro_derive(QueryData, attributes(query_data, ecs))]
pub fn derive_query_data(input: TokenStream) -> TokenStream {
    derive(input, query_data::derive)
}

/// Makes a struct of system parameters a parameter. It has one lifetime, and may hold private types.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Default)]
/// struct Log(Vec<String>);
///
/// #[derive(SystemParam)]
/// struct Narrator<'w> {
///     names: Query<'w, &'w Name>,
///     log: ResMut<'w, Log>,
/// }
///
/// fn roll_call(mut narrator: Narrator) {
///     narrator.log.0.extend(narrator.names.iter().map(|name| format!("{name} is here")));
/// }
///
/// world! { struct Game { components: [Name], resources: [Log] } }
///
/// let mut game = Game::new();
/// game.spawn(Name::new("rat"));
/// game.run(roll_call);
/// assert_eq!(game.resource::<Log>().0, ["rat is here"]);
/// ```
#[proc_macro_derive(SystemParam, attributes(ecs))]
pub fn derive_system_param(input: TokenStream) -> TokenStream {
    derive(input, system_param::derive)
}

/// Lets snapshots copy a struct or an enum, and checksums cover it, field by field.
///
/// | `#[rollback(..)]` on a field | What it does |
/// |---|---|
/// | `digest = function` | Copies it by `Clone`, and hashes it with a `fn(&Field, &mut Digest)`. |
/// | `no_digest` | Copies it by `Clone`, and leaves it out of checksums. |
///
/// ```
/// use std::net::Ipv4Addr;
///
/// use ecs::{prelude::*, rollback::Digest};
///
/// #[derive(Rollback)]
/// struct Player {
///     #[rollback(digest = |address, digest| address.to_bits().digest(digest))]
///     address: Ipv4Addr,
///     #[rollback(no_digest)]
///     is_local: bool,
/// }
///
/// let player = |is_local| Player { address: Ipv4Addr::LOCALHOST, is_local };
/// assert_eq!(Digest::of(&player(true)), Digest::of(&player(false)));
/// ```
#[proc_macro_derive(Rollback, attributes(rollback, ecs))]
pub fn derive_rollback(input: TokenStream) -> TokenStream {
    derive(input, rollback::derive)
}

#[doc(hidden)]
#[proc_macro]
pub fn world(input: TokenStream) -> TokenStream {
    finish(world::world(input.into()))
}

#[doc(hidden)]
#[proc_macro]
pub fn group(input: TokenStream) -> TokenStream {
    finish(world::group(input.into()))
}

#[doc(hidden)]
#[proc_macro]
pub fn schedule(input: TokenStream) -> TokenStream {
    finish(schedule::schedule(input.into()))
}

#[doc(hidden)]
#[proc_macro]
pub fn systems(input: TokenStream) -> TokenStream {
    finish(schedule::systems(input.into()))
}

type Expansion = syn::Result<proc_macro2::TokenStream>;

fn derive(input: TokenStream, expand: fn(&syn::DeriveInput) -> Expansion) -> TokenStream {
    let is_deprecated = tokens::any_word(input.clone().into(), &|word| word == "deprecated");
    let expansion = syn::parse(input).and_then(|input| expand(&input));
    finish(if is_deprecated { expansion.map(tokens::unlinted_names) } else { expansion })
}

fn finish(expansion: Expansion) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
