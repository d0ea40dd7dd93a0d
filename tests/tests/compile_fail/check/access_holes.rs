//! A conflict is found however its two uses are disguised.

use ecs::prelude::*;

#[derive(Component)]
#[component(track)]
struct A(f32);
#[derive(Component)]
struct B;
#[derive(Component)]
struct C;
#[derive(Component)]
#[component(soa)]
struct Body { mass: f32 }
#[derive(Component)]
struct Shared;
struct Target;
struct Hit;

group! { struct Library { components: [Shared], resources: [Option<Target>], events: [Hit] } }
world! { struct Game { components: [A, B, C, Body], resources: [u32], groups: [Library] } }

mod aliases {
    use super::*;
    use super::A as Renamed;

    type Same = A;
    type Writer<'w, T> = Query<'w, &'static mut T>;
    type Projected = <Vec<A> as IntoIterator>::Item;

    fn aliased(_: &mut A, _: &Same) {}
    fn imported(_: &mut A, _: &Renamed) {}
    fn generic(_: Writer<A>, _: Writer<Same>) {}
    fn projected(_: &mut A, _: &Projected) {}
    fn instantiated<T: Component, U: Component>(_: &mut T, _: &U) {}
    fn lazy(_: Mut<A>, _: &A) {}
    fn by_field(_: BodyMut, _: BodyRef) {}
    fn grouped(_: &mut Shared, _: Query<&Shared>) {}
    fn optional_resource(_: ResMut<Option<Target>>, _: Res<Option<Target>>) {}
    fn two_writers(_: EventWriter<Hit>, _: EventWriter<Hit>) {}

    schedule! {
        struct Frame for Game {
            // expect: asks for both `&mut A` and `&A`
            aliased,
            // expect: asks for both `&mut A` and `&A`
            imported,
            // expect: asks for both `&mut A` and `&mut A`
            generic,
            // expect: asks for both `&mut A` and `&A`
            projected,
            // expect: asks for both `&mut A` and `&A`
            instantiated::<A, Same>,
            instantiated::<A, B>,
            // expect: asks for both `&mut A` and `&A`
            lazy,
            // expect: asks for both `&mut Body` and `&Body`
            by_field,
            // expect: asks for both `&mut Library::Shared` and `&Library::Shared`
            grouped,
            // expect: asks for both `ResMut<Library::Option<Target>>`
            optional_resource,
            // expect: asks for both `EventWriter<Library::Hit>` and `EventWriter<Library::Hit>`
            two_writers,
        }
    }
}

mod nesting {
    use super::*;

    fn deep_terms(_: Query<((((&mut A,),), &B), (Entity, (&A,)))>) {}
    fn deep_parameters(_: ((Query<&mut A>,), Res<u32>), _: ((), (Query<&A>,))) {}
    fn filter_of_a_third(_: Query<&mut A, With<B>>, _: Query<&A>, _: Query<&C, Without<B>>) {}
    fn filter_of_the_system(_: Without<B>, _: Query<&mut A>, _: Query<&A, With<B>>) {}
    fn filter_of_a_query(_: &mut A, _: Query<&C, Without<B>>, _: Query<&A, With<B>>) {}
    fn last_of_three(_: Query<&mut A, With<B>>, _: Query<&A, Without<B>>, _: Query<&A, With<C>>) {}
    fn same_filter(_: Query<&mut A, Without<B>>, _: Query<&A, Without<B>>) {}
    fn disabled(_: Query<&mut A, IncludeDisabled>, _: Query<&A>) {}
    fn condition(_: ResMut<u32>, _: (Res<u32>,)) -> bool { true }
    fn apart(_: &mut A, _: Without<B>, _: Query<(&A, (&B,))>) {}

    schedule! {
        struct Frame for Game {
            // expect: asks for both `&mut A` and `&A`
            deep_terms,
            // expect: asks for both `&mut A` and `&A`
            deep_parameters,
            // expect: asks for both `&mut A` and `&A`
            filter_of_a_third,
            // expect: asks for both `&mut A` and `&A`
            filter_of_the_system,
            // expect: asks for both `&mut A` and `&A`
            filter_of_a_query,
            // expect: asks for both `&mut A` and `&A`
            last_of_three,
            // expect: asks for both `&mut A` and `&A`
            same_filter,
            // expect: asks for both `&mut A` and `&A`
            disabled,
            // expect: system `condition` asks for both `ResMut<u32>`
            { apart }.run_if(condition),
            // expect: system `disabled` asks for both
            #[cfg(all())] { #[cfg(any())] apart, { disabled } },
            apart,
        }
    }
}

mod optional_and_either {
    use super::*;

    fn optional_write(_: Option<&mut A>, _: &A) {}
    fn both_optional(_: Option<Option<&mut A>>, _: Option<(&B, &A)>) {}
    fn absent_but_optional(_: Query<Option<&mut A>>, _: Query<Option<&A>>) {}
    fn inside_an_option(_: Query<(&mut A, Option<(&B, &C)>)>, _: Query<&A, Without<B>>) {}
    fn option_second(_: Query<&mut A, Without<B>>, _: Query<(&A, Option<&B>)>) {}
    fn either_excluded(_: Query<&mut A, Or<(Without<B>, With<C>)>>, _: Query<&A, With<B>>) {}
    fn either_second(_: Query<&mut A, With<B>>, _: Query<&A, Or<(Without<B>, With<C>)>>) {}
    fn tuple_in_either(_: Query<&mut A, Or<((With<B>, With<C>), ())>>, _: Query<&A, Without<B>>) {}
    fn apart(_: Query<Option<&mut A>, (With<B>, Or<(With<C>,)>)>, _: Query<&A, Without<B>>) {}

