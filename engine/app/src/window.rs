//! The window and its event loop.

mod display;
mod shape;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use glam::Vec2;
use harena_client::{Devices, Input, Key};
use harena_dedicated::process::Terminal;
use harena_renderer::Target;
use harena_sound::Sound;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{CursorGrabMode, Window, WindowId};

pub use self::display::{open_display, system_name};
use self::shape::Shape;
use crate::clipboard::SystemClipboard;
use crate::gamepads::Gamepads;
use crate::keyboard::{self, Keyboard};
use crate::mouse::{Echo, Wheel};
use crate::pace::Pace;
use crate::{Engine, Launcher, Online, Starter};

/// Asking the window system for events takes several system calls, so frames that are shorter than this share one turn.
const INPUT_INTERVAL: Duration = Duration::from_millis(1);
/// How soon the first frame follows the compiling of the stock modules.
const GLANCE: Duration = Duration::from_millis(10);

/// Plays in a window until `quit`, or until the window is closed.
pub fn run(starter: &Starter, launcher: Launcher) -> anyhow::Result<()> {
    let mut app = App { starter, launcher: Some(launcher), game: None, outcome: Ok(()) };
    open_display()?.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    starter: &'a Starter,
    launcher: Option<Launcher>,
    game: Option<Game>,
    outcome: anyhow::Result<()>,
}

struct Game {
    online: Online,
    window: Arc<Window>,
    terminal: Terminal,
    pace: Pace,
    keyboard: Keyboard,
    gamepads: Gamepads,
    clipboard: SystemClipboard,
    focused: bool,
    shape: Shape,
    /// While the mouse is grabbed.
    grab: Option<Echo>,
    wheel: Wheel,
}

