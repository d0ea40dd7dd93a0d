//! From key presses to controls, at a pace that the animation can follow.

use std::collections::VecDeque;

use dungeon::Control;
use dungeon::events::Command;
use dungeon::grid::Direction;
use egui::{Event, InputState, Key};

/// The time between two controls: about that of a step.
const PACE: f64 = 0.14;
/// How long a key is down before it counts as held.
const HOLD: f64 = 0.22;

/// The presses that have yet to be played.
#[derive(Default)]
pub struct Keyboard {
    queue: VecDeque<Control>,
    /// The last key to go down, and when.
    last_press: Option<(Key, f64)>,
    ready_at: f64,
}

impl Keyboard {
    /// The control to play in this frame. A held key keeps the hero walking.
    pub fn poll(&mut self, input: &InputState) -> Option<Control> {
        for event in &input.events {
            if let &Event::Key { key, pressed: true, repeat: false, .. } = event {
                self.queue.extend(binding(key));
                self.last_press = Some((key, input.time));
            }
        }
        if input.time < self.ready_at {
            return None;
        }
        let control = self.queue.pop_front().or_else(|| self.held(input))?;
        self.ready_at = input.time + PACE / (1 + self.queue.len()) as f64;
        Some(control)
    }

    fn held(&self, input: &InputState) -> Option<Control> {
        let (key, since) = self.last_press?;
        let repeats =
            |control: &_| matches!(control, Control::Hero(Command::Go(_)) | Control::Undo);
        binding(key).filter(repeats).filter(|_| input.key_down(key) && input.time > since + HOLD)
    }
}

fn binding(key: Key) -> Option<Control> {
    Some(match key {
        Key::W | Key::ArrowUp => Control::Hero(Command::Go(Direction::North)),
        Key::A | Key::ArrowLeft => Control::Hero(Command::Go(Direction::West)),
        Key::S | Key::ArrowDown => Control::Hero(Command::Go(Direction::South)),
        Key::D | Key::ArrowRight => Control::Hero(Command::Go(Direction::East)),
        Key::Space | Key::Period => Control::Hero(Command::Wait),
        Key::Q => Control::Hero(Command::Drink),
        Key::F => Control::Hero(Command::Fireball),
        Key::U => Control::Undo,
        Key::F5 => Control::Save,
        Key::F9 => Control::Load,
        Key::F2 => Control::Restart,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is played at each of `times`, after `keys` go down together and stay down.
    fn played<const N: usize>(keys: &[Key], times: [f64; N]) -> [Option<Control>; N] {
        let (mut keyboard, mut input) = (Keyboard::default(), InputState::default());
        for &key in keys {
            let (physical_key, modifiers) = Default::default();
            input.events.push(Event::Key {
                key,
                physical_key,
                pressed: true,
                repeat: false,
                modifiers,
            });
            input.keys_down.insert(key);
        }
        times.map(|time| {
            input.time = time;
            let control = keyboard.poll(&input);
            input.events.clear();
            control
        })
    }

    #[test]
    fn quick_presses_are_spaced_out_and_none_is_lost_or_repeated() {
        let expected = [binding(Key::Q), None, binding(Key::F), None];
        assert_eq!(played(&[Key::Q, Key::F], [0.0, 0.01, PACE, 9.0]), expected);
    }

    #[test]
    fn a_held_arrow_walks_on_after_a_moment() {
        let step = binding(Key::ArrowUp);
        assert_eq!(played(&[Key::ArrowUp], [0.0, HOLD, 1.0, 1.01]), [step, None, step, None]);
    }
}
