//! Nothing that is borrowed from a world can be made to last for `'static`.

use ecs::prelude::*;
use ecs::{LookupIter, RelatedIter};

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
#[component(soa)]
struct Body { mass: f32 }
#[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
#[component(index)]
struct Cell(u8);
struct Hit;
struct Canvas<'a>(Vec<&'a Position>);

world! { struct Game { components: [Position, Body, Cell, ChildOf], resources: [u32], events: [Hit] } }

fn keep<T: 'static>(_: T) {}
fn keep_in<T: 'static>(_: &mut T) {}

mod by_signature {
    use super::*;

    #[derive(QueryData)] struct Term<'w>(&'w Position);
    #[derive(SystemParam)] struct Parameter<'w>(Res<'w, u32>);

    fn nested(_: (Entity, Option<&'static mut Position>)) {}
    fn lazy(_: Mut<'static, Position>) {}
    fn by_field(_: BodyRef<'static>) {}
    fn term(_: Term<'static>) {}
    fn parameter(_: Parameter<'static>) {}
    fn view(_: ViewMut<'static, Position>) {}
    fn reader(_: EventReader<'static, Hit>) {}
    fn writer(_: EventWriter<'static, Hit>) {}
    fn lookup(_: Lookup<'static, Cell>) {}
    fn related(_: Related<'static, ChildOf>) {}
    fn bounded<'w: 'static>(_: &'w Position) {}
    fn one_lifetime<'w>(_: Query<'w, &'w Position>) {}
    fn condition(_: Res<'static, u32>) -> bool { true }

    schedule! {
        struct Frame for Game {
            // expect: is not general enough
            nested,
            // expect: is not general enough
            lazy,
            // expect: is not general enough
            by_field,
            // expect: is not general enough
            term,
            // expect: is not general enough
            parameter,
            // expect: is not general enough
            view,
            // expect: is not general enough
            reader,
            // expect: is not general enough
            writer,
            // expect: is not general enough
            lookup,
            // expect: is not general enough
            related,
            // expect: is not general enough
            bounded,
            // expect: is not general enough
            one_lifetime,
            // expect: is not general enough
            flush.run_if(condition),
        }
    }
}

mod by_item {
    use super::*;

    // The `'static` of a term is not that of its items.
    fn term(all: Query<&'static Position>) {
        // expect: borrowed data escapes
        keep(all.into_single());
    }

    fn each(all: Query<&'static mut Position>) {
        // expect: borrowed data escapes
        all.into_iter().for_each(keep);
    }

    fn rest(mut all: Query<&'static mut Position>) {
        // expect: borrowed data escapes
        all.for_each_split(|own, _| keep(own));
    }

    fn others(mut all: Query<&'static mut Position>) {
        // expect: borrowed data escapes
        all.for_each_split(|_, rest| keep(rest));
    }

    fn part(mut all: Query<Entity>, mut commands: Commands<Game>) {
        // expect: borrowed data escapes
        all.par().for_each_with(&mut commands, |_, part| keep_in(part));
    }

    fn local(mut kept: Local<Option<LookupIter<'static>>>, cells: Lookup<Cell>) {
        // expect: lifetime may not live long enough
        *kept = Some(cells.get(&Cell(0)));
    }

    fn context(game: &mut Game) {
        fn take(_: RunContext<&'static mut u8>) {}
        let mut short = 0;
        // expect: `short` does not live long enough
        game.run_with(take, &mut &mut short);
    }

    fn slices(all: &Query<BodyRef<'static>>) {
        // expect 2 times: borrowed data escapes
        keep(all.slices().next());
    }

    fn events(mut hits: EventReader<Hit>) {
        // expect: borrowed data escapes
        keep(hits.read().next());
    }

    fn matches(cells: Lookup<Cell>) -> LookupIter<'static> {
        // expect: lifetime may not live long enough
        cells.get(&Cell(0))
    }

    fn sources(children: Related<ChildOf>, parent: Entity) -> RelatedIter<'static> {
        // expect: lifetime may not live long enough
        children.get(parent)
    }

    fn direct(game: &mut Game, entity: Entity) {
        // expect: borrowed data escapes
        keep(game.query_one::<&'static Position>(entity));
    }
}

mod by_derive {
    use super::*;

    type Forever = &'static Position;
    type Kept = Res<'static, u32>;

    // expect: lifetime may not live long enough
    #[derive(QueryData)] struct Aliased(Forever);
    // expect: lifetime may not live long enough
    #[derive(QueryData)] struct Nested<'w>(&'w Cell, Option<&'static Position>);
    // expect: lifetime may not live long enough
    #[derive(SystemParam)] struct AliasedParameter(Kept);
    // expect: lifetime bound not satisfied
    #[derive(SystemParam)] struct Bounded<'w: 'static>(Res<'w, u32>);
    // expect: lifetime may not live long enough
    #[derive(SystemParam)] struct IntoContext<'w>(RunContext<'w, Canvas<'w>>, Query<'w, &'w Position>);
}

fn main() {}
