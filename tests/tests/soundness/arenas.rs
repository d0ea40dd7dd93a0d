//! The worlds that the entry points are tried on.

use ecs::prelude::*;
use ecs::rollback::Restored;
use ecs::{Capacity, EventIn, ResourceIn, SystemSet};
use ecs_tests::rig::burn;
use ecs_tests::{Hostile, Payload, shapes};
use serde::{Deserialize, Serialize};

use crate::checks::{assert_fields, assert_index, assert_links, assert_values};
use crate::entries::{self, Entry};
use crate::kinds::{Dense, Fields, Key, Kind, Link, Needy, Required, Sparse, Split, Stock};
use crate::kinds::{Tracked, Whole};

pub trait Arena: World + Send {
    type Payload: Payload + EventIn<Self>;
    type Stock: Whole + ResourceIn<Self>;
    type Split: Kind + In<Self>;
    type Tracked: Whole + In<Self>;
    type Frame: Schedule<World = Self, Output = ()> + SystemSet<Self> + Rollback + Default + Send;

    fn create(capacity: Option<Capacity>) -> Self;

    /// The kinds without wiring, which a batch writes a block at a time.
    fn plain() -> impl Bundle<Self>;

    /// Every kind that the world has, but for what is required.
    fn everything(target: Entity) -> impl Bundle<Self>;

    fn entries() -> Vec<Entry<Self>>;

    fn assert_sound(&self);

    /// Apart from the rest, since it holds only while the keys' own traits keep their promises.
    fn assert_index(&self) {}
}

fn produce<W: Arena>(
    mut commands: Commands<W>,
    mut events: EventWriter<W::Payload>,
    mut stock: ResMut<W::Stock>,
    mut local: Local<W::Payload, Restored>,
) {
    let entity = commands.spawn(W::plain());
    events.send(local.clone());
    burn("system");
    (*stock, *local) = (Kind::new(entity), Payload::fresh());
}

fn renew<W: Arena>(
    entity: Entity,
    mut value: Mut<W::Tracked>,
    mut commands: ParCommands<W>,
    mut events: EventWriter<W::Payload>,
) {
    commands.insert(entity, W::Split::new(entity));
    events.send(Payload::fresh());
    burn("system");
    *value = Kind::new(entity);
}

fn consume<W: Arena>(mut events: EventReader<W::Payload>, stock: Res<W::Stock>) -> bool {
    burn("system");
    events.read().map(Payload::number).chain([stock.number()]).all(|it| it < W::Payload::NUMBERS)
}

fn nest<W: Arena>(mut world: Exclusive<W>) {
    world.run(produce::<W>);
}

/// The schedule, and the items of `Arena` that all worlds have alike.
macro_rules! common {
    (schedule) => {
        schedule! {
            #[rollback]
            pub struct Frame for Game {
                renew::<Game>.parallel(threshold = 0, batch_size = 64),
                produce::<Game>,
                nest::<Game>.run_if(consume::<Game>),
                produce::<Game>,
            }
        }
    };
    (items) => {
        type Payload = P;
        type Stock = Stock<P>;
        type Split = Split<P>;
        type Tracked = Tracked<P>;
        type Frame = Frame;

        fn create(capacity: Option<Capacity>) -> Self {
            capacity.map_or_else(Self::new, Self::with_fixed_capacity)
        }

        fn plain() -> impl Bundle<Self> {
            let it = Entity::PLACEHOLDER;
            let whole = (Dense::<P>::new(it), Sparse::<P>::new(it), Tracked::<P>::new(it));
            (whole, Split::<P>::new(it), Fields::new(it))
        }
    };
}

fn plain_entries<W: Arena<Payload = P>, P: Payload>() -> Vec<Entry<W>>
where
    Dense<P>: In<W>,
    Sparse<P>: In<W>,
    Fields: In<W>,
{
    let kinds = [
        entries::of_plain_kind::<W, Dense<P>>(),
        entries::of_plain_kind::<W, Sparse<P>>(),
        entries::of_plain_kind::<W, W::Tracked>(),
        entries::of_plain_kind::<W, W::Split>(),
    ];
    kinds.into_iter().flatten().chain(entries::of_any_world()).collect()
}

/// A world without wiring, which takes shorter paths.
pub mod bare {
    use super::*;

