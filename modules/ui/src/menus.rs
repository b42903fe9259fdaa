//! The stack of open pages, and what the engine asks of it.

use std::marker::PhantomData;

use glam::Vec2;
use harena_sdk::console::{self, Args};
use harena_sdk::graphics::Screen;
use harena_sdk::ui::{self, Coverage, Key, Menu, Phase, Ui, devices};
use harena_sdk::{keys, log};

use crate::pages::{self, DemoBar, Dialog, Podium, Settings, VideoTrial, Welcome};
use crate::toolkit::{Cue, Focus, Frame, Input, Toolkit, Transcript};
use crate::{Action, Mod, Registry, Stock, memory};

const COMMANDS: [(&str, &str); 3] = [
    ("ui_open", "Opens an entry of the menu by its name, such as: ui_open Join a server"),
    ("ui_read", "Prints all that the open menu says, with > before what has the focus"),
    ("ui_teamorders", "Opens the orders for your team's bots"),
];

/// One screen of the menus.
pub trait Page {
    /// Lays the page out and acts on what its widgets report. It is called for each input, and to draw.
    fn show(&mut self, frame: &mut Frame) -> Option<Transition>;

    /// Whether the page before shows around this one.
    fn is_dialog(&self) -> bool {
        false
    }

    /// The page that was on top of this one has closed.
    fn resume(&mut self) {}

    /// The console has a command that the engine does not know. Returns whether the page took it.
    fn command(&mut self, _args: &Args) -> bool {
        false
    }

    /// The page is closing, by whatever way.
    fn leave(&mut self) {}
}

/// Where a page sends the player.
#[non_exhaustive]
pub enum Transition {
    /// To another page, on top of this one.
    Open(Box<dyn Page>),
    /// To a page that is made from the tables in the registry.
    Build(fn(&Registry) -> Box<dyn Page>),
    /// To another page, in place of this one.
    Replace(Box<dyn Page>),
    /// To the page before. Escape does this too, unless a widget wants it.
    Back,
    /// To the match, or without one to the first page.
    Close,
}

impl Transition {
    /// Goes to `page`.
    pub fn to(page: impl Page + 'static) -> Self {
        Self::Open(Box::new(page))
    }
}

/// The stock menus as `M` changed them.
pub struct Menus<M = Stock> {
    registry: Registry,
    toolkit: Toolkit,
    stack: Vec<(Box<dyn Page>, Focus)>,
    extension: PhantomData<M>,
}

impl<M> Menus<M> {
    /// Opens `page` on top of the others.
    pub fn push(&mut self, page: Box<dyn Page>) {
        self.stack.push((page, Focus::default()));
    }

    /// Closes pages until `depth` are left.
    pub fn close_to(&mut self, depth: usize) {
        let closing = self.stack.drain(depth.min(self.stack.len())..);
        closing.rev().for_each(|(mut page, _)| page.leave());
    }

    fn go(&mut self, transition: Transition) {
        let below = self.stack.len().saturating_sub(1);
        // Without a match there is nothing behind the first page.
        let floor = usize::from(!self.toolkit.over_match);
        match transition {
            Transition::Open(page) => self.push(page),
            Transition::Build(build) => self.push(build(&self.registry)),
            Transition::Replace(page) => {
                self.close_to(below);
                self.push(page);
            }
            Transition::Back => {
                self.close_to(below.max(floor));
                self.stack.last_mut().into_iter().for_each(|(page, _)| page.resume());
            }
            Transition::Close => self.close_to(floor),
        }
    }

    fn show_top(&mut self, screen: Option<&mut Screen>, input: Option<Input>) {
        let Some((page, focus)) = self.stack.last_mut() else { return };
        let mut frame = self.toolkit.frame(focus, screen, input);
        let transition = page.show(&mut frame).or_else(|| {
            frame.take(Input::Back).then(|| {
                frame.sound(Cue::Back);
                Transition::Back
            })
        });
        frame.finish().into_iter().for_each(|cue| self.toolkit.play(cue));
        transition.into_iter().for_each(|transition| self.go(transition));
    }

    fn handle(&mut self, input: Option<Input>) {
        match input {
            None => {}
            Some(_) if self.stack.is_empty() => self.show_joining(None, input),
            Some(_) => self.show_top(None, input),
        }
    }

    fn show_joining(&mut self, screen: Option<&mut Screen>, input: Option<Input>) {
        let mut focus = Focus::default();
        self.toolkit.over_match &= ui::joining().is_none();
        pages::show_joining(&mut self.toolkit.frame(&mut focus, screen, input));
    }

    fn start_over(&mut self, over_match: bool) {
        self.close_to(0);
        self.toolkit.controls.keep_held(|_| false);
        self.toolkit.over_match = over_match;
    }

    fn first_page(&self) -> Box<dyn Page> {
        match self.toolkit.over_match {
            false => (self.registry.main_page)(self.registry.main.clone()),
            true if ui::is_demo() => Box::new(DemoBar::default()),
            true => (self.registry.in_game_page)(self.registry.in_game.clone()),
        }
    }

