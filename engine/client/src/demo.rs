//! The commands that record and play demos.

mod cursor;
mod playback;
mod recording;
mod steering;
mod timing;

use harena_common::Common;
use harena_console::{Command, Rights};
use harena_protocol::demo::PROTOCOLS;
use harena_vfs::{Vfs, VfsError};

pub(crate) use self::playback::{Ending, Playback, Step};
pub(crate) use self::recording::Recording;
pub(crate) use self::steering::COMMANDS;
use crate::Client;
use crate::client::Shared;
use crate::connection::{Connection, Source};

/// After this many demos in a row that cannot be played, `nextdemo` is taken for a loop.
const MAX_FAILED: usize = 256;

pub(crate) fn record(client: &mut Client, common: &mut Shared, Command { args, rights }: &Command) {
    let files = client.files_for(common, *rights);
    match client.stage.link_mut() {
        None => common.println("record: there is no match to record"),
        Some(link) if link.recording.is_some() => common.println("record: a demo is being recorded already"),
        Some(link) => match Recording::start(common, files, args.get(1), link.dialect.number, *rights) {
            Ok(recording) => link.recording = Some(recording),
            Err(error) => common.warn(format_args!("record: {error}")),
        },
    }
}

pub(crate) fn stop_recording(client: &mut Client, common: &mut Shared, _: &Command) {
    if !client.stage.link_mut().is_some_and(|link| link.stop_recording(common)) {
        common.println("stoprecord: no demo is being recorded");
    }
}

pub(crate) fn play(client: &mut Client, common: &mut Shared, Command { args, .. }: &Command) {
    let name = args.rest(1);
    if name.is_empty() {
        return common.println("usage: demo <name>");
    }
    let own = client.files_for(common, Rights::Operator);
    match find(common, &common.vfs, &name).or_else(|_| find(common, &own, &name)) {
        Ok((file, bytes)) => {
            client.leave(common, None);
            common.println(format_args!("Playing {file}"));
            client.begin(common, Connection::new(&name, Source::Demo(Box::new(Playback::new(file, bytes)))));
        }
        Err(error) => {
            common.error(&error);
            if client.stage.connection.is_none() {
                client.events.push_back(crate::Event::TurnedBack(error.clone()));
                client.modules.error = Some(error);
                client.asker = common.buffer.origin();
                client.pass_over_demo(common, name);
            }
        }
    }
}

impl Client {
    /// Runs `nextdemo` after the demo `name` has failed, unless that goes round in a circle.
    pub(crate) fn pass_over_demo(&mut self, common: &mut Common, name: String) {
        if common.cvars[self.settings.next_demo].text().is_empty() {
            self.failed_demos.clear();
        } else if self.failed_demos.len() < MAX_FAILED && self.failed_demos.insert(name) {
            crate::client::run_once(common, self.settings.next_demo, self.asker);
        } else {
            self.failed_demos.clear();
            common.warn("nextdemo is not run again, since it leads to no demo that can be played");
        }
    }

    /// Moves the demo on by a frame. Returns whether its match has just started.
    ///
    /// A timedemo waits out a frame that `has_loaded` some of it, so as to time none of that.
    pub(crate) fn advance_demo(&mut self, common: &mut Shared, elapsed: i32, has_loaded: bool) -> bool {
        let [is_timed, is_frozen] =
            [self.settings.timedemo, self.settings.freeze_demo].map(|id| common.cvars[id].bool());
        let step = match is_timed && self.stage.filming.is_none() {
            _ if !self.modules.is_loaded() => Step::Loading,
            true if has_loaded => Step::Loading,
            true => Step::Timed(self.stage.exact_frame.unwrap_or(self.stage.last_frame)),
            false => Step::By(elapsed),
        };
        let Some((playback, session)) = self.stage.demo() else { return false };
        playback.is_frozen = is_frozen;
        let ending = match playback.advance(common, session, step) {
            Ok(started) => return started,
            Err(ending) => ending,
        };
        playback.timing.report().into_iter().flatten().for_each(|line| common.println(line));
        let damage = if let Ending::Damaged(damage) = ending { Some(damage) } else { None };
        damage.iter().for_each(|damage| common.warn(damage));
        self.leave(common, damage);
        self.failed_demos.clear();
        crate::client::run_once(common, self.settings.next_demo, self.asker);
        false
    }
}

/// The file that the player means by `name`, and its bytes. This engine's own protocol is tried first.
fn find(common: &Common, files: &Vfs, name: &str) -> Result<(String, Vec<u8>), String> {
    let name = name.strip_prefix("demos/").unwrap_or(name);
    let stated = name.to_ascii_lowercase().rsplit_once(".dm_").and_then(|(_, number)| number.parse().ok());
    let range = format!(".dm_{} to .dm_{}", PROTOCOLS.start(), PROTOCOLS.end());
    let own =
        ["protocol", "com_protocol"].map(|name| common.cvars.get(name, Rights::Operator).map(|it| it.int()));
    let protocols: Vec<i32> = own.into_iter().flatten().chain(PROTOCOLS.rev()).collect();
    let candidates = match stated {
        Some(number) if protocols.contains(&number) => vec![format!("demos/{name}")],
        Some(_) => return Err(format!("demos/{name}: only {range} can be played")),
        None => protocols.iter().map(|number| format!("demos/{name}.dm_{number}")).collect(),
    };
    for file in candidates {
        match files.read(&file) {
            Ok(bytes) => return Ok((file, bytes)),
            Err(VfsError::NotFound { .. }) => {}
            Err(error) => return Err(error.to_string()),
        }
    }
    Err(format!(
        "demos/{name}: not found{}",
        if stated.is_some() { String::new() } else { format!(" as {range}") }
    ))
}
