//! The window: it passes keys to a session, and puts its pictures on the screen.

mod hud;
mod keyboard;
mod sheet;

use std::path::{Path, PathBuf};

use dungeon::sprite::Sprite;
use dungeon::view::{Canvas, Clock};
use dungeon::{Game, Result, Schedules, Session};
use ecs::inspect::NextStep;
use ecs::{Schedule, World};
use ecs_egui::{Inspector, ScheduleRef};
use egui::emath::{GuiRounding, TSTransform};
use egui::{
    CentralPanel, Color32, Frame, Key, Panel, TextureHandle, TextureId, TextureOptions, Ui, Vec2,
    ViewportBuilder,
};

use keyboard::Keyboard;

const TITLE: &str = "The Ember Crown";
/// The seconds between two looks at the asset files.
const RELOAD_PERIOD: f64 = 0.25;

/// Plays `session` until the window is closed.
pub fn open(mut session: Session, assets: &Path, save: PathBuf) -> Result<()> {
    let path = assets.join("sprites.png");
    let image = sheet::load(&path).map_err(|why| format!("{}: {why}", path.display()))?;
    // One long, unseen frame plays out the effects of any keys from the command line.
    session.game.resource_mut::<Clock>().tick(10.0);
    let mut unseen = Canvas::new(Vec2::ZERO, TextureId::default());
    session.schedules.frame.run_with(&mut session.game, &mut unseen);

    let viewport = ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([1000.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create = |creation: &eframe::CreationContext| {
        creation.egui_ctx.set_theme(egui::Theme::Dark);
        let sheet = creation.egui_ctx.load_texture("sprites", image, TextureOptions::NEAREST);
        Ok(Box::new(Window {
            session,
            save,
            canvas: Canvas::new(Vec2::ZERO, sheet.id()),
            sheet,
            keyboard: Keyboard::default(),
            inspector: Inspector::new(),
            is_inspecting: false,
            notice: None,
            reload_at: 0.0,
        }) as _)
    };
    eframe::run_native(TITLE, options, Box::new(create)).map_err(|error| error.to_string().into())
}

struct Window {
    session: Session,
    save: PathBuf,
    sheet: TextureHandle,
    /// The last picture, which stays up while the inspector steps.
    canvas: Canvas,
    keyboard: Keyboard,
    inspector: Inspector<Game>,
    is_inspecting: bool,
    notice: Option<hud::Notice>,
    reload_at: f64,
}

impl Window {
    /// Whether the inspector has stopped within a schedule. To run another would apply the
    /// commands of the first too early.
    fn is_mid_step(&self) -> bool {
        let Schedules { turn, frame } = &self.session.schedules;
        let is_between = NextStep::of(turn).begins_frame() && NextStep::of(frame).begins_frame();
        self.inspector.is_paused() && (self.inspector.is_busy() || !is_between)
    }

    /// Plays this frame's key and picks up edited files. Returns anything worth telling.
    fn update(&mut self, ui: &Ui, now: f64) -> Result<Option<&'static str>> {
        let mut word = None;
        if !ui.text_edit_focused()
            && !self.is_mid_step()
            && let Some(control) = ui.input(|input| self.keyboard.poll(input))
        {
            word = self.session.control(control, &self.save)?;
        }
        // In a pause a command waits, so that it can be followed system by system.
        if self.inspector.is_paused() {
            return Ok(word);
        }
        self.session.advance()?;
        if now >= self.reload_at {
            self.reload_at = now + RELOAD_PERIOD;
            word = self.session.reload()?.then_some("Reloaded").or(word);
        }
        Ok(word)
    }

    fn show_inspector(&mut self, ui: &mut Ui) {
        let Session { game, schedules: Schedules { turn, frame }, scripts, .. } = &mut self.session;
        let mut scratch = Canvas::new(self.canvas.size, self.sheet.id());
        let mut schedules = [
            ScheduleRef::with_context(turn, scripts),
            ScheduleRef::with_context(frame, &mut scratch),
        ];
        self.inspector.show(ui, game, &mut schedules);
    }

    fn show_dungeon(&mut self, ui: &Ui) {
        let (area, density) = (ui.max_rect(), ui.pixels_per_point());
        // A whole number of screen pixels to each of the sheet's keeps them all the same size.
        let zoom = (area.height() * density / (13 * Sprite::SIDE) as f32).round().max(1.0);
        let scaling = zoom * Sprite::SIDE as f32 / density;

        if !self.is_mid_step() {
            let Session { game, schedules, .. } = &mut self.session;
            self.canvas = Canvas::new(area.size() / scaling, self.sheet.id());
            game.resource_mut::<Clock>().tick(ui.input(|input| input.stable_dt.min(0.1)));
            schedules.frame.run_with(game, &mut self.canvas);
        }

        let translation = area.center() - self.canvas.view.center() * scaling;
        let to_screen = TSTransform { scaling, translation: translation.round_to_pixels(density) };
        let mut mesh = self.canvas.mesh.clone();
        mesh.transform(to_screen);
        ui.painter().add(mesh);
        for label in &self.canvas.labels {
            hud::outlined(ui.painter(), to_screen * label.at, &label.text, 20.0, label.colour);
        }
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let now = ui.input(|input| input.time);
        if ui.input(|input| input.key_pressed(Key::F1)) {
            self.is_inspecting = !self.is_inspecting;
            self.inspector.set_paused(false);
        }
        if let Some(outcome) = self.update(ui, now).transpose() {
            self.notice = Some(hud::Notice::new(outcome, now));
        }

        let journal = Panel::bottom("journal").exact_size(164.0).resizable(false);
        journal.frame(hud::PANEL).show(ui, |ui| hud::journal(ui, &self.session.game));
        if self.is_inspecting {
            Panel::right("inspector").default_size(600.0).show(ui, |ui| self.show_inspector(ui));
        }
        CentralPanel::default().frame(Frame::NONE.fill(Color32::BLACK)).show(ui, |ui| {
            self.show_dungeon(ui);
            hud::overlay(ui, &self.session.game, self.sheet.id());
            if let Some(notice) = &self.notice {
                notice.show(ui, now);
            }
        });
        ui.request_repaint();
    }
}
