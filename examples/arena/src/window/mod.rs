//! The window: keys go in, and pictures come out.

mod hud;
mod picture;

use std::time::Duration;

use ecs::prelude::*;
use ecs::state::State;
use ecs::time::{FixedTime, fixed_step};
use ecs_egui::{Inspector, ScheduleRef};
use ecs_net::{Client, ClientId};
use egui::{CentralPanel, Frame, InputState, Key, Panel, Pos2, Ui};
use glam::Vec2;

use self::picture::Camera;
use crate::game::*;
use crate::online::Guest;
use crate::solo::{PLAYER, Solo};
use crate::{Result, ships};

/// Carries a client's messages both ways, given the time since it last did.
pub type Exchange = Box<dyn FnMut(&mut Client<Arena, Net>, Duration)>;

pub enum Session {
    Solo(Box<Solo>),
    Online(Box<Guest>, Exchange),
}

impl Session {
    fn arena(&self) -> &Arena {
        match self {
            Self::Solo(solo) => &solo.arena,
            Self::Online(guest, _) => &guest.arena,
        }
    }

    fn player(&self) -> Option<ClientId> {
        match self {
            Self::Solo(_) => Some(PLAYER),
            Self::Online(guest, _) => guest.client.id(),
        }
    }

    fn advance(&mut self, elapsed: Duration, controls: Controls) -> Result<()> {
        let (guest, exchange) = match self {
            Self::Solo(solo) => return solo.advance(elapsed, controls),
            Self::Online(guest, exchange) => (guest, exchange),
        };
        exchange(&mut guest.client, elapsed);
        guest.arena.resource_mut::<FixedTime>().advance(elapsed);
        while guest.arena.run(fixed_step) {
            guest.tick(controls)?;
        }
        exchange(&mut guest.client, Duration::ZERO);
        let fraction = guest.arena.resource::<FixedTime>().fraction();
        guest.client.interpolate(&mut guest.arena, fraction);
        Ok(())
    }

    /// The banner's two lines, unless the game is on.
    fn banner(&self) -> Option<(&'static str, &'static str)> {
        let arena = self.arena();
        match self {
            Self::Online(guest, _) => guest.client.id().is_none().then_some(("JOINING", "")),
            Self::Solo(_) if arena.resource::<State<Screen>>().is(&Screen::Menu) => Some((
                "ARENA",
                "Enter starts\n\nW A S D fly, and the mouse or the arrows aim\nA click or Space fires\nP pauses, and F1 inspects",
            )),
            Self::Solo(_) => (arena.resource::<State<Pace>>().is(&Pace::Paused))
                .then_some(("PAUSED", "P goes on, and Enter gives up")),
        }
    }
}

pub struct Window {
    session: Session,
    camera: Camera,
    inspector: Option<Inspector<Arena>>,
    /// Where the player last aimed.
    aim: Vec2,
    /// The seconds of work in a frame, smoothed.
    frame_time: f32,
    failure: Option<String>,
}

impl Window {
    pub fn creator(session: Session) -> eframe::AppCreator<'static> {
        Box::new(|creation| {
            creation.egui_ctx.set_theme(egui::Theme::Dark);
            let camera = Camera::new(&creation.egui_ctx);
            let (inspector, aim, frame_time, failure) = Default::default();
            Ok(Box::new(Self { session, camera, inspector, aim, frame_time, failure }))
        })
    }

    pub fn describe(&self) -> String {
        let title = self.session.banner().map_or("PLAYING", |(title, _)| title);
        let (title, kills) =
            (self.failure.as_deref().unwrap_or(title), self.session.arena().resource::<Kills>().0);
        let ship =
            self.ship().map(|(_, at, hull)| format!(", hull {hull}, at {:.0} {:.0}", at.x, at.y));
        format!("{title}, {kills} kills{}", ship.unwrap_or_default())
    }

    fn ship(&self) -> Option<(Entity, Vec2, u16)> {
        ships::find(self.session.arena(), self.session.player()?)
    }

    fn read_controls(&mut self, input: &InputState, centre: Pos2) -> Controls {
        let stick = |keys: [Key; 4]| {
            let [up, left, down, right] = keys.map(|key| f32::from(input.key_down(key)));
            Vec2::new(right - left, down - up)
        };
        let arrows = stick([Key::ArrowUp, Key::ArrowLeft, Key::ArrowDown, Key::ArrowRight]);
        if arrows != Vec2::ZERO {
            self.aim = arrows;
        } else if let Some(pointer) =
            input.pointer.latest_pos().filter(|_| input.pointer.is_moving())
        {
            self.aim = Vec2::new(pointer.x - centre.x, pointer.y - centre.y);
        }
        let thrust = stick([Key::W, Key::A, Key::S, Key::D]);
        Controls { thrust, aim: self.aim, fires: input.key_down(Key::Space) }
    }

    fn read_menu_keys(&mut self, input: &InputState) {
        let Session::Solo(solo) = &mut self.session else { return };
        let pace = solo.arena.resource::<State<Pace>>().get().cloned();
        let pauses = input.key_pressed(Key::P) || input.key_pressed(Key::Escape);
        match (pace, pauses, input.key_pressed(Key::Enter)) {
            (None, _, true) => solo.arena.resource_mut::<State<_>>().set(Screen::Playing),
            (Some(Pace::Paused), _, true) => {
                solo.arena.resource_mut::<State<_>>().set(Screen::Menu)
            }
            (Some(Pace::Paused), true, _) => {
                solo.arena.resource_mut::<State<_>>().set(Pace::Running)
            }
            (Some(Pace::Running), true, _) => {
                solo.arena.resource_mut::<State<_>>().set(Pace::Paused)
            }
            _ => {}
        }
    }

    fn play(&mut self, ui: &mut Ui) {
        let area = ui.max_rect();
        let mut controls = Controls::default();
        if !ui.text_edit_focused() {
            ui.input(|input| self.read_menu_keys(input));
            controls = ui.input(|input| self.read_controls(input, area.center()));
            controls.fires |= ui.allocate_rect(area, egui::Sense::DRAG).is_pointer_button_down_on();
        }
        if self.failure.is_none() && !self.inspector.as_ref().is_some_and(Inspector::is_paused) {
            let elapsed = Duration::from_secs_f32(ui.input(|input| input.unstable_dt.max(0.0)));
            self.failure =
                self.session.advance(elapsed, controls).err().map(|error| error.to_string());
        }

        let (arena, ship) = (self.session.arena(), self.ship());
        self.camera.draw(ui.painter(), area, arena, ship.map(|(ship, ..)| ship));
        hud::status(ui.painter(), area, arena, ship.map(|(.., hull)| hull), self.frame_time);
        if let Some((title, text)) =
            self.failure.as_deref().map(|why| ("STOPPED", why)).or(self.session.banner())
        {
            hud::banner(ui.painter(), area, title, text);
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.frame_time += (frame.info().cpu_usage.unwrap_or(0.0) - self.frame_time) * 0.1;
        if ui.input(|input| input.key_pressed(Key::F1)) {
            self.inspector = self.inspector.is_none().then(Inspector::new);
        }
        if let Some(inspector) = &mut self.inspector {
            Panel::right("inspector").default_size(560.0).show(ui, |ui| match &mut self.session {
                Session::Solo(solo) => {
                    inspector.show(ui, &mut solo.arena, &mut [ScheduleRef::new(&mut solo.frame)])
                }
                Session::Online(guest, _) => inspector.show(ui, &mut guest.arena, &mut []),
            });
        }
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.play(ui));
        ui.request_repaint();
    }

    #[cfg(target_family = "wasm")]
    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }
}
