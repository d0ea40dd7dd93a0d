//! The ways into a world, each written once for every world, kind and shape.

use std::any::type_name;
use std::iter;

use ecs::data::{ComponentData, DataWorld};
use ecs::inspect::AnyComponent;
use ecs::prelude::*;
use ecs::save::{Format, Load, Save};
use ecs::template::{Loader, Templates};
use ecs_tests::Payload;
use ecs_tests::rig::{burn, spared};

use crate::arenas::Arena;
use crate::kinds::{Kind, Whole};

/// The entities that an entry point finds in its world.
#[derive(Clone, Copy)]
pub struct Cast {
    /// Has no components.
    pub anchor: Entity,
    /// Has every kind, and is linked to `anchor`.
    pub parent: Entity,
    /// Has every kind, and is linked to `parent`.
    pub child: Entity,
    /// Has the plain kinds, in a block of its own.
    pub plain: Entity,
}

impl Cast {
    pub fn spawn<W: Arena>(world: &mut W) -> Self {
        let anchor = world.spawn(());
        let parent = world.spawn(W::everything(anchor));
        let child = world.spawn(W::everything(parent));
        Self { anchor, parent, child, plain: world.spawn(W::plain()) }
    }
}

pub struct Entry<W> {
    pub name: String,
    pub run: fn(&mut W, Cast),
}

fn entry<W>(name: impl Into<String>, run: fn(&mut W, Cast)) -> Entry<W> {
    Entry { name: name.into(), run }
}

/// An iterator that can panic in each of its methods.
struct Fickle<I>(I);

impl<I: Iterator> Iterator for Fickle<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        burn("iterator");
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        burn("iterator");
        self.0.size_hint()
    }
}

pub fn of_kind<W: Arena, K: Kind + In<W>>() -> Vec<Entry<W>> {
    let of = |action| format!("{action} {}", type_name::<K>());
    vec![
        entry(of("remove"), |world, cast| drop(world.remove::<K>(cast.parent).unwrap())),
        entry(of("remove by command"), |world, cast| {
            world.run(|mut commands: ParCommands<W>| commands.remove::<K>(cast.parent));
            assert!(!world.has::<K>(cast.parent));
        }),
    ]
}

pub fn of_plain_kind<W: Arena, K: Kind + In<W>>() -> Vec<Entry<W>> {
    let view = entry(format!("view of {}", type_name::<K>()), |world: &mut W, cast| {
        world.run(|mut view: ViewMut<K>| {
            assert!(view.insert(cast.anchor, K::new(cast.anchor)).unwrap().is_none());
            assert!(view.insert(cast.parent, K::new(cast.anchor)).unwrap().is_some());
            assert!(view.remove(cast.plain).is_some());
            view.clear();
            assert_eq!(view.count(), 0);
        });
    });
    of_kind::<W, K>().into_iter().chain([view]).collect()
}

pub fn of_any_world<W: Arena>() -> Vec<Entry<W>> {
    [spawning(), editing(), systems()].into_iter().flatten().collect()
}

fn spawning<W: Arena>() -> Vec<Entry<W>> {
    vec![
        entry("spawn", |world, cast| {
            let entity = world.spawn(W::everything(cast.parent));
            world.despawn(entity).unwrap();
        }),
        entry("spawn with a dead target", |world, cast| {
            world.despawn(cast.plain).unwrap();
            drop(world.try_spawn(W::everything(cast.plain)));
            world.spawn(W::everything(cast.plain));
        }),
        entry("spawn a batch across blocks", |world, _| {
            let bundles = iter::repeat_with(W::plain).take(66);
            assert_eq!(world.spawn_batch(Fickle(bundles)).count(), 66);
        }),
        entry("spawn a batch one by one", |world, cast| {
            let bundles = [cast.anchor, cast.child].map(W::everything).into_iter();
            assert_eq!(world.spawn_batch(Fickle(bundles)).count(), 2);
        }),
        entry("build", |world, cast| {
            let mut builder = EntityBuilder::new().with(W::everything(cast.anchor));
            builder.insert(W::plain());
            assert!(builder.get::<W::Tracked>().unwrap().number() < W::Payload::NUMBERS);
            assert!(builder.remove::<W::Split>().is_some());
            world.spawn(builder);
            drop(EntityBuilder::new().with(W::everything(cast.anchor)));
        }),
        entry("clone", |world, cast| {
            assert!(world.clone_entity(cast.parent).is_err());
            world.remove::<W::Split>(cast.parent);
            let twin = world.clone_entity(cast.parent).unwrap();
            assert_eq!(world.signature(twin), world.signature(cast.parent));
        }),
    ]
}

