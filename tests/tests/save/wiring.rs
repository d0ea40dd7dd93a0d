//! Hooks, requirements, events and change marks.

use std::collections::BTreeMap;

use ecs::Capacity;
use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use serde::{Deserialize, Serialize};

use crate::save;

/// Its hooks keep an unsaved index and a saved count, and spawn and send.
#[derive(Component, Data, Serialize, Deserialize)]
#[component(hooks, track, requires(Sprite, Armour))]
struct Tank(u32);

/// Its hook writes only what is saved.
#[derive(Component, Data, Serialize, Deserialize)]
#[component(hooks)]
struct Shield;

#[derive(Component, Default)]
struct Sprite;

#[derive(Component, Data, Serialize, Deserialize, Default)]
struct Armour(u32);

#[derive(Default, Debug, PartialEq)]
struct Grid(BTreeMap<Entity, u32>);

#[derive(Data, Serialize, Deserialize, Default)]
struct CellSize(u32);

#[derive(Data, Serialize, Deserialize, Default)]
struct Built(u32);

struct Arrived;

impl Hooks for Tank {
    type Param<'w> = (
        ResMut<'w, Grid>,
        Res<'w, CellSize>,
        ResMut<'w, Built>,
        EventWriter<'w, Arrived>,
        Commands<'w, War>,
    );

    fn on_insert(&self, tank: Entity, (grid, size, built, events, commands): &mut Self::Param<'_>) {
        assert!(grid.0.insert(tank, self.0 / size.0).is_none());
        built.0 += 1;
        events.send(Arrived);
        commands.spawn(ChildOf(tank));
    }

    fn on_remove(&self, tank: Entity, (grid, .., commands): &mut Self::Param<'_>) {
        grid.0.remove(&tank).unwrap();
        commands.spawn(Name::new("wreck"));
    }
}

impl Hooks for Shield {
    type Param<'w> = Query<'w, &'static mut Armour>;

    fn on_insert(&self, entity: Entity, armour: &mut Self::Param<'_>) {
        armour.get_mut(entity).unwrap().0 += 10;
    }
}

