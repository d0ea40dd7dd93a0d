//! Applies each operation to a world and to the model, and compares what they return.

use ecs::__private::testing::skip_ticks;
use ecs::data::DataWorld;
use ecs::save::{Format, Load, Save};
use ecs::{Error, SystemSet, prelude::*};
use ecs_tests::Ledger;

use crate::components::{HasValues, Kind, Parts, PartsBundle, Reports, Value, with_type};
use crate::links::Links;
use crate::model::{Model, Time};
use crate::operation::{Edit, Operation, Tidy};
use crate::teams::Teams;
use crate::{bulk, compare, copies};

/// A world under test.
pub trait Subject: HasValues + DataWorld {
    /// A schedule that runs `watch`.
    type Watcher: Schedule<World = Self, Output = ()> + SystemSet<Self> + Default;
    /// Its relations, in the order of `Link::ALL`. Edits of one that it lacks are skipped.
    const LINKS: &[Links<Self>];
    const TEAMS: Option<Teams<Self>> = None;

    fn create(is_fixed: bool) -> Self;

    /// Without rollback there are none.
    fn detour(_: &mut Trial<Self>, _: &[Operation]) {}
}

/// What holds for a whole script.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub packs: bool,
    pub is_fixed: bool,
}

pub struct Trial<W: Subject> {
    world: W,
    is_fixed: bool,
    model: Model,
    ledger: Ledger,
    /// Each with the time of its last run.
    watchers: [(W::Watcher, Time); 2],
}

impl<W: Subject> Trial<W> {
    pub fn run(Setup { packs, is_fixed }: Setup, script: &[Operation]) {
        let (world, mut model, ledger) = (W::create(is_fixed), Model::default(), Ledger::new());
        model.may_pack = packs;
        copies::LEDGER.set(ledger.clone());
        let mut trial = Self { world, is_fixed, model, ledger, watchers: Default::default() };
        for operation in script {
            trial.apply(operation);
            assert_eq!(compare::everything(&trial.world, &trial.model), trial.ledger.live());
        }
        (0..trial.watchers.len()).for_each(|watcher| trial.watch(watcher));
        drop(trial.world);
        assert_eq!(trial.ledger.live(), 0);
    }

    fn apply(&mut self, operation: &Operation) {
        let Self { world, model, ledger, .. } = self;
        match *operation {
            Operation::Edit(ref edit) => self.edit(edit),
            Operation::Commands(ref edits) => world.run(|mut commands: Commands<W>| {
                edits.iter().for_each(|edit| queue(edit, &mut commands, model, ledger));
            }),
            Operation::Build(ref parts) => {
                let builder = EntityBuilder::new().with(PartsBundle::new(ledger, parts));
                model.spawn(world.spawn(builder), parts);
            }
            Operation::MixedBatch(ref batch) => {
                let ids =
                    world.spawn_batch(batch.iter().map(|parts| PartsBundle::new(ledger, parts)));
                assert_eq!(ids.len(), batch.len());
                ids.zip(batch).for_each(|(entity, parts)| model.spawn(entity, parts));
            }
            Operation::UniformBatch(kind, count) => self.uniform_batch(kind, count),
            Operation::DespawnRun(first, count) => {
                let run = model.live.range(model.pick(first)..).take(count);
                for entity in run.map(|(&entity, _)| entity).collect::<Vec<_>>() {
                    assert_eq!(world.despawn(entity), model.despawn(entity));
                }
            }
            Operation::Clone(pick) => {
                let original = model.pick(pick);
                let expected = match model.live.get(&original) {
                    None => Err(Error::NoSuchEntity(original)),
                    Some(record) if record.has(Kind::Fields) => {
                        Err(Error::NotClone { component: "Values::Fields" })
                    }
                    Some(_) => Ok(()),
                };
                let clone = world.clone_entity(original);
                assert_eq!(clone.map(|clone| model.spawn_clone(clone, original)), expected);
            }
            Operation::Clear => {
                world.clear();
                model.select(|_| true).into_iter().for_each(|entity| _ = model.despawn(entity));
            }
            Operation::InsertIfNew(pick, ref parts) => {
                let (entity, mut new) = (model.pick(pick), parts.clone());
                new.retain(|&kind, _| {
                    model.live.get(&entity).is_none_or(|record| !record.has(kind))
                });
                let inserted = world.insert_if_new(entity, PartsBundle::new(ledger, parts));
                assert_eq!(inserted.map_err(Error::from), model.insert(entity, &new));
            }
            Operation::Take(pick, kind) => {
                let entity = model.pick(pick);
                let taken =
                    with_type!(kind, T => world.take::<(T,)>(entity).map(|(old,)| old.value()));
                assert_eq!(taken, model.remove(entity, kind));
            }
            Operation::Write(pick, kind, value) => {
                let entity = model.pick(pick);
                let written = with_type!(kind, T => T::write(world, entity, value));
                assert_eq!(written, model.write(entity, kind, value));
            }
            Operation::WriteAll(kind, value) => {
                with_type!(kind, T => T::write_all(world, value));
                for entity in model.select(|record| !record.is_disabled) {
                    model.write(entity, kind, value);
                }
            }
            Operation::ViewSet(pick, kind, value) => {
                let entity = model.pick(pick);
                with_type!(kind, T => world.run(|mut view: ViewMut<T>| {
                    set_in_view(&mut view, model, ledger, (entity, kind, value));
                }));
            }
            Operation::ViewClear(kind) => {
                with_type!(kind, T => world.run(|mut view: ViewMut<T>| view.clear()));
                model
                    .select(|_| true)
                    .into_iter()
                    .for_each(|entity| _ = model.remove(entity, kind));
            }
            Operation::SkipTicks(ticks) => skip_ticks(world, ticks),
            Operation::Watch(watcher) => self.watch(watcher),
            Operation::Join(pick, team) => {
                let Some(teams) = W::TEAMS else { return };
                (teams.join)(world, model.pick(pick), team);
                model.join(model.pick(pick), Some(team));
            }
            Operation::JoinAll(team) => {
                let Some(teams) = W::TEAMS else { return };
                let enabled = model.select(|record| !record.is_disabled);
                assert_eq!((teams.set)(world, team), enabled.len());
                enabled.into_iter().for_each(|entity| model.join(entity, team));
            }
            Operation::Detour(ref operations) => W::detour(self, operations),
            Operation::Reload(format) => self.reload(format),
        }
    }

