//! A relation that names another target each time it is asked. The derive cannot write one, so
//! this is the only suite that implements the unsafe traits itself.

use std::cell::Cell;

use ecs::__private::{Wired, Wiring};
use ecs::Relation;
use ecs::prelude::*;

/// Tells the truth so many times, and then names the other entity.
struct Fickle {
    truths: Cell<u32>,
    target: Entity,
    other: Entity,
}

// SAFETY: the items are those that the derive writes for a relation.
unsafe impl Component for Fickle {
    type Wiring = Self;
    const NAME: &'static str = "Fickle";
    const MUTABLE: bool = false;
    const PLAIN: bool = false;
}

// SAFETY: as above.
unsafe impl<W> Wired<W> for Fickle {
    const WIRING: Option<&'static Wiring> =
        Some(&Wiring::NONE.relation::<Self>(true, false, false));
}

// SAFETY: memory safety does not rest on the answers, as this suite shows.
unsafe impl Relation for Fickle {
    fn target(&self) -> Entity {
        let truths = self.truths.replace(self.truths.get().saturating_sub(1));
        if truths > 0 { self.target } else { self.other }
    }
}

world! { struct Game { components: [Fickle] } }

#[test]
fn only_a_target_that_was_checked_is_linked() {
    let mut linked = 0;
    for truths in 0..5 {
        let mut game = Game::new();
        let [root, parent, child] = [(); 3].map(|()| game.spawn(()));
        let link = |truths, target, other| Fickle { truths: Cell::new(truths), target, other };
        game.insert(child, link(0, parent, parent)).ok().unwrap();

        let _ = game.insert(parent, link(truths, root, child));
        assert_eq!(game.related::<Fickle>(child).count(), 0, "a cycle was made");
        assert_eq!(game.related::<Fickle>(root).eq([parent]), game.has::<Fickle>(parent));
        linked += usize::from(game.has::<Fickle>(parent));
    }
    assert!((1..5).contains(&linked));
}
