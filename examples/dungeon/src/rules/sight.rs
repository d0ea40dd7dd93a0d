//! What monsters and the hero can see.

use ecs::param::Single;
use ecs::prelude::*;

use super::space::Space;
use crate::components::{Acting, Eyes, Hero, Quarry};
use crate::events::News;
use crate::grid::Tile;
use crate::resources::{Seen, Vision};

const HERO_RANGE: i16 = 10;

/// Lets the acting monster spot the hero, or give up where the trail ends.
pub fn notice(
    monster: Single<(Entity, &Tile, &Eyes), With<Acting>>,
    hero: Single<&Tile, With<Hero>>,
    space: Space,
    mut quarries: ViewMut<Quarry>,
    mut news: EventWriter<News>,
) {
    let ((monster, &here, eyes), &there) = (*monster, *hero);
    if here.distance(there) <= eyes.0 && space.in_sight(here, there) {
        if let Ok(None) = quarries.insert(monster, Quarry(there)) {
            news.send(News::Noticed { monster });
        }
    } else if quarries.get(monster) == Some(&Quarry(here)) {
        quarries.remove(monster);
    }
}

/// Finds the tiles that the hero sees. Those seen earlier are remembered.
pub fn survey(&here: &Tile, _: With<Hero>, space: Space, mut vision: ResMut<Vision>) {
    vision.0.values_mut().for_each(|seen| *seen = Seen::Before.min(*seen));
    let in_range = here.square(HERO_RANGE).filter(|&tile| here.distance(tile) < HERO_RANGE as u32);
    for tile in in_range.filter(|&tile| space.is_clear(tile) && space.in_sight(here, tile)) {
        // A wall shows with the floor beside it. Lines to the walls themselves would leave gaps.
        for near in tile.square(1).filter(|&near| near == tile || !space.is_clear(near)) {
            vision.0.set(near, Seen::Now);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::Opaque;
    use crate::rules::testing::{CENTRE, assert_sent, room};

    #[test]
    fn a_monster_notices_once_and_not_through_a_door_or_from_afar() {
        let mut game = room();
        game.spawn((Hero, CENTRE));
        let door = game.spawn((Opaque, CENTRE.offset(1, 0)));
        let monster = game.spawn((Acting, Eyes(3), CENTRE.offset(3, 0)));
        game.run(notice);
        game.despawn(door).unwrap();
        game.insert(monster, Eyes(2)).unwrap();
        game.run(notice);
        assert!(!game.has::<Quarry>(monster));

        game.insert(monster, Eyes(3)).unwrap();
        game.run(notice);
        game.run(notice);
        assert_eq!(game.get(monster), Some(&Quarry(CENTRE)));
        assert_sent(&game, &[News::Noticed { monster }]);
    }

    #[test]
    fn a_monster_gives_up_where_the_trail_ends() {
        let mut game = room();
        game.spawn((Hero, CENTRE.offset(4, 4)));
        let monster = game.spawn((Acting, Eyes(1), CENTRE, Quarry(CENTRE)));
        game.run(notice);
        assert!(!game.has::<Quarry>(monster));
    }

    #[test]
    fn the_hero_remembers_what_a_door_now_hides() {
        let mut game = room();
        game.spawn((Hero, CENTRE));
        game.run(survey);
        game.spawn((Opaque, CENTRE.offset(1, 0)));
        game.run(survey);
        let seen = [-6, -5, 1, 2].map(|x| game.resource::<Vision>().0.get(CENTRE.offset(x, 0)));
        assert_eq!(seen, [Seen::Never, Seen::Now, Seen::Now, Seen::Before]);
    }
}