    pub fn detour(&mut self, operations: &[Operation])
    where
        W: Rewind,
    {
        let (mut snapshot, saved, before) = (Snapshot::new(), self.model.clone(), self.order());
        self.world.snapshot(&(), &mut snapshot).unwrap();
        let checksum = self.world.checksum(&());
        for operation in operations {
            self.apply(operation);
            compare::everything(&self.world, &self.model);
        }
        self.world.restore(&mut (), &snapshot).unwrap();
        self.model.restore(saved);
        assert_eq!((self.order(), self.world.checksum(&())), (before, checksum));
        // Skipped components keep the ticks of the detour, which must not lie in the future.
        skip_ticks(&mut self.world, 1 << 20);
    }

    fn reload(&mut self, format: Format) {
        let (bytes, before) = (Save::of(&self.world).to_vec(format).unwrap(), self.order());
        (self.world, self.watchers) = (W::create(self.is_fixed), Default::default());
        Load::bytes(&bytes).replace(&mut self.world).unwrap();
        self.model.reload();
        assert_eq!(self.order(), before);
    }

    fn order(&self) -> Vec<Entity> {
        self.world.query_filtered_ref::<Entity, IncludeDisabled>().iter().collect()
    }

    fn edit(&mut self, edit: &Edit) {
        let Self { world, model, ledger, .. } = self;
        match *edit {
            Edit::Spawn(ref parts) => {
                model.spawn(world.spawn(PartsBundle::new(ledger, parts)), parts)
            }
            Edit::Despawn(pick) => {
                let entity = model.pick(pick);
                assert_eq!(world.despawn(entity), model.despawn(entity));
            }
            Edit::Insert(pick, ref parts) => {
                let entity = model.pick(pick);
                let inserted = world.insert(entity, PartsBundle::new(ledger, parts));
                assert_eq!(inserted.map_err(Error::from), model.insert(entity, parts));
            }
            Edit::Remove(pick, kind) => {
                let entity = model.pick(pick);
                let removed =
                    with_type!(kind, T => world.remove::<T>(entity).map(|old| old.value()));
                assert_eq!(removed, model.remove(entity, kind));
            }
            Edit::Disable(pick) => {
                let entity = model.pick(pick);
                assert_eq!(world.disable(entity), model.set_disabled(entity, true));
            }
            Edit::Enable(pick) => {
                let entity = model.pick(pick);
                assert_eq!(world.enable(entity), model.set_disabled(entity, false));
            }
            Edit::Link(link, from, to) => {
                let Some(links) = W::LINKS.get(link as usize) else { return };
                let (entity, target) = (model.pick(from), model.pick(to));
                assert_eq!((links.insert)(world, entity, target), model.link(link, entity, target));
            }
            Edit::Unlink(link, pick) => {
                let Some(links) = W::LINKS.get(link as usize) else { return };
                let entity = model.pick(pick);
                assert_eq!((links.remove)(world, entity), model.unlink(link, entity));
            }
            Edit::Where(filter, bulk) => {
                assert_eq!(bulk::apply(world, filter, bulk, ledger), model.edit_where(filter, bulk))
            }
            Edit::Tidy(tidy) => tidier(tidy, model)(world),
        }
    }