fn editing<W: Arena>() -> Vec<Entry<W>> {
    vec![
        entry("insert", |world, cast| world.insert(cast.plain, W::everything(cast.child)).unwrap()),
        entry("replace", |world, cast| {
            world.insert(cast.child, W::everything(cast.anchor)).unwrap();
        }),
        entry("replace from a builder", |world, cast| {
            let builder = EntityBuilder::new().with(W::everything(cast.anchor));
            world.insert(cast.child, builder).unwrap();
        }),
        entry("despawn", |world, cast| world.despawn(cast.child).unwrap()),
        entry("cascade", |world, cast| {
            world.disable(cast.child).unwrap();
            world.despawn(cast.anchor).unwrap();
            world.despawn(cast.plain).unwrap();
        }),
        entry("clear", |world, _| world.clear()),
        entry("inspect", |world, cast| {
            assert!(format!("{:?}", world.debug(cast.parent)).contains("Sparse("));
            for component in AnyComponent::all() {
                component.remove(world, cast.parent);
            }
            assert!(world.signature(cast.parent).unwrap().is_empty());
        }),
        entry("drop the world", |world, _| {
            world.send(W::Payload::fresh());
            *world = W::create(None);
        }),
    ]
}

fn systems<W: Arena>() -> Vec<Entry<W>> {
    vec![
        entry("commands", |world, cast| {
            world.run(|mut commands: Commands<W>| {
                let entity = commands.spawn(W::everything(cast.child));
                commands.insert(entity, W::plain());
                burn("system");
                commands.despawn(cast.plain);
                commands.insert(cast.plain, W::plain());
                let captured = W::Payload::fresh();
                commands.queue(move |world| world.send(captured.clone()));
                commands.spawn(W::plain());
            });
        }),
        entry("events", |world, _| {
            for _ in 0..4 {
                world.run(|mut events: EventWriter<W::Payload>| {
                    events.extend(Fickle(iter::repeat_with(Payload::fresh).take(2)));
                });
            }
            assert_eq!(world.events::<W::Payload>().map(Payload::number).count(), 4);
        }),
        entry("parallel loop", |world, _| {
            world.run(
                |mut all: Query<Entity, With<W::Tracked>>,
                 mut commands: ParCommands<W>,
                 mut events: EventWriter<W::Payload>| {
                    let (outputs, all) = ((&mut commands, &mut events), all.par());
                    all.threshold(0).batch_size(64).for_each_with(outputs, |entity, outputs| {
                        outputs.0.insert(entity, W::Split::new(entity));
                        outputs.1.send(Payload::fresh());
                        burn("system");
                    });
                },
            );
        }),
        entry("parallel fold", |world, _| {
            let mut all = world.query_filtered::<(), With<W::Tracked>>();
            let split = all.par().threshold(0).batch_size(64);
            let step = |sum, ()| {
                burn("system");
                sum
            };
            let combine = |first, second| {
                drop(second);
                first
            };
            split.fold(W::Payload::default, step, combine);
        }),
        entry("schedule", |world, _| W::Frame::default().run(world)),
        entry("parallel schedule", |world, _| W::Frame::default().run_parallel(world)),
        entry("schedule that is left in mid-frame", |world, _| {
            let mut frame = W::Frame::default();
            frame.step(world).unwrap();
            frame.step(world).unwrap();
            *world = W::create(None);
        }),
    ]
}

/// Ends some entities, changes others, and starts new ones.
fn churn<W: Arena>(world: &mut W, cast: Cast) {
    world.despawn(cast.child).unwrap();
    world.insert(cast.plain, W::everything(cast.anchor)).unwrap();
    world.spawn((W::Tracked::new(cast.anchor), W::Split::new(cast.anchor)));
    world.send(W::Payload::fresh());
}

