//! A game in progress, with what goes beyond its rules: undo, saves and reloading.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

use ecs::condition::any_match;
use ecs::prelude::*;
use ecs::rollback::{Digest, Part, Snapshot};
use ecs::save::{Format, Load, Save};
use ecs::state::State;
use ecs::template::TemplateFolder;
use ecs_lua::Scripts;

use crate::events::{Command, Intent, News};
use crate::level::Legend;
use crate::resources::{Dice, Fate, Log, Round, Tone};
use crate::rules::turn;
use crate::{Control, Game, Result, Schedules};

const UNDO_DEPTH: usize = 100;

/// A game in progress.
pub struct Session {
    /// The world.
    pub game: Game,
    /// Its systems.
    pub schedules: Schedules,
    /// The monsters' scripts, which are lent to each turn.
    pub scripts: Scripts<Game>,
    assets: PathBuf,
    folder: TemplateFolder<Game>,
    /// The game as it was when each of the last rounds began.
    history: VecDeque<(u32, Snapshot<Game, Schedules>)>,
}

impl Session {
    /// Starts a game from a folder of assets. The same seed and commands give the same game.
    pub fn new(assets: &Path, seed: u64) -> Result<Self> {
        let folder = TemplateFolder::open(assets.join("templates"))?;
        let path = assets.join("level.txt");
        let plan = fs::read_to_string(&path).map_err(|why| format!("{}: {why}", path.display()))?;
        let path = assets.join("scripts");
        let scripts = Scripts::open(&path).map_err(|why| format!("{}: {why}", path.display()))?;
        let scripts = scripts.with_event::<Intent>().with_event::<News>();

        let mut game = Game::new();
        *game.resource_mut() = Dice(seed);
        *game.resource_mut() = folder.templates().clone();
        let welcome = "You enter the crypt to win back the Ember Crown. A hermit beckons.";
        game.resource_mut::<Log>().0.push((Tone::Speech, welcome.into()));
        Legend::new(folder.templates())?.build(&plan, &mut game)?;
        game.pack();

        let (schedules, history) = Default::default();
        let mut session = Self { game, schedules, scripts, assets: assets.into(), folder, history };
        session.advance()?;
        Ok(session)
    }

    /// Does what the player asks, and returns a word on how that went. A command for the hero is
    /// only given: [`advance`](Self::advance) carries it out.
    pub fn control(&mut self, control: Control, save: &Path) -> Result<Option<&'static str>> {
        match control {
            Control::Hero(command) => self.command(command).map(|()| None),
            Control::Undo => self.undo().map(|done| (!done).then_some("Nothing to undo")),
            Control::Save => self.save(save).map(|()| Some("Saved")),
            Control::Load => self.load(save).map(|()| Some("Loaded")),
            Control::Restart => self.restart().map(|()| None),
        }
    }

    /// Starts again, with whatever the dice have come to as the seed.
    fn restart(&mut self) -> Result<()> {
        *self = Self::new(&self.assets, self.game.resource::<Dice>().0)?;
        Ok(())
    }

    /// How the game stands.
    pub fn fate(&self) -> Fate {
        *self.game.resource::<State<Fate>>().get().expect("it lies within no other state")
    }

    fn command(&mut self, command: Command) -> Result<()> {
        if self.fate() != Fate::Open {
            return Ok(());
        }
        let round = self.game.resource::<Round>().0;
        if self.history.back().is_none_or(|&(last, _)| last != round) {
            let mut snapshot = Snapshot::new();
            self.game.snapshot(&self.schedules, &mut snapshot)?;
            if self.history.len() == UNDO_DEPTH {
                self.history.pop_front();
            }
            self.history.push_back((round, snapshot));
        }
        self.game.send(command);
        Ok(())
    }

    /// Lets one actor after another act, until it is the hero's turn or the game is over.
    pub fn advance(&mut self) -> Result<()> {
        loop {
            self.schedules.turn.run_with(&mut self.game, &mut self.scripts)?;
            if self.fate() != Fate::Open || self.game.run(any_match::<turn::WithHero>) {
                return Ok(());
            }
        }
    }

    /// Takes back the hero's last turn and all that followed. Says whether there was one.
    fn undo(&mut self) -> Result<bool> {
        let now = self.game.resource::<Round>().0;
        // A command that was refused has left a snapshot of this very round.
        self.history.retain(|&(round, _)| round < now);
        let Some((_, snapshot)) = self.history.pop_back() else { return Ok(false) };
        self.game.restore(&mut self.schedules, &snapshot)?;
        Ok(true)
    }

    fn save(&self, path: &Path) -> Result<()> {
        Ok(Save::of(&self.game).to_file(path, Format::Json)?)
    }

    /// Goes on from a save. After an error the game is as it was.
    fn load(&mut self, path: &Path) -> Result<()> {
        Load::file(path).replace(&mut self.game)?;
        self.history.clear();
        Ok(())
    }

    /// Takes up any edits to the scripts and templates, and says whether there were any. After an
    /// error the last good version of that file stays.
    pub fn reload(&mut self) -> Result<bool> {
        let scripts = self.scripts.reload().into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(self.reload_templates()? || !scripts.is_empty())
    }

    fn reload_templates(&mut self) -> Result<bool> {
        // Things are spawned anew, which in the middle of a round would upset the order of turns.
        if !self.game.run(any_match::<turn::WithHero>) || !self.folder.reload()? {
            return Ok(false);
        }
        Legend::new(self.folder.templates())?.refresh(&mut self.game)?;
        *self.game.resource_mut() = self.folder.templates().clone();
        // An undo would bring the old values back.
        self.history.clear();
        Ok(true)
    }

    /// A hash of everything that the rules depend on. Between rounds all events have been read, and
    /// a load drops them, so they and their readers are left out.
    pub fn checksum(&self) -> u64 {
        let parts = self.game.checksums(&());
        let state = parts.filter(|(part, _)| !matches!(part, Part::Event(_)));
        Digest::of(&Vec::from_iter(state.map(|(_, hash)| hash)))
    }
}
