//! The program does what it would anywhere else.

use super::declarations::{Frame, Game, Health, Hit, Score, Team, populate};
use crate::entities::data::{ComponentData, ResourceData};
use crate::entities::prelude::*;
use crate::entities::value::Value;

#[test]
fn the_schedule_runs() {
    let (mut game, mut log) = (Game::new(1), 0);
    let rock = populate(&mut game, 3);
    Frame::new().run_with(&mut game, &mut &mut log);
    assert_eq!(game.get::<Health>(rock).unwrap().0, 6);
    assert_eq!((game.resource::<Score>().0, game.events::<Hit>().len(), log), (6, 1, 1));
    assert!(game.lookup(&Team(7)).eq([rock]));
}

#[test]
fn the_world_rolls_back() {
    let (mut game, mut frame, mut snapshot) = (Game::new(1), Frame::new(), Snapshot::new());
    let rock = populate(&mut game, 3);
    game.snapshot(&frame, &mut snapshot).unwrap();
    frame.run_with(&mut game, &mut &mut 0);
    game.restore(&mut frame, &snapshot).unwrap();
    assert_eq!((game.get::<Health>(rock).unwrap().0, game.resource::<Score>().0), (0, 0));
}

#[test]
fn data_is_found_by_name() {
    let mut game = Game::new(1);
    let rock = populate(&mut game, 3);
    ComponentData::named("life").unwrap().set(&mut game, rock, &Value::from(5)).unwrap();
    ResourceData::named("Score").unwrap().set(&mut game, &Value::from(9)).unwrap();
    assert_eq!((game.get::<Health>(rock).unwrap().0, game.resource::<Score>().0), (5, 9));
}
