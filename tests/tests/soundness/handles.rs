//! Handles that are stale, forged or from another world, through every method that takes one.

use ecs::data::ComponentData;
use ecs::inspect::AnyComponent;
use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs::value::Value;
use ecs::{Capacity, Error};
use ecs_tests::rig;

use crate::arenas::Arena;
use crate::arenas::aligned::{Game, Hooked, P};
use crate::entries::Cast;
use crate::kinds::{
    Dense, Fields, Key, Kind, Link, Needy, Sparse, Split, SplitMut, Tracked, Whole,
};

pub fn forge(index: u32, generation: u32) -> Entity {
    Entity::from_bits(u64::from(generation) << 32 | u64::from(index)).unwrap()
}

fn any_kind<K: Kind + In<Game>>(game: &mut Game, live: Entity, dead: Entity) {
    assert!(!game.has::<K>(dead) && game.remove::<K>(dead).is_none());
    assert_eq!(game.insert(dead, K::new(live)).unwrap_err().error, Error::NoSuchEntity(dead));
    assert!(!game.query_filtered::<(), With<K>>().contains(dead));
    assert!(!game.query_filtered::<(), (Without<K>, IncludeDisabled)>().contains(dead));
    game.run(|mut commands: ParCommands<Game>| {
        commands.insert(dead, K::new(live));
        commands.remove::<K>(dead);
        assert!(commands.try_insert(dead, K::new(live)).is_ok());
        assert!(commands.try_remove::<K>(dead).is_ok());
    });
}

fn plain_kind<K: Kind + In<Game>>(game: &mut Game, live: Entity, dead: Entity) {
    any_kind::<K>(game, live, dead);
    game.run(|mut view: ViewMut<K>| {
        assert!(!view.contains(dead) && view.remove(dead).is_none());
        assert!(view.insert(dead, K::new(live)).is_err());
    });
}

fn mutable_kind<K: Whole + In<Game>>(game: &mut Game, live: Entity, dead: Entity) {
    plain_kind::<K>(game, live, dead);
    assert!(game.get::<K>(dead).is_none() && game.get_mut::<K>(dead).is_none());
    assert!(game.query_one::<(Entity, Option<&mut K>)>(dead).is_none());
    game.run(|mut view: ViewMut<K>| {
        assert!(view.get(dead).is_none() && view.get_mut(dead).is_none())
    });

    let mut query = game.query::<&mut K>();
    assert!(query.get(dead).is_none() && query.get_mut(dead).is_none());
    assert!(
        query.split_mut(dead).is_none() && query.split_mut(live).unwrap().1.get(dead).is_none()
    );
    assert_eq!(query.get_disjoint_mut([live, dead]).err(), Some(Error::Mismatch(dead)));
    assert!(query.into_item(dead).is_none());
}

fn entities_and_links(game: &mut Game, live: Entity, dead: Entity) {
    let refusal = Error::NoSuchEntity(dead);
    assert!(!game.contains(dead) && !game.is_disabled(dead));
    assert!(game.signature(dead).is_none() && game.name(dead).is_none());
    assert!(game.query_one::<SplitMut<P>>(dead).is_none());
    assert!(!game.query_filtered::<(), Changed<Tracked<P>>>().contains(dead));
    assert_eq!(format!("{:?}", game.debug(dead)), format!("{dead} (dead)"));
    assert_eq!(game.clone_entity(dead), Err(refusal));
    assert_eq!([game.disable(dead), game.enable(dead), game.despawn(dead)], [Err(refusal); 3]);

    assert_eq!(game.related::<Link<P>>(dead).count(), 0);
    assert_eq!(game.insert(live, Link::<P>::new(dead)).unwrap_err().error, refusal);
    assert_eq!(game.try_spawn(ChildOf(dead)).unwrap_err().error, refusal);
    game.run(|links: Related<Link<P>>, mut commands: ParCommands<Game>| {
        assert_eq!(links.get(dead).count(), 0);
        commands.insert(live, Link::<P>::new(dead));
        commands.disable(dead);
        commands.enable(dead);
        commands.despawn(dead);
        assert!(commands.try_despawn(dead).is_ok());
    });
}

