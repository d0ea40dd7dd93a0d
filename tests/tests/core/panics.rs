//! User code that panics midway: nothing is dropped twice or leaked, and the world stays usable.

#![allow(dead_code, reason = "the fields of these components are there to be dropped")]

use ecs::prelude::*;
use ecs_tests::{Ledger, PanicsOnClone, PanicsOnDefault, PanicsOnDrop, Token, panic_message};

#[derive(Component, Clone)]
struct Before(Token);
#[derive(Component)]
struct Bomb(PanicsOnDrop);
#[derive(Component)]
#[component(sparse)]
struct SparseBomb(PanicsOnDrop);
#[derive(Component, Clone)]
struct Unclonable(PanicsOnClone);
#[derive(Component, Default)]
struct NoDefault(PanicsOnDefault);
#[derive(Component)]
#[component(requires(NoDefault))]
struct Needy;
#[derive(Component, Clone)]
struct After(Token);

/// Panics in the hook that its token's value names.
#[derive(Component)]
#[component(hooks)]
struct Hooked(Token);

const ON_INSERT: u32 = 1;
const ON_REPLACE: u32 = 2;
const ON_REMOVE: u32 = 3;

impl Hooks for Hooked {
    type Param<'w> = Res<'w, Armed>;

    fn on_insert(&self, _: Entity, armed: &mut Res<Armed>) {
        assert!(!armed.0 || self.0.value != ON_INSERT, "hook");
    }

    fn on_replace(&self, _: &Self, _: Entity, armed: &mut Res<Armed>) {
        assert!(!armed.0 || self.0.value != ON_REPLACE, "hook");
    }

    fn on_remove(&self, _: Entity, armed: &mut Res<Armed>) {
        assert!(!armed.0 || self.0.value != ON_REMOVE, "hook");
    }
}

struct Armed(bool);