    schedule! {
        struct Frame for Game {
            // expect: asks for both `&mut A` and `&A`
            optional_write,
            // expect: asks for both `&mut A` and `&A`
            both_optional,
            // expect: asks for both `&mut A` and `&A`
            absent_but_optional,
            // expect: asks for both `&mut A` and `&A`
            inside_an_option,
            // expect: asks for both `&mut A` and `&A`
            option_second,
            // expect: asks for both `&mut A` and `&A`
            either_excluded,
            // expect: asks for both `&mut A` and `&A`
            either_second,
            // expect: asks for both `&mut A` and `&A`
            tuple_in_either,
            apart,
        }
    }
}

mod derived {
    use super::*;

    #[derive(QueryData)] struct Twice<'w>(&'w mut A, &'w A);
    #[derive(QueryData)] struct Writer<'w, T: Component>(&'w mut T);
    #[derive(QueryData)] #[query_data(mutable)] struct Outer<'w>(Option<Writer<'w, A>>);
    #[derive(QueryData)] struct Maybe<'w>(&'w mut A, Option<&'w B>);
    #[derive(SystemParam)] struct Pair<'w>(Query<'w, &'w mut A>, Query<'w, &'w A>);
    #[derive(SystemParam)] struct Counter<'w>(ResMut<'w, u32>);
    #[derive(SystemParam)] struct Wrapper<'w>(Counter<'w>);
    #[derive(SystemParam)] struct Whole<'w>(Exclusive<'w, Game>);
    #[derive(SystemParam)] struct Filtered(Without<B>);

    fn within_data(_: Twice) {}
    fn generic_data(_: Writer<A>, _: &A) {}
    fn nested_data(_: Outer, _: &A) {}
    fn twin(_: <Writer<A> as QueryData>::ReadOnly, _: &mut A) {}
    fn optional_field(_: Query<Maybe>, _: Query<&A, Without<B>>) {}
    fn within_a_parameter(_: Pair) {}
    fn nested_parameter(_: Wrapper, _: Counter) {}
    fn whole(_: Whole, _: Commands<Game>) {}
    fn filter_in_a_parameter(_: &mut A, _: Filtered, _: Query<&A, With<B>>) {}

    schedule! {
        struct Frame for Game {
            // expect: asks for both `&mut A` and `&A`
            within_data,
            // expect: asks for both `&mut A` and `&A`
            generic_data,
            // expect: asks for both `&mut A` and `&A`
            nested_data,
            // expect: asks for both `&A` and `&mut A`
            twin,
            // expect: asks for both `&mut A` and `&A`
            optional_field,
            // expect: asks for both `&mut A` and `&A`
            within_a_parameter,
            // expect: asks for both `ResMut<u32>` and `ResMut<u32>`
            nested_parameter,
            // expect: asks for both `Exclusive` and `Commands`
            whole,
            // expect: takes `Filtered`, which has a component or filter as a field
            filter_in_a_parameter,
        }
    }
}

mod immediate_inserts {
    use super::*;

    #[derive(SystemParam)] struct Editor<'w>(ViewMut<'w, A>);

    fn two_views(_: ViewMut<A>, _: Editor) {}
    fn own_entity(_: &A, _: ViewMut<A>) {}
    fn optional(_: ViewMut<A>, _: Query<Option<&A>>) {}
    fn excluded(_: ViewMut<A>, _: Query<Entity, Without<A>>) {}
    fn either(_: ViewMut<A>, _: Query<Entity, Or<(With<B>, With<A>)>>) {}
    fn changes(_: ViewMut<A>, _: Query<Entity, Changed<A>>) {}
    fn removals(_: ViewMut<A>, _: RemovedComponents<A>) {}
    fn despite_filters(_: ViewMut<A>, _: Without<B>, _: Query<&A, With<B>>) {}
    fn moves_the_fence(_: Query<&mut A, With<B>>, _: Query<&A, Without<B>>, _: ViewMut<B>) {}
    fn whole(_: ViewMut<A>, _: Exclusive<Game>) {}
    fn apart(_: ViewMut<A>, _: ViewMut<B>, _: &mut C) {}

    schedule! {
        struct Frame for Game {
            // expect: asks for both `ViewMut<A>` and `ViewMut<A>`
            two_views,
            // expect: asks for both `&A` and `ViewMut<A>`
            own_entity,
            // expect: asks for both `ViewMut<A>` and `&A`
            optional,
            // expect: asks for both `ViewMut<A>` and `Without<A>`
            excluded,
            // expect: asks for both `ViewMut<A>` and `With<A>`
            either,
            // expect: asks for both `ViewMut<A>` and a change filter on `A`
            changes,
            // expect: asks for both `ViewMut<A>` and the index, links or removals of `A`
            removals,
            // expect: asks for both `ViewMut<A>` and `&A`
            despite_filters,
            // expect: asks for both `With<B>` and `ViewMut<B>`
            moves_the_fence,
            // expect: asks for both `ViewMut<A>` and `Exclusive`
            whole,
            apart,
        }
    }

    #[derive(Component)]
    #[component(hooks)]
    struct Meddler;

    impl Hooks for Meddler {
        type Param<'w> = Editor<'w>;
    }

    // expect: the `Hooks` of `Meddler` cannot take `ViewMut<A>`
    world! { struct Hooked { components: [A, Meddler] } }
}

fn main() {}
