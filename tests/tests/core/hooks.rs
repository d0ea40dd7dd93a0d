//! Hooks on insertion, replacement and removal.

use std::collections::BTreeSet;

use ecs::prelude::*;

/// Writes each of its hooks into the log.
#[derive(Component, Clone)]
#[component(hooks)]
struct Logged(u32);

#[derive(Default)]
struct Log(Vec<String>);

impl Hooks for Logged {
    type Param<'w> = (ResMut<'w, Log>, Query<'w, &'w Name>);

    fn on_insert(&self, entity: Entity, (log, names): &mut Self::Param<'_>) {
        log.0.push(format!("+{}{}", self.0, names.get(entity).map_or("", Name::as_str)));
    }

    fn on_replace(&self, new: &Self, _: Entity, (log, _): &mut Self::Param<'_>) {
        log.0.push(format!("{}>{}", self.0, new.0));
    }

    fn on_remove(&self, entity: Entity, (log, names): &mut Self::Param<'_>) {
        log.0.push(format!("-{}{}", self.0, names.get(entity).map_or("", Name::as_str)));
    }
}

/// Keeps a spatial index, and leaves replacement to the default hook.
#[derive(Component, Clone, Copy)]
#[component(hooks, immutable, sparse)]
struct Cell(u32);

#[derive(Default)]
struct Grid(BTreeSet<(u32, Entity)>);

impl Hooks for Cell {
    type Param<'w> = ResMut<'w, Grid>;

    fn on_insert(&self, entity: Entity, grid: &mut ResMut<Grid>) {
        assert!(grid.0.insert((self.0, entity)));
    }

    fn on_remove(&self, entity: Entity, grid: &mut ResMut<Grid>) {
        assert!(grid.0.remove(&(self.0, entity)));
    }
}

/// Despawns its entity, and spawns the next of a series.
#[derive(Component)]
#[component(hooks)]
struct Fuse(u32);

impl Hooks for Fuse {
    type Param<'w> = (Commands<'w, Game>, EventWriter<'w, u32>);

    fn on_insert(&self, entity: Entity, (commands, sparks): &mut Self::Param<'_>) {
        sparks.send(self.0);
        commands.despawn(entity);
        if let Some(next) = self.0.checked_sub(1) {
            commands.spawn(Fuse(next));
        }
    }
}

world! {
    struct Game { components: [Name, Logged, Cell, Fuse, ChildOf], resources: [Log, Grid], events: [u32] }
}

#[test]
fn hooks_see_the_old_and_the_new_value() {
    let mut game = Game::new();
    let rat = game.spawn(Logged(1));
    game.insert(rat, Logged(2)).unwrap();
    game.get_mut::<Logged>(rat).unwrap().0 = 3;
    assert_eq!(game.remove::<Logged>(rat).unwrap().0, 3);
    assert!(game.remove::<Logged>(rat).is_none());
    game.despawn(rat).unwrap();
    assert!(game.insert(rat, Logged(4)).is_err());
    assert_eq!(game.resource::<Log>().0, ["+1", "1>2", "-3"]);
}

#[test]
fn hooks_see_the_whole_entity_on_spawn_and_despawn() {
    let mut game = Game::new();
    let rat = game.spawn((Logged(1), Name::new(" rat")));
    game.despawn(rat).unwrap();
    assert_eq!(game.resource::<Log>().0, ["+1 rat", "-1 rat"]);
}

#[test]
fn hooks_keep_a_spatial_index_right_through_every_kind_of_edit() {
    #[track_caller]
    fn assert_indexed(game: &Game, count: usize) {
        let cells = game.query_ref::<(&Cell, Entity)>();
        let expected: BTreeSet<_> = cells.iter().map(|(cell, entity)| (cell.0, entity)).collect();
        assert_eq!((&game.resource::<Grid>().0, expected.len()), (&expected, count));
    }

    let mut game = Game::new();
    let all: Vec<_> = game.spawn_batch((0..70).map(Cell)).collect();
    assert_indexed(&game, 70);
    game.spawn(EntityBuilder::new().with((Cell(1), ChildOf(all[0]))));
    game.clone_entity(all[1]).unwrap();
    assert_indexed(&game, 72);
    game.run(|entity: Entity, cell: &Cell, mut commands: Commands<Game>| {
        commands.insert(entity, Cell(cell.0 / 2));
    });
    assert_indexed(&game, 72);
    game.run(|mut commands: Commands<Game>| {
        commands.despawn(all[0]);
        commands.remove::<Cell>(all[1]);
        commands.spawn(Cell(9));
    });
    assert_indexed(&game, 70);
    game.clear();
    assert_indexed(&game, 0);
}

#[test]
fn the_commands_of_hooks_apply_before_the_edit_returns_and_do_not_recurse() {
    let length = if cfg!(miri) { 10 } else { 50_000 };
    let mut game = Game::new();
    game.spawn(Fuse(length));
    assert!(game.is_empty());
    assert!(game.events::<u32>().copied().eq((0..=length).rev()));
}
