//! Groups and sets of systems from modules that know neither the world nor each other.

use ecs::prelude::*;

mod fire {
    use ecs::{Includes, prelude::*};

    #[derive(Component)]
    #[component(requires(Timer))]
    pub struct Burning;
    #[derive(Component, Default)]
    struct Timer(u8);
    struct Settings(u8);
    struct Expired(Entity);
    pub struct LastVictim(pub Entity);

    group! {
        pub struct Fire {
            components: [Burning, #[cfg(false)] Undefined, Timer],
            resources: [Settings = Settings(2), Option<LastVictim>],
            events: [Expired],
        }
    }

    fn burn(
        entity: Entity,
        timer: &mut Timer,
        limit: Res<Settings>,
        mut out: EventWriter<Expired>,
    ) {
        timer.0 += 1;
        if timer.0 == limit.0 {
            out.send(Expired(entity));
        }
    }

    fn consume<W: World + Includes<Fire>>(
        mut expired: EventReader<Expired>,
        mut last: ResMut<Option<LastVictim>>,
        mut commands: Commands<W>,
    ) {
        for &Expired(entity) in expired.read() {
            *last = Some(LastVictim(entity));
            commands.despawn(entity);
        }
    }

    systems! { pub struct Step for W where W: Includes<Fire> { burn, consume::<W> } }
}

mod clock {
    use ecs::{Includes, prelude::*};

    #[derive(Component)]
    pub struct Timer(pub u64);
    struct Settings(u64);

    group! { pub struct Clock { components: [Timer], resources: [Settings = Settings(1000)] } }

    fn tick(timer: &mut Timer, step: Res<Settings>) {
        timer.0 += step.0;
    }

    systems! { pub struct Step for W where W: Includes<Clock> { tick } }
}

world! { struct Game { components: [Name], resources: [u8 = 9], groups: [fire::Fire, clock::Clock] } }
world! { struct Reversed { groups: [clock::Clock, fire::Fire] } }

schedule! { struct Frame for Game { fire::Step, clock::Step } }
schedule! { struct ReversedFrame for Reversed { clock::Step, fire::Step } }

fn play<W, S>(world: &mut W, mut frame: S)
where
    W: World + ecs::Includes<fire::Fire> + ecs::Includes<clock::Clock>,
    S: Schedule<World = W, Output = ()> + ecs::SystemSet<W>,
{
    let log = world.spawn((fire::Burning, clock::Timer(0)));
    frame.run(world);
    assert_eq!(world.get::<clock::Timer>(log).unwrap().0, 1000);
    assert!(world.resource::<Option<fire::LastVictim>>().is_none());
    frame.run(world);
    assert!(!world.contains(log));
    assert_eq!(world.resource::<Option<fire::LastVictim>>().as_ref().unwrap().0, log);
}

#[test]
fn private_and_same_named_types_work_wherever_their_group_is_placed() {
    let mut game = Game::new();
    play(&mut game, Frame::new());
    assert_eq!(*game.resource::<u8>(), 9);
    play(&mut Reversed::new(), ReversedFrame::new());
}

#[test]
fn members_are_numbered_after_the_worlds_own_and_named_by_their_group() {
    assert_eq!((Game::COMPONENT_COUNT, Game::index_of::<clock::Timer>()), (4, 3));
    assert_eq!((Reversed::COMPONENT_COUNT, Reversed::index_of::<clock::Timer>()), (3, 0));

    let mut game = Game::new();
    let log = game.spawn((Name::new("log"), fire::Burning, clock::Timer(0)));
    let signature = format!("{:?}", game.signature(log).unwrap());
    assert_eq!(signature, "{Name, Fire::Burning, Fire::Timer, Clock::Timer}");
}