impl App<'_> {
    /// Puts a game on other data in place of this one. It may have other settings, so it gets a new window.
    fn restart(&mut self, events: &ActiveEventLoop, arguments: Vec<OsString>) {
        let terminal = self.game.take().map(|game| game.terminal);
        match self.starter.relaunch(arguments).and_then(|launcher| Game::open(events, launcher, terminal)) {
            Ok(game) => self.game = Some(game),
            Err(error) => self.end(events, Err(error)),
        }
    }

    fn end(&mut self, events: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        // The renderer must let go of the window while the event loop is still there.
        self.game = None;
        self.outcome = outcome;
        events.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        match self.launcher.take().map(|launcher| Game::open(events, launcher, None)) {
            Some(Ok(game)) => self.game = Some(game),
            Some(Err(error)) => self.end(events, Err(error)),
            None => {}
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        // The last game's window may still have something to say.
        if let Some(game) = self.game.as_mut().filter(|game| game.window.id() == window) {
            if event == WindowEvent::RedrawRequested && self.starter.is_compiling() {
                game.online.engine.client.show_placard("Getting ready...");
            }
            game.handle(event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(game), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.game, event) {
            let motion = Vec2::new(x as f32, y as f32);
            if game.grab.as_mut().is_some_and(|echo| echo.admits(motion)) {
                game.input(Input::Motion(motion));
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let Some(game) = &mut self.game else { return };
        // A frame would wait for the modules, with a window that is black and does not answer.
        if self.starter.is_compiling() && !game.online.engine.common.quit_requested() {
            game.terminal.take_lines(&mut game.online.engine.common);
            game.pace = Pace::start();
            return events.set_control_flow(ControlFlow::WaitUntil(Instant::now() + GLANCE));
        }
        let began = Instant::now();
        while game.rest().is_zero() && !game.online.engine.common.quit_requested() {
            if let Err(error) = game.frame() {
                return self.end(events, Err(error));
            } else if began.elapsed() >= INPUT_INTERVAL {
                break;
            }
        }
        if let Some(arguments) = game.online.engine.restart.take() {
            events.set_control_flow(ControlFlow::Poll);
            return self.restart(events, arguments);
        }
        match game.online.engine.common.quit_requested() {
            true => self.end(events, Ok(())),
            false if game.rest().is_zero() => events.set_control_flow(ControlFlow::Poll),
            false => events.set_control_flow(ControlFlow::WaitUntil(Instant::now() + game.rest())),
        }
    }
}

impl Game {
    fn open(
        events: &ActiveEventLoop,
        mut launcher: Launcher,
        terminal: Option<Terminal>,
    ) -> anyhow::Result<Self> {
        // Wayland has no primary monitor.
        let desktop =
            shape::desktop(events.primary_monitor().or_else(|| events.available_monitors().next()).as_ref());
        let (shape, window) = loop {
            let (shape, attributes) = Shape::new(launcher.video(&desktop), &desktop);
            match events.create_window(display::named(attributes)) {
                Err(error) if launcher.make_video_safe(&error) => {}
                outcome => break (shape, outcome.context("cannot open a window")?),
            }
        };
        let (size, window) = (shape::pixels(window.inner_size()), Arc::new(window));
        let devices = Devices { target: Target::window(window.clone()), size, sound: Sound::speakers() };
        let mut online = Online::new(launcher.finish(devices)?)?;
        online.engine.client.set_desktop(&mut online.engine.common, desktop);
        online.engine.client.offer_intro(&mut online.engine.common);
        let waker = online.waker();
        Ok(Self {
            terminal: terminal.unwrap_or_else(|| Terminal::start(&mut online.engine.common, waker)),
            gamepads: Gamepads::open(&mut online.engine.common),
            online,
            pace: Pace::start(),
            keyboard: Keyboard::default(),
            clipboard: SystemClipboard::default(),
            focused: window.has_focus(),
            shape,
            grab: None,
            wheel: Wheel::default(),
            window,
        })
    }

    /// The time until the next frame is due.
    fn rest(&self) -> Duration {
        self.pace.rest(self.interval())
    }

    fn interval(&self) -> Duration {
        self.online.engine.client.frame_interval(&self.online.engine.common)
    }

    fn frame(&mut self) -> anyhow::Result<()> {
        self.terminal.take_lines(&mut self.online.engine.common);
        let inputs = self.gamepads.poll(&mut self.online.engine.common);
        if self.focused {
            inputs.into_iter().for_each(|input| self.input(input));
        }
        // Asking costs a round trip to the X server, and a window that has the keyboard is not minimized.
        let is_minimized = !self.focused && self.window.is_minimized() == Some(true);
        self.online.engine.client.set_attention(self.focused, is_minimized);
        self.online.frame(self.pace.begin_frame(self.interval()))?;
        self.shape.follow(&self.window, &mut self.online.engine);
        // Unless the same commands have quit, the menu tells the player.
        if let Err(error) = self.online.engine.check_start_up()
            && self.online.engine.common.quit_requested()
        {
            return Err(error);
        }
        let Engine { client, common, .. } = &self.online.engine;
        self.set_grab(self.focused && client.wants_mouse() && !client.spares_mouse(common));
        Ok(())
    }

    fn handle(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.online.engine.common.request_quit(),
            WindowEvent::Resized(size) => {
                self.online.engine.client.resize(shape::pixels(size));
                self.shape.stir();
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.shape.stir(),
            WindowEvent::Focused(focused) => {
                self.focused = focused;
                if !focused {
                    self.keyboard = Keyboard::default();
                    self.input(Input::FocusLost);
                }
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                for input in self.keyboard.translate(&event) {
                    // On many layouts the console's key is an accent, which would land on the next letter.
                    if input == Input::Press(Key::CONSOLE) {
                        self.window.reset_dead_keys();
                    }
                    self.input(input);
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.input(Input::Pointer(Vec2::new(position.x as f32, position.y as f32)));
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let change = if state.is_pressed() { Input::Press } else { Input::Release };
                keyboard::button(button).into_iter().for_each(|key| self.input(change(key)));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                for key in self.wheel.turn(delta) {
                    self.input(Input::Press(key));
                    self.input(Input::Release(key));
                }
            }
            _ => {}
        }
    }

    fn input(&mut self, input: Input) {
        self.online.engine.client.input(&mut self.online.engine.common, input);
        self.clipboard.serve(&mut self.online.engine);
    }

    fn set_grab(&mut self, wanted: bool) {
        if wanted == self.grab.is_some() {
            return;
        }
        let grab = |mode| self.window.set_cursor_grab(mode);
        // X11 can only confine the pointer, and macOS can only lock it. A refusal is tried again next frame.
        if wanted && grab(CursorGrabMode::Locked).or_else(|_| grab(CursorGrabMode::Confined)).is_ok() {
            self.grab = Some(if is_x11(&self.window) { Echo::Heard } else { Echo::Absent });
        } else if !wanted {
            grab(CursorGrabMode::None).ok();
            self.grab = None;
        }
        self.window.set_cursor_visible(self.grab.is_none());
    }
}

fn is_x11(window: &Window) -> bool {
    let handle = window.window_handle().map(|handle| handle.as_raw());
    matches!(handle, Ok(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_)))
}
