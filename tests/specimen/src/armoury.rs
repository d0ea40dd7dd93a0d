//! A group, and systems that name no world.

use ecs::prelude::*;

#[derive(Component, Rollback)]
pub struct Fuse(pub u8);

#[derive(Rollback)]
pub struct Blast;

#[derive(Rollback)]
struct BurnRate(u8);

group! {
    #[rollback]
    pub struct Armoury { components: [Fuse], resources: [BurnRate = BurnRate(2)], events: [Blast] }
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
