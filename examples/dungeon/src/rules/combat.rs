//! Blows, wounds and death.

use ecs::observer::On;
use ecs::prelude::*;

use crate::Game;
use crate::components::{Actor, Attack, Health, Light, Pack, Solid, Spent, Wounds};
use crate::events::{Harm, News, Strike};
use crate::resources::Dice;

/// Rolls the power of each blow.
pub fn strike(
    mut strikes: EventReader<Strike>,
    attackers: Query<(&Attack, Option<&Pack>)>,
    mut dice: ResMut<Dice>,
    mut commands: ParCommands<Game>,
) {
    for &Strike { attacker, victim } in strikes.read() {
        let Some((attack, pack)) = attackers.get(attacker) else { continue };
        let might = pack.map_or(0, |pack| pack.might);
        let power = dice.roll(attack.min, attack.max).saturating_add(might);
        commands.trigger_at(victim, Harm { attacker, power });
    }
}

/// Takes off what armour holds back.
pub fn absorb(mut harm: On<Harm>, pack: &Pack) {
    harm.power = harm.power.saturating_sub(pack.armour);
}

/// Deals the damage, which is at least 1. The slain stay as remains.
pub fn wound(
    harm: On<Harm>,
    (victim, health, wounds): (Entity, &Health, &mut Wounds),
    mut news: EventWriter<News>,
    mut commands: ParCommands<Game>,
) {
    let damage = harm.power.max(1);
    wounds.0 = wounds.0.saturating_add(damage);
    news.send(News::Hurt { attacker: harm.attacker, victim, damage });
    if wounds.0 >= health.0 {
        news.send(News::Slain { victim });
        commands.insert(victim, Spent);
        commands.remove::<(Actor, Health, Light, Solid)>(victim);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::assert_sent;

    #[test]
    fn blows_cover_their_range_and_gain_from_might() {
        let mut game = Game::new();
        let attacker =
            game.spawn((Attack { min: 1, max: 3 }, Pack { might: 10, ..Pack::default() }));
        let victim = game.spawn(Health(u16::MAX));
        (0..50).for_each(|_| game.send(Strike { attacker, victim }));
        game.run(strike);
        let powers = game.events::<News>().map(|news| match *news {
            News::Hurt { damage, .. } => damage,
            _ => 0,
        });
        assert_eq!(std::collections::BTreeSet::from_iter(powers), [11, 12, 13].into());
    }

    #[test]
    fn armour_softens_blows_until_one_kills() {
        let mut game = Game::new();
        let attacker = game.spawn(());
        let victim = game.spawn((Actor, Solid, Health(4), Pack { armour: 2, ..Pack::default() }));
        for power in [1, 5] {
            game.trigger_at(victim, Harm { attacker, power }).unwrap();
        }
        let hurt = |damage| News::Hurt { attacker, victim, damage };
        assert_sent(&game, &[hurt(1), hurt(3), News::Slain { victim }]);
        assert_eq!(game.signature(victim), Some(Game::signature_of::<(Spent, Wounds, Pack)>()));
    }
}
