use ecs::observer::{Add, On};
use ecs::prelude::*;
use ecs::relation::Linked;

#[derive(Component)]
struct Health(u32);
struct Hit;
struct Miss;
struct Likes;

fn blind(_: &Health) {}
// expect: does not say what it observes
world! { struct NoTrigger { components: [Health], observers: [blind] } }

fn greedy(_: On<Hit>, _: On<Hit>) {}
// expect: takes `On` twice
world! { struct TwoTriggers { events: [Hit], observers: [greedy] } }

fn counting(_: On<Hit>, _: Local<u32>) {}
// expect: cannot take a `Local`
world! { struct Stateful { events: [Hit], observers: [counting] } }

fn clashing(_: On<Hit>, _: &mut Health, _: Query<&Health>) {}
// expect: asks for both
world! { struct Clash { components: [Health], events: [Hit], observers: [clashing] } }

fn dodge(_: On<Miss>) {}
// expect: has no event `Miss`
world! { struct Unlisted { events: [Hit], observers: [dodge] } }

fn born(_: On<Add, Health>) {}
fn view(_: ViewMut<Health>) {}
fn gossip(_: Linked<Likes>) {}
world! { struct Game { components: [Health], observers: [born] } }
// expect: list it under `observers`
schedule! { struct Scheduled for Game { born } }
// expect: which `born` observes
schedule! { struct Unseen for Game { view } }
// expect: has no links of the type `Likes`
schedule! { struct Unlinked for Game { gossip } }

fn keep(hit: On<'static, Hit>) {
    Box::leak(Box::new(hit));
}
// expect: not general enough
world! { struct Escaping { events: [Hit], observers: [keep] } }

fn main() {}
