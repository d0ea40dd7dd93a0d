use ecs::event::EventDrain;
use ecs::param::{Ref, ResRef, Single};
use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Camera(f32);
#[derive(Default)]
struct Score(u32);
struct Hit;

world! { struct Game { components: [Position, Camera], resources: [Score], events: [Hit] } }

fn watch_score(_: ResRef<Score>) {}
fn watch_position(_: Query<Ref<Position>>) {}
fn follow(_: &Position, _: Single<&mut Camera>) {}
fn film(_: &Camera) {}
fn pan(_: &Camera, _: Single<&mut Camera>) {}
fn absorb(_: &Position, _: EventDrain<Hit>) {}
fn strike(_: &Position, _: EventWriter<Hit>) {}
fn peek(_: EventDrain<Hit>, _: EventReader<Hit>) {}
fn echo(_: EventDrain<Hit>, _: EventWriter<Hit>) {}

schedule! {
    struct Frame for Game {
        // expect: `Score`, which is not tracked: list it with `#[track]`
        watch_score,
        // expect: `Position`, which is not tracked: add `#[component(track)]`
        watch_position,
        // expect: asks for both `&Camera` and `&mut Camera`
        pan,
        // expect: is `parallel`, so it cannot take `&mut Camera`
        follow.parallel(),
        // expect: fusing `follow` and `film` could change the result
        fuse { follow, film },
        // expect: is `parallel`, so it cannot take `EventDrain<Hit>`
        absorb.parallel(),
        // expect: fusing `absorb` and `strike` could change the result
        fuse { absorb, strike },
        // expect: asks for both `EventDrain<Hit>` and read access to `Hit`
        peek,
        // expect: asks for both `EventDrain<Hit>` and `EventWriter<Hit>`
        echo,
    }
}

fn main() {}
