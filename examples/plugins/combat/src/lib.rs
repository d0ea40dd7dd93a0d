//! Wounds and deaths, for any world that includes the group [`Combat`] and runs [`Step`].
#![forbid(unsafe_code)]

use ecs::{Includes, prelude::*};

/// Hit points. An entity that loses them all is despawned.
#[derive(Component, Debug)]
#[component(track)]
pub struct Health(pub u32);

/// The turns for which an entity cannot be hurt again. No other crate can name it.
#[derive(Component)]
struct Shielded(u32);

/// The rules of combat.
#[derive(Debug)]
pub struct Rules {
    /// For how many turns a wound protects from the next.
    pub shielded_turns: u32,
}

/// Send this to hurt an entity.
#[derive(Debug)]
pub struct Damage {
    /// Who is hurt.
    pub victim: Entity,
    /// The hit points that it loses.
    pub amount: u32,
}

/// An entity has died. It is despawned at the next flush, and can be read until then.
#[derive(Debug, PartialEq)]
pub struct Died(pub Entity);

group! {
    /// What a world needs for combat.
    pub struct Combat {
        components: [Health, Shielded],
        resources: [Rules = Rules { shielded_turns: 2 }],
        events: [Damage, Died],
    }
}

systems! {
    /// Deals one turn's damage.
    pub struct Step for W where W: Includes<Combat> { wound, wear_off::<W>, bury::<W> }
}

fn wound(
    mut blows: EventReader<Damage>,
    mut victims: Query<&mut Health>,
    mut shields: ViewMut<Shielded>,
    rules: Res<Rules>,
) {
    for &Damage { victim, amount } in blows.read() {
        if !shields.contains(victim)
            && let Some(health) = victims.get_mut(victim)
        {
            health.0 = health.0.saturating_sub(amount);
            // A view inserts at once, so the shield stops even a second blow in this turn.
            shields.insert(victim, Shielded(rules.shielded_turns)).expect("a query found it alive");
        }
    }
}

#[inline]
fn wear_off<W: World + Includes<Combat>>(
    entity: Entity,
    shield: &mut Shielded,
    mut commands: ParCommands<W>,
) {
    match shield.0.checked_sub(1) {
        Some(turns) => shield.0 = turns,
        None => commands.remove::<Shielded>(entity),
    }
}

fn bury<W: World>(
    wounded: Query<(Entity, &Health), Changed<Health>>,
    mut deaths: EventWriter<Died>,
    mut commands: ParCommands<W>,
) {
    for (entity, health) in &wounded {
        if health.0 == 0 {
            deaths.send(Died(entity));
            commands.despawn(entity);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    world! { struct Arena { groups: [Combat] } }
    schedule! { struct Turn for Arena { Step } }

    #[test]
    fn a_wound_shields_for_two_turns() {
        let (mut arena, mut turn) = (Arena::new(), Turn::new());
        let victim = arena.spawn(Health(5));
        let healths = [(); 4].map(|()| {
            arena.send(Damage { victim, amount: 3 });
            turn.run(&mut arena);
            arena.get::<Health>(victim).map(|health| health.0)
        });
        assert_eq!(healths, [Some(2), Some(2), Some(2), None]);
        assert!(arena.events::<Died>().eq([&Died(victim)]));
    }
}