    type P = Hostile<shapes::Small>;

    world! {
        pub struct Game {
            components: [Dense<P>, Sparse<P>, Split<P>, Fields, Tracked<P>, Required<P>],
            resources: [Stock<P>],
            events: [#[keep(0)] P],
        }
    }

    common!(schedule);

    impl Arena for Game {
        common!(items);

        fn everything(target: Entity) -> impl Bundle<Self> {
            (Self::plain(), Some(Required::<P>::new(target)))
        }

        fn entries() -> Vec<Entry<Self>> {
            plain_entries()
        }

        fn assert_sound(&self) {
            assert_values::<Self, Dense<P>>(self);
            assert_values::<Self, Sparse<P>>(self);
            assert_values::<Self, Tracked<P>>(self);
            assert_values::<Self, Required<P>>(self);
            assert_fields::<Self, P>(self);
        }
    }
}

/// Declares a module with a world of every kind. `$skip` goes on what cannot be rolled back.
macro_rules! arena {
    ($module:ident, $shape:ident, [$($more:ident),*] $(, #[$mark:meta], #[$($skip:tt)*])?) => {
        pub mod $module {
            use super::*;

            pub type P = Hostile<shapes::$shape>;

            #[derive(Component, Clone, Debug, Rollback, Data, Serialize, Deserialize)]
            #[component(hooks)]
            pub struct Hooked(P);

            impl Kind for Hooked {
                fn new(_: Entity) -> Self {
                    Self(P::fresh())
                }
            }

            impl Whole for Hooked {
                fn number(&self) -> u32 {
                    self.0.number()
                }
            }

            impl Hooks for Hooked {
                type Param<'w> = (Commands<'w, Game>, EventWriter<'w, P>);

                fn on_insert(&self, entity: Entity, (commands, events): &mut Self::Param<'_>) {
                    commands.insert(entity, Dense(P::new(self.number())));
                    burn("hook");
                    events.send(P::fresh());
                }

                fn on_remove(&self, _: Entity, (commands, _): &mut Self::Param<'_>) {
                    commands.spawn(Sparse(P::new(self.number())));
                    burn("hook");
                }
            }

            world! {
                $(#[$mark])?
                pub struct Game {
                    components: [
                        Dense<P>, Link<P>, Key<P>, Sparse<P>, $(#[$($skip)*])? Split<P>, Fields,
                        Hooked, Tracked<P>, Needy<P>, Required<P>, ChildOf,
                    ],
                    resources: [#[data] Stock<P>],
                    events: [#[keep(0)] P],
                }
            }

            common!(schedule);

            impl Arena for Game {
                common!(items);

                fn everything(it: Entity) -> impl Bundle<Self> {
                    let (link, key) = (Link::<P>::new(it), Key::<P>::new(it));
                    (link, Self::plain(), Hooked::new(it), key, Needy::<P>::new(it))
                }

                fn entries() -> Vec<Entry<Self>> {
                    let mut all = plain_entries();
                    all.extend(entries::of_kind::<Self, Link<P>>());
                    all.extend(entries::of_kind::<Self, Key<P>>());
                    all.extend(entries::of_kind::<Self, Hooked>());
                    all.extend(entries::of_kind::<Self, Needy<P>>());
                    $(all.extend(entries::$more());)*
                    all
                }

                fn assert_sound(&self) {
                    assert_values::<Self, Dense<P>>(self);
                    assert_values::<Self, Sparse<P>>(self);
                    assert_values::<Self, Tracked<P>>(self);
                    assert_values::<Self, Link<P>>(self);
                    assert_values::<Self, Key<P>>(self);
                    assert_values::<Self, Hooked>(self);
                    assert_values::<Self, Needy<P>>(self);
                    assert_values::<Self, Required<P>>(self);
                    assert_fields::<Self, P>(self);
                    assert_links::<Self, P>(self);
                }

                fn assert_index(&self) {
                    assert_index::<Self, P>(self);
                }
            }
        }
    };
}

arena!(small, Small, [of_files]);
arena!(aligned, Aligned, [of_files, of_rollback], #[rollback], #[rollback(skip)]);
arena!(zero_sized, Nothing, [of_files, of_rollback], #[rollback], #[rollback(skip)]);
arena!(large, Large, [of_files, of_rollback], #[rollback], #[rollback(skip)]);