fn tools_and_files(game: &mut Game, dead: Entity) {
    for component in AnyComponent::all() {
        assert!(!component.is_on(game, dead) && !component.remove(game, dead));
        assert!(component.debug(game, dead).is_none());
        assert_eq!(component.related(game, dead).count(), 0);
    }
    for component in ComponentData::all() {
        assert!(!component.is_on(game, dead) && !component.remove(game, dead));
        assert!(!matches!(component.get(game, dead), Ok(Some(_))));
        assert!(component.set(game, dead, &Value::from(1)).is_err());
    }
    if let Ok(bytes) = Save::of(game).only([dead]).to_vec(Format::Postcard) {
        assert_eq!(Load::bytes(&bytes).merge(game).unwrap().get(dead), None);
    }
}

fn assert_reaches_nothing(game: &mut Game, live: Entity, dead: Entity) {
    let contents = |game: &Game| (Save::of(game).to_vec(Format::Postcard).unwrap(), rig::live());
    let before = contents(game);
    mutable_kind::<Dense<P>>(game, live, dead);
    mutable_kind::<Sparse<P>>(game, live, dead);
    mutable_kind::<Tracked<P>>(game, live, dead);
    plain_kind::<Split<P>>(game, live, dead);
    plain_kind::<Fields>(game, live, dead);
    any_kind::<Link<P>>(game, live, dead);
    any_kind::<Key<P>>(game, live, dead);
    any_kind::<Hooked>(game, live, dead);
    any_kind::<Needy<P>>(game, live, dead);
    entities_and_links(game, live, dead);
    tools_and_files(game, dead);
    assert!(contents(game) == before, "{dead} changed the world");
    game.assert_sound();
}

/// A growing world, and a fixed one that ends inside a block.
fn worlds() -> [(Game, Cast); 2] {
    [Game::new(), Game::with_fixed_capacity(Capacity::new(200))].map(|mut game| {
        let cast = Cast::spawn(&mut game);
        (game, cast)
    })
}

#[test]
fn a_stale_handle_before_and_after_its_slot_is_reused() {
    for (mut game, cast) in worlds() {
        game.despawn(cast.child).unwrap();
        assert_reaches_nothing(&mut game, cast.parent, cast.child);

        let heir = game.spawn(Game::everything(cast.parent));
        assert_eq!(heir.index(), cast.child.index());
        game.spawn(Link::<P>::new(heir));
        assert_reaches_nothing(&mut game, heir, cast.child);
        game.disable(heir).unwrap();
        assert_reaches_nothing(&mut game, cast.parent, cast.child);
    }
}

#[test]
#[cfg_attr(miri, ignore = "too slow")]
fn a_forged_handle() {
    for (mut game, cast) in worlds() {
        let used = cast.parent.index();
        // Among them the slots' next occupants, whose generations are already in the table.
        for index in [used, used + 2, 63, 191, 192, 200, 4096, u32::MAX - 64, u32::MAX] {
            for forged in [1, 2, u32::MAX].map(|generation| forge(index, generation)) {
                if forged != cast.parent {
                    assert_reaches_nothing(&mut game, cast.parent, forged);
                }
            }
        }
    }
}

#[test]
fn a_handle_from_another_world_is_dead_or_names_an_entity_of_this_one() {
    let mut other = Game::new();
    let foreign: Vec<_> = other.spawn_batch([(); 1000]).collect();
    for (mut game, cast) in worlds() {
        assert_reaches_nothing(&mut game, cast.parent, foreign[999]);
        assert_eq!(foreign.iter().filter(|&&entity| game.contains(entity)).count(), game.len());
        game.despawn(foreign[cast.plain.index() as usize]).unwrap();
        assert!(!game.contains(cast.plain) && other.len() == 1000);
    }
}

#[test]
fn a_handle_from_a_future_that_was_rolled_back() {
    for (mut game, cast) in worlds() {
        let mut snapshot = Snapshot::new();
        game.snapshot(&(), &mut snapshot).unwrap();
        let last = game.spawn_batch((0..190).map(|_| Game::plain())).last().unwrap();
        game.restore(&mut (), &snapshot).unwrap();
        assert_reaches_nothing(&mut game, cast.parent, last);
    }
}

#[test]
fn an_id_beyond_the_tables_reaches_nothing_until_it_is_spawned() {
    let mut game = Game::new();
    game.run(|mut commands: Commands<Game>, all: Query<Entity>, mut view: ViewMut<Dense<P>>| {
        for _ in 0..200 {
            let reserved = commands.spawn(());
            assert!(!all.contains(reserved) && view.insert(reserved, Dense::default()).is_err());
        }
    });
    assert_eq!(game.query_filtered::<(), Without<Dense<P>>>().count(), 200);
}
