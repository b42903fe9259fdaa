//! The real `harena` program on a private virtual screen, worked through xdotool.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use image::{Rgb, RgbImage};

use crate::home::{self, Home, Transcript};

pub const SIZE: [u32; 2] = [640, 360];

/// Far longer than anything takes, even on a busy machine with a cold cache.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Screen {
    game: Killed,
    _server: Killed,
    display: String,
    transcript: Transcript,
    home: Home,
}

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Screen {
    /// Starts the game in a window that fills the screen and has the keyboard.
    pub fn open() -> Self {
        let [width, height] = SIZE;
        Self::open_with(&format!("+set r_customwidth {width} +set r_customheight {height}"), 1.0)
    }

    /// Starts the game with `arguments`, on a desktop that has `scale` pixels to a unit.
    pub fn open_with(arguments: &str, scale: f32) -> Self {
        Self::open_in(Home::default(), arguments, scale)
    }

    /// Like [`Self::open_with`], in a home of one's own.
    pub fn open_in(home: Home, arguments: &str, scale: f32) -> Self {
        let [width, height] = SIZE;
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{width}x{height}x24"),
            "-fbdir",
        ]);
        server.arg(home.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Killed(server.spawn().expect("Xvfb, which `cargo xtask test` installs"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        let mut game = Command::new(home::target_folder().join("harena"));
        game.args(home.arguments(&format!("+set s_volume 0 +set com_introplayed 1 {arguments}")));
        game.env("DISPLAY", &display)
            .env("WINIT_X11_SCALE_FACTOR", scale.to_string())
            .env_remove("WAYLAND_DISPLAY")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut game =
            Killed(game.spawn().expect("the harena program, which `cargo test --workspace` builds"));
        let transcript = Transcript::default();
        let (mut output, mut copy) = (game.0.stdout.take().unwrap(), transcript.clone());
        thread::spawn(move || std::io::copy(&mut output, &mut copy));

        let mut screen = Self { game, _server: server, display, transcript, home };
        screen.wait_for("a window", |screen| screen.console().contains("Graphics: "));
        screen.xdotool("search --name Harena windowfocus --sync");
        screen
    }

    pub fn xdotool(&self, words: &str) {
        let status = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool, which `cargo xtask test` installs").success(), "xdotool {words}");
    }

    /// Changes the keyboard's layout, to one such as `de`.
    pub fn set_layout(&self, layout: &str) {
        let status = Command::new("setxkbmap").arg(layout).env("DISPLAY", &self.display).status();
        assert!(status.expect("setxkbmap, which comes with Xvfb").success());
    }

    /// What the X server shows.
    pub fn picture(&self) -> RgbImage {
        let dump = fs::read(self.home.path("Xvfb_screen0")).unwrap();
        // An XWD file ends with its rows of blue, green, red and a spare byte.
        let [width, height] = SIZE;
        let pixels = dump[dump.len() - (width * height * 4) as usize..].as_chunks::<4>().0;
        RgbImage::from_fn(width, height, |x, y| {
            let [blue, green, red, _] = pixels[(y * width + x) as usize];
            Rgb([red, green, blue])
        })
    }

    /// What `screenshotPNG` has saved as `name`.
    pub fn screenshot(&self, name: &str) -> RgbImage {
        image::open(self.home.path(&format!("baseoa/screenshots/{name}.png"))).unwrap().into_rgb8()
    }

    pub fn console(&self) -> String {
        self.transcript.text()
    }

    /// Runs a command through standard input, and returns what was printed meanwhile.
    pub fn ask(&mut self, command: &str) -> String {
        let start = self.console().len();
        writeln!(self.game.0.stdin.as_mut().unwrap(), "{command}; echo ANSWERED").unwrap();
        self.wait_for(command, |screen| screen.console()[start..].contains("ANSWERED"));
        self.console()[start..].split("ANSWERED").next().unwrap().to_owned()
    }

    pub fn wait_for(&mut self, what: &str, mut condition: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        while !condition(self) {
            if began.elapsed() > PATIENCE || self.game.0.try_wait().unwrap().is_some() {
                let kept = home::target_folder().join("window-test.png");
                self.picture().save(&kept).unwrap();
                let mut lines: Vec<String> =
                    self.console().replace("ANSWERED\n", "").lines().map(Into::into).collect();
                lines.dedup();
                panic!(
                    "gave up waiting for {what}; the screen is in {}\n{}",
                    kept.display(),
                    lines.join("\n")
                );
            }
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Quits, and leaves the home folder for another start.
    pub fn quit(mut self) -> Home {
        writeln!(self.game.0.stdin.as_mut().unwrap(), "quit").unwrap();
        assert!(self.exits_cleanly(), "{}", self.console());
        self.home
    }

    /// Waits for the program to end, and says whether it ended well.
    pub fn exits_cleanly(&mut self) -> bool {
        self.wait_for("the end", |screen| screen.game.0.try_wait().unwrap().is_some());
        self.game.0.wait().unwrap().success()
    }
}
