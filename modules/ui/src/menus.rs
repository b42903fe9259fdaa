//! The stack of open pages, and what the engine asks of it.

use std::marker::PhantomData;

use glam::Vec2;
use harena_sdk::graphics::Screen;
use harena_sdk::ui::{self, Coverage, Key, Menu, Ui};

use crate::pages::{ErrorDialog, draw_connecting};
use crate::toolkit::{Cue, Focus, Frame, Input, Toolkit};
use crate::{Mod, Registry, Stock};

/// One screen of the menus.
pub trait Page {
    /// Lays the page out and acts on what its widgets report. It is called for each input, and to draw.
    fn show(&mut self, frame: &mut Frame) -> Option<Transition>;

    /// The page is closing, by whatever way.
    fn leave(&mut self) {}
}

/// Where a page sends the player.
pub enum Transition {
    /// To another page, on top of this one.
    Open(Box<dyn Page>),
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

    fn show_top(&mut self, screen: Option<&mut Screen>, input: Option<Input>) {
        let Some((page, focus)) = self.stack.last_mut() else { return };
        let mut frame = self.toolkit.frame(focus, screen, input);
        let transition =
            page.show(&mut frame).or_else(|| frame.take(Input::Back).then_some(Transition::Back));
        let mut cue = frame.finish();

        match transition {
            Some(Transition::Open(page)) => self.push(page),
            // Without a match there is nothing behind the first page.
            Some(Transition::Back) if self.stack.len() > 1 || self.toolkit.over_match => {
                self.close_to(self.stack.len() - 1);
                cue = Some(Cue::Back);
            }
            Some(Transition::Close) => self.close_to(usize::from(!self.toolkit.over_match)),
            Some(Transition::Back) | None => {}
        }
        cue.into_iter().for_each(|cue| self.toolkit.play(cue));
    }

    fn handle(&mut self, input: Option<Input>) {
        if input.is_some() {
            self.show_top(None, input);
        }
    }
}

impl<M: Mod> Ui for Menus<M> {
    fn init() -> Self {
        let mut registry = Registry::default();
        M::extend(&mut registry);
        Self { registry, toolkit: Toolkit::load(), stack: Vec::new(), extension: PhantomData }
    }

    fn open(&mut self, menu: Menu) {
        self.close_to(0);
        self.toolkit.controls.release_all();
        self.toolkit.over_match = menu != Menu::Main;
        match menu {
            Menu::Main => self.push((self.registry.main_page)(self.registry.main.clone())),
            Menu::InGame => self.push((self.registry.in_game_page)(self.registry.in_game.clone())),
            Menu::Closed => {}
        }
    }

    fn show_error(&mut self, message: &str) {
        self.push(Box::new(ErrorDialog::new(message)));
    }

    fn coverage(&self) -> Coverage {
        match (self.stack.is_empty(), self.toolkit.over_match) {
            (true, _) => Coverage::Hidden,
            (false, true) => Coverage::Overlay,
            (false, false) => Coverage::Full,
        }
    }

    fn key(&mut self, key: Key, down: bool) {
        let input = self.toolkit.controls.key(key, down);
        self.handle(input);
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
        self.show_top(Some(screen), None);
    }

    fn draw_connecting(&mut self, screen: &mut Screen, time: i32) {
        if let Some(joining) = ui::joining() {
            self.toolkit.over_match = false;
            self.toolkit.begin_drawing(screen.size(), time);
            let mut focus = Focus::default();
            let mut frame = self.toolkit.frame(&mut focus, Some(screen), None);
            draw_connecting(&mut frame, &ui::server_name(), &joining);
        }
    }

    fn shutdown(&mut self) {
        self.close_to(0);
    }
}
