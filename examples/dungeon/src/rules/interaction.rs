//! Doors, chests and conversation.

use ecs::prelude::*;

use crate::Game;
use crate::components::{Closed, Opaque, Pack, Solid, Speech, Spent};
use crate::events::{News, Refusal, Touch};

/// Opens what is touched. What hid the way, as a door does, no longer blocks it.
pub fn open(
    mut touches: EventReader<Touch>,
    things: Query<(&Closed, Option<&Opaque>)>,
    mut packs: Query<&mut Pack>,
    mut news: EventWriter<News>,
    mut commands: ParCommands<Game>,
) {
    for &Touch { actor, thing } in touches.read() {
        let Some((closed, opaque)) = things.get(thing) else { continue };
        if closed.locked {
            let Some(pack) = packs.get_mut(actor).filter(|pack| pack.keys > 0) else {
                news.send(News::Refused { actor, reason: Refusal::Locked });
                continue;
            };
            pack.keys -= 1;
        }
        commands.remove::<Closed>(thing);
        commands.insert(thing, Spent);
        if opaque.is_some() {
            commands.remove::<(Opaque, Solid)>(thing);
        }
        news.send(News::Opened { actor, thing });
    }
}

/// Has whoever is touched say their next line.
pub fn talk(
    mut touches: EventReader<Touch>,
    mut speakers: Query<&mut Speech>,
    mut news: EventWriter<News>,
) {
    for touch in touches.read() {
        if let Some(Speech(lines)) = speakers.get_mut(touch.thing)
            && let Some(line) = lines.first().cloned()
        {
            lines.rotate_left(1);
            news.send(News::Said { speaker: touch.thing, line });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::assert_sent;

    #[test]
    fn a_key_opens_one_gate() {
        let mut game = Game::new();
        let actor = game.spawn(Pack { keys: 1, ..Pack::default() });
        let gates = [(); 2].map(|()| game.spawn((Closed { locked: true }, Solid, Opaque)));
        gates.into_iter().for_each(|thing| game.send(Touch { actor, thing }));
        game.run(open);
        assert_eq!(gates.map(|gate| game.has::<Solid>(gate)), [false, true]);
        let refused = News::Refused { actor, reason: Refusal::Locked };
        assert_sent(&game, &[News::Opened { actor, thing: gates[0] }, refused]);
    }

    #[test]
    fn an_open_chest_stays_in_the_way() {
        let mut game = Game::new();
        let (actor, thing) = (game.spawn(()), game.spawn((Closed::default(), Solid)));
        game.send(Touch { actor, thing });
        game.run(open);
        assert_eq!(game.signature(thing), Some(Game::signature_of::<(Solid, Spent)>()));
    }

    #[test]
    fn a_speaker_goes_round_their_lines() {
        let mut game = Game::new();
        let (actor, speaker) = (game.spawn(()), game.spawn(Speech(vec!["a".into(), "b".into()])));
        (0..3).for_each(|_| game.send(Touch { actor, thing: speaker }));
        game.run(talk);
        assert_sent(&game, &["a", "b", "a"].map(|line| News::Said { speaker, line: line.into() }));
    }
}