    /// Opens the page behind an entry of the first page. Returns whether there is one.
    fn open_entry(&mut self, label: &str) -> bool {
        let entries = if self.toolkit.over_match { &self.registry.in_game } else { &self.registry.main };
        let entry = entries.iter().find(|entry| entry.label.eq_ignore_ascii_case(label));
        let action = entry
            .map(|entry| entry.action)
            .filter(|action| matches!(action, Action::Open(_) | Action::Build(_)));
        action.map(|action| self.go(action.perform())).is_some()
    }

    fn read_aloud(&mut self) {
        let mut transcript = Transcript::default();
        if let Some((page, focus)) = self.stack.last_mut() {
            let mut frame = self.toolkit.frame(focus, None, None).transcribed(&mut transcript);
            let transition = page.show(&mut frame);
            frame.finish();
            transition.into_iter().for_each(|transition| self.go(transition));
        } else {
            let mut focus = Focus::default();
            pages::show_joining(&mut self.toolkit.frame(&mut focus, None, None).transcribed(&mut transcript));
        }
        for (index, line) in transcript.lines.iter().enumerate() {
            log!("{} {line}", if transcript.focus == Some(index) { '>' } else { '|' });
        }
    }
}

impl<M: Mod> Ui for Menus<M> {
    fn init() -> Self {
        memory::register();
        COMMANDS.into_iter().for_each(|(name, help)| console::register_command(name, help));
        let mut registry = Registry::default();
        M::extend(&mut registry);
        Self { registry, toolkit: Toolkit::load(), stack: Vec::new(), extension: PhantomData }
    }

    fn open(&mut self, menu: Menu) {
        self.start_over(menu != Menu::Main);
        if menu == Menu::Closed {
            return;
        }
        self.push(self.first_page());
        if devices::trial_left().is_some() || memory::number(memory::ON_TRIAL) != 0 {
            pages::set(memory::ON_TRIAL, 1);
            self.push(Box::new(Settings::load(&self.registry).on_tab("Video")));
            self.push(Box::new(VideoTrial));
        } else if menu == Menu::Main {
            if !self.open_entry(&memory::recall(memory::RETURN)) && Welcome::is_due() {
                self.push(Box::new(Welcome::load()));
            }
            pages::set(memory::RETURN, "");
        }
    }

    fn show_error(&mut self, message: &str) {
        self.push(Box::new(Dialog::notice("Something went wrong", message)));
    }

    fn coverage(&self) -> Coverage {
        match (self.stack.is_empty(), self.toolkit.over_match) {
            (true, _) if ui::joining().is_some() => Coverage::Full,
            (true, _) => Coverage::Hidden,
            (false, true) => Coverage::Overlay,
            (false, false) => Coverage::Full,
        }
    }

    fn key(&mut self, key: Key, down: bool) {
        let is_fresh = down && !self.toolkit.controls.is_held(key);
        let input = self.toolkit.controls.key(key, down);
        let is_wanted = self.stack.last().is_some_and(|(_, focus)| focus.is_capturing());
        self.handle(if is_wanted { is_fresh.then_some(Input::Captured(key)) } else { input });
    }

    fn character(&mut self, character: char) {
        self.handle(Input::typed(character));
    }

    fn pointer(&mut self, position: Vec2) {
        let input = self.toolkit.controls.point(position);
        self.handle(input);
    }

    fn draw(&mut self, screen: &mut Screen, time: i32) {
        self.toolkit.begin_drawing(screen.size(), time);
        self.toolkit.controls.keep_held(keys::is_down);
        if let [below @ .., (top, _)] = &mut self.stack[..]
            && top.is_dialog()
            && let Some((page, focus)) = below.iter_mut().rfind(|(page, _)| !page.is_dialog())
        {
            let mut frame = self.toolkit.frame(focus, Some(screen), None).covered();
            // A message that comes up meanwhile must not be lost.
            if let Some(Transition::Open(message)) = page.show(&mut frame) {
                self.push(message);
            }
        }
        self.show_top(Some(screen), None);
    }

    fn draw_connecting(&mut self, screen: &mut Screen, time: i32) {
        self.toolkit.begin_drawing(screen.size(), time);
        self.show_joining(Some(screen), None);
    }

    fn console_command(&mut self, args: &Args) -> bool {
        if self.stack.last_mut().is_some_and(|(page, _)| page.command(args)) {
            return true;
        }
        let is_playing = ui::phase() == Phase::Playing;
        match args.name().as_str() {
            "ui_read" => self.read_aloud(),
            "ui_open" if is_playing || ui::phase() == Phase::Disconnected => {
                self.start_over(is_playing);
                self.push(self.first_page());
                if args.count() > 1 && !self.open_entry(&args.rest(1)) {
                    log!("The menu has no page called {}.", args.rest(1));
                }
            }
            "ui_teamorders" if is_playing && !ui::is_demo() => {
                self.start_over(true);
                self.push(pages::team_orders(&self.registry));
            }
            "postgame" if is_playing => {
                if let Some(podium) = Podium::load(args) {
                    self.start_over(true);
                    self.push(Box::new(podium));
                }
            }
            // Too early or too late to mean anything, but no business of the server's either.
            "ui_open" | "ui_teamorders" | "ui_mappage" | "postgame" => {}
            _ => return false,
        }
        true
    }

    fn shutdown(&mut self) {
        self.close_to(0);
    }
}
