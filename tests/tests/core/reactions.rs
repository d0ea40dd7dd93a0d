//! What hooks see of an edit, and when their commands apply.

use ecs::event::SkippedCommand;
use ecs::relation::Child;
use ecs::{Error, prelude::*};
use ecs_tests::panic_message;

#[derive(Default)]
struct Log(Vec<String>);

/// Logs the names on its entity and on its parent, and how many entities there are.
#[derive(Component, Clone)]
#[component(hooks)]
struct Spy(u32);

type Sight<'w> =
    (ResMut<'w, Log>, Query<'w, &'static Name>, Related<'w, ChildOf>, Query<'w, Entity>);

impl Spy {
    fn log(&self, sign: char, me: Entity, (log, names, tree, all): &mut Sight<'_>) {
        let path = [me].into_iter().chain(tree.ancestors(me));
        let path: String = path.map(|entity| names.get(entity).map_or("?", Name::as_str)).collect();
        log.0.push(format!("{sign}{} {path} {}", self.0, all.count()));
    }
}

impl Hooks for Spy {
    type Param<'w> = Sight<'w>;

    fn on_insert(&self, me: Entity, param: &mut Self::Param<'_>) {
        self.log('+', me, param);
    }

    fn on_remove(&self, me: Entity, param: &mut Self::Param<'_>) {
        self.log('-', me, param);
    }
}

#[derive(Component, Default)]
#[component(requires(Name = Name::new("n")))]
struct Named;

#[derive(Component)]
#[component(requires(Named))]
struct Famous;

/// Causes the next of a series, and logs after that.
#[derive(Component)]
#[component(hooks)]
struct Step {
    left: u32,
    by_closure: bool,
}

impl Hooks for Step {
    type Param<'w> = Commands<'w, Game>;

    fn on_insert(&self, _: Entity, commands: &mut Commands<Game>) {
        let Self { left, by_closure } = *self;
        match left.checked_sub(1).map(|left| Self { left, by_closure }) {
            Some(next) if by_closure => commands.queue(|game| _ = game.spawn(next)),
            Some(next) => _ = commands.spawn(next),
            None => {}
        }
        commands.queue(move |game| game.resource_mut::<Log>().0.push(left.to_string()));
    }
}

/// Queues a spawn when it goes, and panics when it is dropped.
#[derive(Component)]
#[component(hooks)]
struct Fragile;

impl Hooks for Fragile {
    type Param<'w> = Commands<'w, Game>;

    fn on_remove(&self, _: Entity, commands: &mut Commands<Game>) {
        commands.spawn(());
    }
}

impl Drop for Fragile {
    fn drop(&mut self) {
        panic!("broken");
    }
}

world! {
    struct Game {
        components: [Spy, Name, ChildOf, Named, Famous, Step, Fragile],
        resources: [Log],
        events: [SkippedCommand],
    }
}

fn log(game: &mut Game) -> Vec<String> {
    std::mem::take(&mut game.resource_mut::<Log>().0)
}

#[test]
fn an_insertion_shows_requirements_at_any_depth_and_children() {
    let mut game = Game::new();
    game.spawn((Spy(1), Famous));
    game.spawn((Famous, Spy(2)));
    game.spawn((Child((Spy(4), Famous)), Spy(3), Name::new("p")));
    assert_eq!(log(&mut game), ["+1 n 1", "+2 n 2", "+3 p 4", "+4 np 4"]);
}

#[test]
fn a_replacement_is_a_removal_before_the_edit_and_an_insertion_after() {
    let mut game = Game::new();
    let [a, b] = ["a", "b"].map(|name| game.spawn(Name::new(name)));
    let me = game.spawn((Spy(1), ChildOf(a)));
    game.insert(me, (Spy(2), ChildOf(b))).unwrap();
    game.insert(me, (ChildOf(a), Name::new("m"), Spy(3))).unwrap();
    assert_eq!(log(&mut game)[1..], ["-1 ?a 3", "+2 ?b 3", "-2 ?b 3", "+3 ma 3"]);
}

#[test]
fn calling_the_default_on_replace_by_hand_does_both_halves() {
    let mut game = Game::new();
    let me = game.spawn(());
    game.run(|mut param: Sight<'_>| Spy(1).on_replace(&Spy(2), me, &mut param));
    assert_eq!(log(&mut game), ["-1 ? 1", "+2 ? 1"]);
}

#[test]
fn a_removal_shows_the_world_before_any_of_the_edit() {
    let edits: [fn(&mut Game, Entity); 5] = [
        |game, root| game.despawn(root).unwrap(),
        |game, root| game.despawn_children(root).unwrap(),
        |game, _| game.clear(),
        |game, _| _ = game.remove_where::<(Name, ChildOf, Spy), With<Spy>>(),
        |game, root| _ = Game::new().move_from(game, [root]).unwrap(),
    ];
    for edit in edits {
        let mut game = Game::new();
        let leaf = |number| Child((Spy(number), Name::new("l")));
        let root = game.spawn((Name::new("r"), Child((Name::new("b"), leaf(1), leaf(2)))));
        log(&mut game);
        edit(&mut game, root);
        assert_eq!(log(&mut game), ["-1 lbr 4", "-2 lbr 4"]);
    }
}

#[test]
fn the_commands_of_a_hook_come_before_the_next_at_any_depth() {
    let left = if cfg!(miri) { 40 } else { 100_000 };
    for by_closure in [false, true] {
        let mut game = Game::new();
        game.spawn(Step { left, by_closure });
        assert!(log(&mut game).into_iter().eq((0..=left).map(|number| number.to_string())));
    }
}

#[test]
fn a_panic_in_a_cascade_leaves_nothing_for_later() {
    let mut game = Game::new();
    let other = game.spawn(ChildOf(Entity::PLACEHOLDER));
    assert!(!game.contains(other));
    let parent = game.spawn((Child(()), Child(Fragile), Child(Child(()))));
    assert_eq!(panic_message(|| game.despawn(parent)), "broken");
    assert!(game.is_empty());
    game.spawn(Spy(1));
    assert_eq!(game.len(), 1);
}

#[test]
fn what_is_skipped_is_reported_with_its_cause() {
    let mut game = Game::new();
    let [dead, me] = [(); 2].map(|()| game.spawn(()));
    game.despawn(dead).unwrap();
    game.run(|mut commands: Commands<Game>| {
        commands.despawn(dead);
        commands.remove::<Name>(dead);
        commands.disable_tree(dead);
        commands.insert(me, (ChildOf(me), Name::new("kept")));
        commands.insert(me, ChildOf(dead));
    });
    let (gone, cycle) = (Error::NoSuchEntity(dead), Error::Cycle { entity: me, target: me });
    assert!(game.events::<SkippedCommand>().map(|it| (it.name, it.entity, it.error)).eq([
        ("despawn", dead, gone),
        ("remove", dead, gone),
        ("disable_tree", dead, gone),
        ("ChildOf", me, cycle),
        ("ChildOf", me, gone),
    ]));
    assert!(game.has::<Name>(me));
}
