use ecs::prelude::*;

#[derive(Component)]
struct Position(f32);
#[derive(Component)]
struct Player;
#[derive(Component)]
struct Enemy;
#[derive(Default)]
struct Score(u32);
struct Hit;

world! { struct Game { components: [Position, Player, Enemy], resources: [Score], events: [Hit] } }

#[derive(QueryData)]
struct Mover<'w> {
    position: &'w mut Position,
}

#[derive(SystemParam)]
struct Referee<'w> {
    score: ResMut<'w, Score>,
}

fn one_query(_: Query<(&mut Position, &Position)>) {}
fn per_entity(_: &mut Position, _: &mut Position) {}
fn two_queries(_: Query<&mut Position, With<Player>>, _: Query<&Position, With<Enemy>>) {}
fn own_and_others(_: &mut Position, _: Query<&Position>) {}
fn optional(_: Query<(&mut Position, Option<&Player>)>, _: Query<&Position, Without<Player>>) {}
fn either(_: Query<&mut Position, Or<(With<Player>, With<Enemy>)>>, _: Query<&Position, Without<Player>>) {}
fn resources(_: ResMut<Score>, _: Res<Score>) {}
fn events(_: EventReader<Hit>, _: EventWriter<Hit>) {}
fn view(_: ViewMut<Enemy>, _: Query<&Position, With<Enemy>>) {}
fn exclusive(_: Exclusive<Game>, _: Res<Score>) {}
fn derived_data(_: Query<(Mover, &Position)>) {}
fn derived_param(_: Referee, _: Res<Score>) {}
fn disjoint(_: Query<&mut Position, With<Player>>, _: Query<&Position, Without<Player>>) {}

schedule! {
    struct Frame for Game {
        // expect: system `one_query` asks for both `&mut Position` and `&Position`
        one_query,
        // expect: system `per_entity` asks for both `&mut Position` and `&mut Position`
        per_entity,
        // expect: keep them apart with `With` and `Without`
        two_queries,
        // expect: system `own_and_others` asks for both `&mut Position` and `&Position`
        own_and_others,
        // expect: system `optional` asks for both `&mut Position` and `&Position`
        optional,
        // expect: system `either` asks for both `&mut Position` and `&Position`
        either,
        // expect: system `resources` asks for both `ResMut<Score>` and read access to `Score`
        resources,
        // expect: read and send in two systems
        events,
        // expect: system `view` asks for both `ViewMut<Enemy>` and `With<Enemy>`
        view,
        // expect: reach everything through `Exclusive`
        exclusive,
        // expect: system `derived_data` asks for both `&mut Position` and `&Position`
        derived_data,
        // expect: system `derived_param` asks for both `ResMut<Score>`
        derived_param,
        disjoint,
    }
}

fn always() -> bool { true }

schedule! {
    struct Blocks for Game {
        {
            // expect: system `resources` asks for both
            resources,
            disjoint,
            // expect: system `events` asks for both
            events,
        }.run_if(always),
    }
}

systems! { struct Scoring for W where Score: ecs::ResourceIn<W> { resources } }
// expect: system `resources` asks for both
schedule! { struct FromSet for Game { Scoring } }

// expect: system `one_query` asks for both
schedule! { struct Inner for Game { one_query } }
// expect: system `one_query` asks for both
schedule! { struct Outer for Game { Inner } }

fn main() {}
