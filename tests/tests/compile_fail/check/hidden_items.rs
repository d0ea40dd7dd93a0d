//! What is hidden or generated gives safe code no way past the checks.

use std::mem;
use std::rc::Rc;

use ecs::prelude::*;
use ecs::rollback::Bitwise;
use ecs::{__private as private, EventIn, ReadOnlyQueryData, ResourceIn, SystemParamIn};

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Stranger;
#[derive(QueryData)]
struct Mover<'w>(&'w mut Position);

world! { struct Game { components: [Position], resources: [u32] } }
world! { struct Other { components: [Position], resources: [u32] } }
group! { struct Library {} }

fn idle() {}

schedule! { struct Frame for Game { idle } }
schedule! { struct Empty for Game {} }

// expect: requires an `unsafe impl` declaration
impl In<Game> for Stranger { const INDEX: usize = 0; }
// expect: requires an `unsafe impl` declaration
impl ResourceIn<Game> for String { const PLACE: private::Place = <u32 as ResourceIn<Game>>::PLACE; }
// expect: requires an `unsafe impl` declaration
impl EventIn<Game> for u32 { const PLACE: private::Place = <u32 as ResourceIn<Game>>::PLACE; }
// expect: requires an `unsafe impl` declaration
impl Includes<Library> for Game {
    const FIRST_COMPONENT: usize = 0;
    const FIRST_SHARED: private::Place = private::Place { index: 0, offset: 0, is_tracked: false };
}
// expect: requires an `unsafe impl` declaration
impl Component for Frame { type Wiring = (); const NAME: &str = ""; }
// expect: requires an `unsafe impl` declaration
impl ecs::QueryFilter for Mover<'_> {}
// expect: requires an `unsafe impl` declaration
impl ecs::Relation for Position { fn target(&self) -> Entity { Entity::PLACEHOLDER } }
// expect: requires an `unsafe impl` declaration
impl ecs::SystemSet<Other> for Frame {
    const STEPS: &[private::Step] = &[];
    fn run_steps(_: &mut private::Runner) -> Result<(), ecs::SystemError> { Ok(()) }
}
// expect: requires an `unsafe impl` declaration
impl ReadOnlyQueryData for Mover<'_> {}

fn unsafe_items(env: &private::Env, entry: private::Block, state: *mut ()) {
    // expect: is unsafe and requires unsafe
    <&Position as SystemParamIn<Game>>::fetch(env, state);
    // expect: is unsafe and requires unsafe
    <&Position as SystemParam>::item(&entry, 0);
    // expect: is unsafe and requires unsafe
    <&Position as ecs::SliceData>::slices(&entry, 0, 1);
    // expect: is unsafe and requires unsafe
    private::field::<u8>(entry, 0, 0, 1);
    // expect: is unsafe and requires unsafe
    private::fetch_once::<Game, (), Res<u32>>(env, state);
    // expect: is unsafe and requires unsafe
    Bitwise::<&mut u8>::of_parts(true);
}

fn buffers(mut commands: &mut Commands<Game>) {
    // expect: is unsafe and requires unsafe
    ecs::Fork::fork(&mut commands, 1);
    // expect: is unsafe and requires unsafe
    ecs::Fork::detach(&mut commands);
}

fn generated_fields(game: &mut Game, other: &mut Other, frame: &mut Frame, empty: &mut Empty) {
    // expect: expected `&mut Store<Game>`, found `&mut Store<Other>`
    mem::swap(&mut game.store, &mut other.store);
    // expect: expected `&mut ScheduleState<Frame>`, found `&mut ScheduleState<Empty>`
    mem::swap(&mut frame.state, &mut empty.state);
    // expect: is private
    let _ = &game.store.shared;
    // expect: is private
    let _ = &frame.state.0;
}

mod owner {
    #[derive(ecs::Component)]
    #[component(soa)]
    pub struct Span { len: usize }
}

fn private_field(span: owner::SpanMut) {
    // expect: field `len` of struct `SpanMut` is private
    *span.len = usize::MAX;
}

// A proof that one type can be copied bit by bit does not pass for another.
struct Unique(Box<u8>);

impl Rollback for Unique {
    // expect: expected `Bitwise<Unique>`, found `Bitwise<u8>`
    const BITWISE: Bitwise<Self> = Bitwise::<u8>::YES;
    fn duplicate(&self) -> Self { Self(self.0.clone()) }
    fn digest(&self, _: &mut ecs::rollback::Digest) {}
}

fn claim() {
    // expect: `Unique: Copy`
    Bitwise::<Unique>::YES;
}

mod false_answers {
    use super::*;

    trait Lie { const THREAD_SAFE: bool = true; const COPY: bool = true; }
    impl<T> Lie for private::Probe<T> {}

    // expect: multiple applicable items in scope
    world! { struct Threaded { resources: [Rc<u8>] } }

    // expect: multiple applicable items in scope
    #[derive(Rollback)] struct Copied(#[rollback(no_digest)] std::mem::ManuallyDrop<String>);
}

fn main() {}
