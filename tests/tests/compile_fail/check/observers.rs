use ecs::observer::{Add, On};
use ecs::prelude::*;
use ecs::relation::Linked;

#[derive(Component)]
struct Health(u32);
struct Hit;
struct Miss;
struct Likes;

fn blind(_: &Health) {}
world! { struct NoTrigger { components: [Health], observers: [blind] } }

fn greedy(_: On<Hit>, _: On<Hit>) {}
world! { struct TwoTriggers { events: [Hit], observers: [greedy] } }

fn counting(_: On<Hit>, _: Local<u32>) {}
world! { struct Stateful { events: [Hit], observers: [counting] } }

fn clashing(_: On<Hit>, _: &mut Health, _: Query<&Health>) {}
world! { struct Clash { components: [Health], events: [Hit], observers: [clashing] } }

fn dodge(_: On<Miss>) {}
world! { struct Unlisted { events: [Hit], observers: [dodge] } }

fn born(_: On<Add, Health>) {}
fn view(_: ViewMut<Health>) {}
fn gossip(_: Linked<Likes>) {}
world! { struct Game { components: [Health], observers: [born] } }
schedule! { struct Scheduled for Game { born } }
schedule! { struct Unseen for Game { view } }
schedule! { struct Unlinked for Game { gossip } }

fn keep(hit: On<'static, Hit>) {
    Box::leak(Box::new(hit));
}
world! { struct Escaping { events: [Hit], observers: [keep] } }

fn main() {}