world! {
    struct Game {
        components: [Before, Bomb, SparseBomb, Unclonable, NoDefault, Needy, Hooked, After, ChildOf],
        resources: [Ledger, Armed = Armed(true)],
        events: [#[keep(0)] PanicsOnDrop],
    }
}

fn new_game() -> (Game, Ledger) {
    let game = Game::new();
    let ledger = game.resource::<Ledger>().clone();
    (game, ledger)
}

fn bomb(ledger: &Ledger, armed: bool) -> PanicsOnDrop {
    PanicsOnDrop { token: ledger.token(0), armed }
}

/// `middle` between components that come before and after it, in the bundle and in the world.
fn flanked<T>(ledger: &Ledger, middle: T) -> (Before, T, After) {
    (Before(ledger.token(0)), middle, After(ledger.token(0)))
}

/// Checks that the live tokens are exactly those in the world, and that the world still works.
#[track_caller]
fn assert_sound(mut game: Game, ledger: &Ledger) {
    let held = [
        game.query::<&Before>().count(),
        game.query::<&Bomb>().count(),
        game.query::<&SparseBomb>().count(),
        game.query::<&Unclonable>().count(),
        game.query::<&NoDefault>().count(),
        game.query::<&Hooked>().count(),
        game.query::<&After>().count(),
        game.events::<PanicsOnDrop>().len(),
    ];
    assert_eq!(ledger.live(), held.iter().sum::<usize>(), "{held:?}");
    assert_eq!(game.query::<Entity>().count(), game.len());
    for link in &game.query_ref::<&ChildOf>() {
        assert!(game.contains(link.0));
    }

    game.resource_mut::<Armed>().0 = false;
    game.clear();
    game.run(|mut commands: Commands<Game>| {
        (0..70).for_each(|_| _ = commands.spawn(flanked(ledger, ())));
    });
    assert_eq!((game.len(), game.query::<(&Before, &After)>().count()), (70, 70));
    drop(game);
    assert_eq!(ledger.live(), 0);
}

/// Runs `edit` on 70 entities, of which the one that it is given panics when dropped.
#[track_caller]
fn survives_drop<B: Bundle<Game>>(wrap: fn(PanicsOnDrop) -> B, edit: impl Fn(&mut Game, Entity)) {
    let (mut game, ledger) = new_game();
    let bundles = (0..70).map(|n| flanked(&ledger, wrap(bomb(&ledger, n == 30))));
    let armed = game.spawn_batch(bundles).nth(30).unwrap();
    assert_eq!(panic_message(|| edit(&mut game, armed)), "drop");
    assert_sound(game, &ledger);
}

#[test]
fn drop_during_despawn() {
    survives_drop(Bomb, |game, armed| game.despawn(armed).unwrap());
    survives_drop(SparseBomb, |game, armed| game.despawn(armed).unwrap());
}

#[test]
fn drop_during_clear() {
    survives_drop(Bomb, |game, _| game.clear());
    survives_drop(SparseBomb, |game, _| game.clear());
    survives_drop(Bomb, |game, _| game.run(|mut bombs: ViewMut<Bomb>| bombs.clear()));
    survives_drop(SparseBomb, |game, _| game.run(|mut bombs: ViewMut<SparseBomb>| bombs.clear()));
}

#[test]
fn drop_during_replacement() {
    let replacement = |game: &Game| flanked(game.resource(), Bomb(bomb(game.resource(), false)));
    survives_drop(Bomb, |game, armed| game.insert(armed, replacement(game)).unwrap());
    survives_drop(Bomb, |game, armed| {
        game.insert(armed, EntityBuilder::new().with(replacement(game))).unwrap();
    });
}

#[test]
fn drop_while_commands_are_applied() {
    survives_drop(Bomb, |game, armed| {
        game.run(|ledger: Res<Ledger>, mut commands: Commands<Game>| {
            commands.spawn(flanked(&ledger, ()));
            commands.remove::<Bomb>(armed);
            commands.spawn(flanked(&ledger, ()));
        });
    });
}

#[test]
fn drop_of_the_world() {
    survives_drop(Bomb, |game, _| *game = Game::new());
    survives_drop(SparseBomb, |game, _| *game = Game::new());
}

#[test]
fn drop_during_a_cascade() {
    let (mut game, ledger) = new_game();
    let root = game.spawn(());
    (0..5).fold(root, |parent, n| game.spawn((ChildOf(parent), Bomb(bomb(&ledger, n == 2)))));
    assert_eq!(panic_message(|| game.despawn(root)), "drop");
    assert_sound(game, &ledger);
}

#[test]
fn drop_of_an_old_event() {
    let (mut game, ledger) = new_game();
    let mut send = |armed| {
        game.run(|mut events: EventWriter<PanicsOnDrop>| {
            events.extend([bomb(&ledger, armed), bomb(&ledger, false)]);
        });
    };
    send(true);
    send(false);
    assert_eq!(panic_message(|| send(false)), "drop");
    send(false);
    assert_sound(game, &ledger);
}

#[test]
fn clone_during_clone_entity() {
    let (mut game, ledger) = new_game();
    let unclonable = Unclonable(PanicsOnClone { token: ledger.token(0), armed: true });
    let original = game.spawn(flanked(&ledger, unclonable));
    assert_eq!(panic_message(|| game.clone_entity(original)), "clone");
    assert_eq!(game.len(), 1);
    assert_sound(game, &ledger);
}

#[test]
fn default_of_a_requirement() {
    let (mut game, ledger) = new_game();
    assert_eq!(panic_message(|| game.spawn(flanked(&ledger, Needy))), "default");
    assert_sound(game, &ledger);
}

#[test]
fn default_of_a_resource() {
    world! { struct Broken { resources: [token: Token, Before = Before(token.clone()), NoDefault] } }
    let ledger = Ledger::new();
    assert_eq!(panic_message(|| Broken::new(ledger.token(0))), "default");
    assert_eq!((ledger.issued(), ledger.live()), (2, 0));
}

#[test]
fn hook_on_insert() {
    let (mut game, ledger) = new_game();
    let bundle = flanked(&ledger, Hooked(ledger.token(ON_INSERT)));
    assert_eq!(panic_message(|| game.spawn(bundle)), "hook");
    assert_sound(game, &ledger);
}

#[test]
fn hook_on_replace_keeps_the_old_value() {
    let (mut game, ledger) = new_game();
    let entity = game.spawn(Hooked(ledger.token(ON_REPLACE)));
    let bundle = flanked(&ledger, Hooked(ledger.token(0)));
    assert_eq!(panic_message(|| game.insert(entity, bundle)), "hook");
    assert_eq!(game.get::<Hooked>(entity).unwrap().0.value, ON_REPLACE);
    assert_sound(game, &ledger);
}

#[test]
fn hook_on_remove_keeps_the_entity_whole() {
    let (mut game, ledger) = new_game();
    let entity = game.spawn(flanked(&ledger, Hooked(ledger.token(ON_REMOVE))));
    assert_eq!(panic_message(|| game.remove::<Hooked>(entity)), "hook");
    assert_eq!(panic_message(|| game.despawn(entity)), "hook");
    assert_eq!(game.signature(entity), Some(Game::signature_of::<(Before, Hooked, After)>()));
    assert_sound(game, &ledger);
}

#[test]
fn iterator_of_a_batch_keeps_the_entities_so_far() {
    for count in [0, 1, 63, 64, 65, 100] {
        let (mut game, ledger) = new_game();
        let bundles = (0..).map(|n| if n < count { flanked(&ledger, ()) } else { panic!("next") });
        assert_eq!(panic_message(|| game.spawn_batch(bundles).len()), "next");
        assert_eq!(game.len(), count);
        assert_sound(game, &ledger);
    }
}

#[test]
fn system_drops_its_commands_and_voids_their_ids() {
    let (mut game, ledger) = new_game();
    let mut promised = Entity::PLACEHOLDER;
    let system = |armed: Res<Armed>, mut commands: Commands<Game>| {
        promised = commands.spawn(flanked(&ledger, ()));
        assert!(!armed.0, "system");
    };
    assert_eq!(panic_message(|| game.run(system)), "system");
    assert_eq!((game.len(), ledger.live()), (0, 0));
    assert_eq!(game.spawn(flanked(&ledger, ())).index(), promised.index());
    assert!(!game.contains(promised));
    assert_sound(game, &ledger);
}

#[test]
fn system_leaves_its_schedule_usable() {
    fn spawn(ledger: Res<Ledger>, mut commands: Commands<Game>) {
        commands.spawn(flanked(&ledger, ()));
    }
    fn fail(_: &mut Before, armed: Res<Armed>) {
        assert!(!armed.0, "system");
    }
    schedule! { struct Frame for Game { spawn, flush, spawn, fail, spawn } }

    let ((mut game, ledger), mut frame) = (new_game(), Frame::new());
    assert_eq!(panic_message(|| frame.run(&mut game)), "system");
    assert_eq!(game.len(), 1);
    game.resource_mut::<Armed>().0 = false;
    frame.run(&mut game);
    assert_eq!(game.len(), 4);
    assert_sound(game, &ledger);
}
