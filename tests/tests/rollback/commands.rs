//! A restore or a load from inside a command drops the commands after it.

use std::mem;

use ecs::Capacity;
use ecs::prelude::*;
use ecs::save::{Format, Load, Save};

/// When it is inserted, queues a restore and then a despawn of this entity.
#[derive(Component)]
#[component(hooks)]
struct Trap(Entity);

impl Hooks for Trap {
    type Param<'w> = Commands<'w, Game>;

    fn on_insert(&self, _: Entity, commands: &mut Commands<Game>) {
        commands.queue(restore);
        commands.despawn(self.0);
    }
}

/// When it is inserted, queues a move of the world into the `Attic` of a new one.
#[derive(Component)]
#[component(hooks)]
struct Ladder;

impl Hooks for Ladder {
    type Param<'w> = Commands<'w, Game>;

    fn on_insert(&self, _: Entity, commands: &mut Commands<Game>) {
        commands.queue(|game| {
            let old = mem::take(game);
            game.resource_mut::<Attic>().0 = Some(Box::new(old));
        });
    }
}

#[derive(Default)]
struct Kept(Snapshot<Game>);

#[derive(Default)]
struct Attic(Option<Box<Game>>);

world! {
    #[rollback]
    struct Game {
        components: [Name, #[rollback(skip)] Trap, #[rollback(skip)] Ladder],
        resources: [#[rollback(skip)] Kept, #[rollback(skip)] Attic],
    }
}

fn restore(game: &mut Game) {
    let kept = mem::take(game.resource_mut::<Kept>());
    game.restore(&mut (), &kept.0).unwrap();
}

/// A world with a hero and room for two more, which keeps a snapshot of itself.
fn game() -> (Game, Entity) {
    let (mut game, mut kept) = (Game::with_fixed_capacity(Capacity::new(3)), Kept::default());
    let hero = game.spawn(Name::new("hero"));
    game.snapshot(&(), &mut kept.0).unwrap();
    *game.resource_mut() = kept;
    (game, hero)
}

/// Only the hero is there, no slot is lost, and commands work again.
#[track_caller]
fn assert_back(mut game: Game, hero: Entity) {
    assert_eq!((game.len(), game.name(hero)), (1, Some(&Name::new("hero"))));
    game.run(|mut commands: Commands<Game>| {
        commands.spawn(());
        commands.spawn(());
    });
    assert_eq!(game.len(), 3);
}

fn assert_drops_the_rest(change: impl Fn(&mut Game) + Clone + Send + 'static) {
    let (mut game, hero) = game();
    game.run(|mut commands: Commands<Game>| {
        commands.queue(change.clone());
        commands.spawn(());
        commands.despawn(hero);
    });
    assert_back(game, hero);
}

#[test]
fn a_restore_drops_the_commands_after_it() {
    assert_drops_the_rest(restore);
}

#[test]
fn a_load_drops_the_commands_after_it() {
    let bytes = Save::of(&game().0).to_vec(Format::Postcard).unwrap();
    assert_drops_the_rest(move |game| drop(Load::bytes(&bytes).replace(game).unwrap()));
}

#[test]
fn a_restore_in_a_nested_run_drops_the_outer_commands() {
    assert_drops_the_rest(|game| game.run(|mut inner: Commands<Game>| inner.queue(restore)));
}

#[test]
fn a_restore_by_a_hook_drops_its_commands_and_the_outer_ones() {
    let hero = game().1;
    assert_drops_the_rest(move |game| _ = game.spawn(Trap(hero)));
}

#[test]
fn a_restore_drops_the_commands_of_later_systems() {
    fn undo(mut commands: Commands<Game>) {
        commands.queue(restore);
    }
    fn slay(entity: Entity, mut commands: Commands<Game>) {
        commands.despawn(entity);
    }
    schedule! { struct Frame for Game { undo, slay } }

    let (mut game, hero) = game();
    Frame::new().run(&mut game);
    assert_back(game, hero);
}

#[test]
fn commands_that_are_queued_after_the_restore_are_applied() {
    let (mut game, hero) = game();
    game.run(|mut commands: Commands<Game>| {
        commands.queue(move |game| {
            restore(game);
            game.run(|mut commands: Commands<Game>| commands.despawn(hero));
        });
        commands.spawn(());
    });
    assert!(game.is_empty());
}

#[test]
fn a_world_that_a_hook_has_moved_out_applies_the_commands_of_hooks_again() {
    let (mut game, hero) = game();
    game.spawn(Ladder);
    let mut old = game.resource_mut::<Attic>().0.take().unwrap();
    old.spawn(Trap(hero));
    assert_back(*old, hero);
}
