//! A group, and systems that name no world.

use ecs::observer::{On, Remove};
use ecs::prelude::*;
use ecs::state::State;

#[derive(Component, Rollback)]
#[component(hooks(generic))]
pub struct Fuse(pub u8);

#[derive(Rollback)]
struct Ignites;

#[derive(Rollback, Clone, PartialEq, Default)]
pub enum Alarm {
    #[default]
    Quiet,
    Raised,
}

#[derive(Rollback)]
pub struct Blast;

#[derive(Rollback)]
struct BurnRate(u8);

group! {
    #[rollback]
    #[watch]
    pub struct Armoury {
        components: [Fuse],
        resources: [#[track] BurnRate = BurnRate(2)],
        events: [Blast],
        states: [Alarm],
        links: [Ignites],
        observers: [alert],
    }
}

impl<W: Includes<Armoury>> Hooks<W> for Fuse {
    type Param<'w> = Commands<'w, W>;

    fn on_insert(&self, bomb: Entity, commands: &mut Commands<W>) {
        commands.link(bomb, bomb, Ignites);
    }
}

fn alert(_: On<Remove, Fuse>, mut alarm: ResMut<State<Alarm>>) {
    alarm.set(Alarm::Raised);
}

fn burn(fuse: &mut Fuse, rate: Res<BurnRate>) {
    fuse.0 = fuse.0.saturating_sub(rate.0);
}

fn explode<W: World>(
    fuses: Query<(Entity, &Fuse)>,
    mut commands: ParCommands<W>,
    mut blasts: EventWriter<Blast>,
) {
    for (bomb, _) in fuses.iter().filter(|(_, fuse)| fuse.0 == 0) {
        commands.despawn(bomb);
        blasts.send(Blast);
    }
}

systems! { pub struct Bombs for W where W: Includes<Armoury> { burn, explode::<W> } }