    fn uniform_batch(&mut self, kind: Kind, count: u32) {
        let Self { world, model, ledger, .. } = self;
        let ids: Vec<_> = with_type!(kind, T => {
            world.spawn_batch((0..count).map(|n| T::new(ledger, n))).collect()
        });
        assert_eq!(ids.len(), count as usize);
        (0..).zip(ids).for_each(|(n, entity)| model.spawn(entity, &Parts::from([(kind, n)])));
    }

    fn watch(&mut self, watcher: usize) {
        let (schedule, last_run) = &mut self.watchers[watcher];
        schedule.run(&mut self.world);
        compare::changes(self.world.resource::<Reports>(), &self.model, *last_run);
        *last_run = self.model.now;
    }
}

/// Commands apply in recorded order, so the model can take each one as it is recorded.
fn queue<W: Subject>(edit: &Edit, commands: &mut Commands<W>, model: &mut Model, ledger: &Ledger) {
    match *edit {
        Edit::Spawn(ref parts) => {
            model.spawn(commands.spawn(PartsBundle::new(ledger, parts)), parts)
        }
        Edit::Despawn(pick) => {
            commands.despawn(model.pick(pick));
            _ = model.despawn(model.pick(pick));
        }
        Edit::Insert(pick, ref parts) => {
            commands.insert(model.pick(pick), PartsBundle::new(ledger, parts));
            _ = model.insert(model.pick(pick), parts);
        }
        Edit::Remove(pick, kind) => {
            with_type!(kind, T => commands.remove::<T>(model.pick(pick)));
            model.remove(model.pick(pick), kind);
        }
        Edit::Disable(pick) => {
            commands.disable(model.pick(pick));
            _ = model.set_disabled(model.pick(pick), true);
        }
        Edit::Enable(pick) => {
            commands.enable(model.pick(pick));
            _ = model.set_disabled(model.pick(pick), false);
        }
        Edit::Link(link, from, to) => {
            let Some(links) = W::LINKS.get(link as usize) else { return };
            (links.queue_insert)(commands, model.pick(from), model.pick(to));
            _ = model.link(link, model.pick(from), model.pick(to));
        }
        Edit::Unlink(link, pick) => {
            let Some(links) = W::LINKS.get(link as usize) else { return };
            (links.queue_remove)(commands, model.pick(pick));
            model.unlink(link, model.pick(pick));
        }
        Edit::Where(filter, bulk) => {
            bulk::queue(commands, filter, bulk, ledger);
            model.edit_where(filter, bulk);
        }
        Edit::Tidy(tidy) => commands.queue(tidier(tidy, model)),
    }
}

fn tidier<W: World>(tidy: Tidy, model: &mut Model) -> impl FnOnce(&mut W) + Send + use<W> {
    let may_pack = model.may_pack;
    model.has_packed |= may_pack && !matches!(tidy, Tidy::ShrinkToFit);
    move |world| match tidy {
        Tidy::ShrinkToFit => world.shrink_to_fit(),
        Tidy::Pack if may_pack => world.pack(),
        Tidy::PackSteps(count) if may_pack => (0..count).for_each(|_| world.pack_step()),
        Tidy::Pack | Tidy::PackSteps(_) => {}
    }
}

fn set_in_view<T: Value>(
    view: &mut ViewMut<T>,
    model: &mut Model,
    ledger: &Ledger,
    (entity, kind, value): (Entity, Kind, Option<u32>),
) {
    let number = |old: Option<T>| old.map(|old| old.value());
    let Some(value) = value else {
        return assert_eq!(number(view.remove(entity)), model.remove(entity, kind));
    };
    let old = model.value(entity, kind);
    let expected = model.insert(entity, &Parts::from([(kind, value)])).map(|()| old);
    assert_eq!(
        view.insert(entity, T::new(ledger, value)).map(number).map_err(Error::from),
        expected
    );
}