world! {
    struct War {
        components: [Tank, Shield, Sprite, Armour, ChildOf, Name],
        resources: [Grid, #[data] CellSize = CellSize(1), #[data] Built],
        events: [Arrived],
    }
}

fn war() -> (War, [Entity; 2]) {
    let mut war = War::new();
    *war.resource_mut() = CellSize(10);
    let tanks = [30, 70].map(|place| war.spawn(Tank(place)));
    war.insert(tanks[0], Shield).unwrap();
    war.remove::<Armour>(tanks[1]);
    (war, tanks)
}

#[test]
fn hooks_rebuild_what_is_not_saved_and_repeat_nothing_that_is() {
    let (mut war, [shielded, bare]) = war();
    let bytes = save(&war, Format::Json);
    let mut loaded = War::new();
    loaded.spawn_batch((0..5).map(Tank));
    Load::bytes(&bytes).replace(&mut loaded).unwrap();

    assert_eq!(loaded.resource::<Grid>(), &Grid([(shielded, 3), (bare, 7)].into()));
    assert_eq!(save(&loaded, Format::Json), bytes);
    assert!(loaded.has::<Sprite>(bare) && !loaded.has::<Armour>(bare));
    assert_eq!(loaded.events::<Arrived>().len(), 0);

    // Hooks work as before.
    assert_eq!(loaded.spawn(Tank(5)), war.spawn(Tank(5)));
    assert_eq!(save(&loaded, Format::Json), save(&war, Format::Json));
    assert_eq!(loaded.events::<Arrived>().len(), 1);
}

#[test]
fn a_requirement_that_the_save_does_not_cover_is_supplied() {
    let (war, [_, bare]) = war();
    let bytes = Save::of(&war).without::<Armour>().to_vec(Format::Postcard).unwrap();
    let mut loaded = War::new();
    Load::bytes(&bytes).replace(&mut loaded).unwrap();
    assert!(loaded.has::<Armour>(bare));
}

#[test]
fn merged_entities_are_announced_but_do_not_spawn_again() {
    let (mut war, [shielded, _]) = war();
    let bytes = save(&war, Format::Postcard);
    let copy = Load::bytes(&bytes).merge(&mut war).unwrap().get(shielded).unwrap();
    assert_eq!((war.len(), war.related::<ChildOf>(copy).count()), (8, 1));
    assert_eq!((war.resource::<Grid>().0.len(), war.resource::<Built>().0), (4, 4));
    assert_eq!((war.events::<Arrived>().len(), war.get::<Armour>(copy).unwrap().0), (4, 10));
}

#[test]
fn hooks_that_spawn_need_no_room_during_a_load() {
    let bytes = save(&war().0, Format::Postcard);
    let mut merged = War::with_fixed_capacity(Capacity::new(4));
    Load::bytes(&bytes).merge(&mut merged).unwrap();
    assert_eq!((merged.len(), merged.resource::<Grid>().0.len()), (4, 2));

    let full = save(&merged, Format::Postcard);
    Load::bytes(&full).replace(&mut merged).unwrap();
    assert_eq!(save(&merged, Format::Postcard), full);
    let refused = merged.run(|mut commands: Commands<War>| commands.try_spawn(Sprite).is_err());
    assert!(refused);
}

#[test]
fn a_merge_from_a_command_leaves_later_commands_alone() {
    let (mut war, _) = war();
    let bytes = save(&war, Format::Postcard);
    let mut later = None;
    war.run(|mut commands: Commands<War>| {
        let bytes = bytes.clone();
        commands.queue(move |war: &mut War| drop(Load::bytes(&bytes).merge(war).unwrap()));
        later = Some(commands.spawn(Name::new("later")));
    });
    assert_eq!((war.len(), war.name(later.unwrap())), (9, Some(&Name::new("later"))));
}

#[test]
fn the_commands_of_a_paused_schedule_do_not_reach_loaded_entities() {
    fn scrap(tank: Entity, _: With<Tank>, mut commands: Commands<War>) {
        commands.despawn(tank);
    }
    schedule! { struct Scrap for War { scrap } }

    let ((mut war, tanks), mut frame) = (war(), Scrap::new());
    let bytes = save(&war, Format::Postcard);
    assert_eq!(frame.step(&mut war).unwrap(), Some("scrap"));
    Load::bytes(&bytes).replace(&mut war).unwrap();
    assert_eq!(frame.step(&mut war).unwrap(), None);
    assert_eq!(tanks.map(|tank| war.has::<Tank>(tank)), [true; 2]);
}

#[test]
fn a_running_schedule_sees_a_load_as_removals_and_additions() {
    fn watch(
        added: Query<(), Added<Tank>>,
        mut removed: RemovedComponents<Tank>,
        mut seen: RunContext<(usize, usize)>,
    ) {
        *seen = (added.count(), removed.read().count());
    }
    schedule! { struct Watch for War with (usize, usize) { watch } }

    let bytes = save(&war().0, Format::Postcard);
    let (mut war, mut watch, mut seen) = (War::new(), Watch::new(), (0, 0));
    war.spawn_batch((0..3).map(Tank));
    watch.run_with(&mut war, &mut seen);
    Load::bytes(&bytes).replace(&mut war).unwrap();
    watch.run_with(&mut war, &mut seen);
    assert_eq!(seen, (2, 3));
    watch.run_with(&mut war, &mut seen);
    assert_eq!(seen, (0, 0));
}

#[test]
fn ids_that_hooks_reserved_come_back_if_a_replaced_resource_panics() {
    #[derive(Data, Serialize, Deserialize, Default)]
    struct Fuse(bool);

    impl Drop for Fuse {
        fn drop(&mut self) {
            assert!(!self.0, "blown");
        }
    }

    #[derive(Component, Data, Serialize, Deserialize)]
    #[component(hooks)]
    struct Nest;

    impl Hooks for Nest {
        type Param<'w> = (ResMut<'w, Fuse>, ResMut<'w, Grid>, Commands<'w, Hive>);

        fn on_insert(&self, _: Entity, (.., commands): &mut Self::Param<'_>) {
            commands.spawn(());
        }
    }

    world! { struct Hive { components: [Nest], resources: [#[data] Fuse, Grid] } }

    let mut saved = Hive::with_fixed_capacity(Capacity::new(4));
    saved.spawn(Nest);
    let bytes = save(&saved, Format::Postcard);
    for is_merged in [false, true] {
        let mut hive = Hive::with_fixed_capacity(Capacity::new(4));
        hive.resource_mut::<Fuse>().0 = true;
        let load = Load::bytes(&bytes).resources(true);
        let message = ecs_tests::panic_message(|| {
            if is_merged { load.merge(&mut hive) } else { load.replace(&mut hive) }
        });
        assert_eq!((message.as_str(), hive.len()), ("blown", 2));
        assert_eq!(std::iter::from_fn(|| hive.try_spawn(()).ok()).count(), 2);
    }
}

mod kept_by_hooks {
    use ecs::data::{EntityUuid, Uuid};

    use super::*;

    #[derive(Component, Data, Serialize, Deserialize, Default)]
    struct Garrison {
        size: u32,
        #[serde(skip)]
        members: Vec<Entity>,
    }

    #[derive(Component, Data, Serialize, Deserialize)]
    #[component(hooks)]
    struct Guards(Entity);

    #[derive(Component, Debug, PartialEq)]
    struct BodyId(usize);

    #[derive(Data, Serialize, Deserialize, Default)]
    struct Roll {
        sworn: u32,
        #[serde(skip)]
        present: Vec<Entity>,
    }

    impl Hooks for Guards {
        type Param<'w> = (Query<'w, &'w mut Garrison>, ResMut<'w, Roll>, Commands<'w, Realm>);

        fn on_insert(&self, me: Entity, (castles, roll, commands): &mut Self::Param<'_>) {
            let castle = castles.get_mut(self.0).unwrap();
            castle.size += 1;
            castle.members.push(me);
            roll.sworn += 1;
            roll.present.push(me);
            commands.insert(me, (BodyId(roll.present.len()), Name::new("recruit")));
        }
    }

    world! { struct Realm { components: [Garrison, Guards, BodyId, Name, EntityUuid], resources: [#[data] Roll] } }

    fn realm() -> (Realm, Entity, Entity) {
        let mut realm = Realm::new();
        let castle = realm.spawn((Garrison::default(), EntityUuid(Uuid::from_u128(1))));
        let guard = realm.spawn(Guards(castle));
        realm.insert(guard, Name::new("veteran")).unwrap();
        (realm, castle, guard)
    }

    #[test]
    fn what_is_saved_stands_and_what_is_not_is_made_again() {
        let ((realm, castle, guard), mut loaded) = (realm(), Realm::new());
        Load::bytes(&save(&realm, Format::Postcard)).replace(&mut loaded).unwrap();
        let (garrison, roll) = (loaded.get::<Garrison>(castle).unwrap(), loaded.resource::<Roll>());
        assert_eq!((garrison.size, &garrison.members[..]), (1, &[guard][..]));
        assert_eq!((roll.sworn, &roll.present[..]), (1, &[guard][..]));
        assert_eq!(
            (loaded.get(guard), loaded.get(guard)),
            (Some(&BodyId(1)), Some(&Name::new("veteran")))
        );
    }

    #[test]
    fn a_merge_does_the_work_that_lands_outside_the_file() {
        let (mut realm, castle, guard) = realm();
        let bytes = Save::of(&realm).only([guard]).to_vec(Format::Json).unwrap();
        let second = Load::bytes(&bytes).merge(&mut realm).unwrap().get(guard).unwrap();
        assert_eq!(
            (realm.get::<Garrison>(castle).unwrap().size, realm.get(second)),
            (2, Some(&BodyId(2)))
        );
    }
}