/// Calls `rewind` between other commands. It undoes the earlier ones, and voids the later.
fn interrupt<W: Arena>(world: &mut W, cast: Cast, rewind: impl FnOnce(&mut W) + Send + 'static) {
    let mut rewind = Some(rewind);
    world.run(|mut commands: Commands<W>| {
        commands.remove::<W::Tracked>(cast.plain);
        commands.queue(rewind.take().unwrap());
        commands.spawn(W::plain());
        commands.despawn(cast.plain);
    });
    assert!(world.has::<W::Tracked>(cast.plain));
}

pub fn of_rollback<W: Arena + Rewind>() -> Vec<Entry<W>> {
    fn snapshot<W: Arena + Rewind>(world: &mut W, frame: &W::Frame) -> Snapshot<W, W::Frame> {
        // Commands that a panic has left behind are applied by the next edit.
        let scratch = world.spawn(());
        world.despawn(scratch).unwrap();
        let mut snapshot = Snapshot::new();
        world.snapshot(frame, &mut snapshot).unwrap();
        snapshot
    }
    vec![
        entry("first snapshot", |world, _| {
            let frame = W::Frame::default();
            let snapshot = snapshot(world, &frame);
            spared(|| drop(snapshot));
        }),
        entry("later snapshot", |world, cast| {
            let frame = spared(W::Frame::default);
            let mut snapshot = spared(|| snapshot(world, &frame));
            spared(|| churn(world, cast));
            world.snapshot(&frame, &mut snapshot).unwrap();
        }),
        entry("restore", |world, cast| {
            let mut frame = spared(W::Frame::default);
            let snapshot = spared(|| snapshot(world, &frame));
            spared(|| churn(world, cast));
            world.restore(&mut frame, &snapshot).unwrap();
            assert!(world.has::<W::Tracked>(cast.child));
            spared(|| drop(snapshot));
        }),
        entry("restore from inside a command", |world, cast| {
            let snapshot = spared(|| snapshot(world, &W::Frame::default()));
            interrupt(world, cast, move |world| {
                world.restore(&mut W::Frame::default(), &snapshot).unwrap();
                spared(|| drop(snapshot));
            });
        }),
        entry("checksum", |world, _| _ = world.checksum(&W::Frame::default())),
    ]
}

pub fn of_files<W: Arena + DataWorld>() -> Vec<Entry<W>> {
    fn templates<W: DataWorld>() -> Templates<W> {
        let text = r#"{
            "ref": "All",
            "components": {"Dense": 1, "Sparse": 2, "Key": 0, "Hooked": 1, "Needy": 2},
            "children": [{"components": {"Tracked": 1}}]
        }"#;
        Loader::new().parse([("all.json", text)]).unwrap()
    }
    vec![
        entry("save", |world, cast| {
            let save = Save::of(world).only([cast.parent]).verify(true);
            // A value that lies is found out.
            let outcome = save.to_vec(Format::Ron);
            assert!(matches!(outcome, Ok(_) | Err(ecs::save::SaveError::Value { .. })));
        }),
        entry("load in place", |world, cast| {
            let bytes = spared(|| Save::of(world).to_vec(Format::Postcard).unwrap());
            Load::bytes(&bytes).replace(world).unwrap();
            assert!(world.has::<W::Tracked>(cast.child));
        }),
        entry("load from inside a command", |world, cast| {
            let bytes = spared(|| Save::of(world).to_vec(Format::Postcard).unwrap());
            interrupt(world, cast, move |world| drop(Load::bytes(&bytes).replace(world).unwrap()));
        }),
        entry("merge a save", |world, cast| {
            let part = Save::of(world).only([cast.parent, cast.child]);
            let bytes = spared(|| part.to_vec(Format::Json).unwrap());
            let loaded = Load::bytes(&bytes).resources(true).merge(world).unwrap();
            assert!(world.has::<W::Tracked>(loaded.get(cast.child).unwrap()));
        }),
        entry("template", |world, _| {
            let templates = templates();
            templates.spawn("All", world).unwrap();
            world.run(|mut commands: Commands<W>| templates.spawn("All", &mut commands).is_ok());
        }),
        entry("set by name", |world, cast| {
            for component in ComponentData::all() {
                if let Some(value) = component.get(world, cast.child).unwrap() {
                    component.set(world, cast.child, &value).unwrap();
                }
            }
        }),
    ]
}
