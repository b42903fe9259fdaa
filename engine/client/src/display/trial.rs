//! Video settings on trial. A player who cannot see the screen cannot say no, so silence takes them back.

use std::time::Duration;

use harena_common::Common;
use harena_console::{Command, CvarFlags};
use harena_vm::host::Phase;

use crate::Client;
use crate::client::Shared;
use crate::commands::would_loop;

const PREFIX: &str = "r_";
const TRIAL: Duration = Duration::from_secs(15);
/// A change of mode can hold up one frame for seconds, in which the player sees nothing.
const LONGEST_STEP: Duration = Duration::from_secs(1);

/// The `vid_try` command.
pub(super) fn begin(client: &mut Client, common: &mut Shared, command: &Command) {
    let Command { args, rights } = command;
    let (pairs, odd) = args.words()[1..].as_chunks::<2>();
    if pairs.is_empty() || !odd.is_empty() {
        return common.println("usage: vid_try <cvar> <value> [cvar value ...]");
    } else if would_loop(client, command) {
        return;
    }
    // A refusal half way must leave all as it was.
    let mut rehearsal = common.cvars.clone();
    for [name, value] in pairs {
        let is_video = rehearsal
            .get(name, *rights)
            .is_some_and(|it| it.name().starts_with(PREFIX) && it.flags().contains(CvarFlags::ARCHIVE));
        if !is_video {
            return common.error(format_args!("vid_try: {name} is not a video setting"));
        } else if let Err(error) = rehearsal.set(name, value, *rights) {
            return common.error(format_args!("vid_try: {error}"));
        }
    }
    common.begin_provisional(PREFIX);
    common.cvars = rehearsal;
    client.stage.trial_left = Some(TRIAL);
    common.println(format_args!(
        "The old settings return in {} seconds, unless vid_keep runs",
        TRIAL.as_secs()
    ));
    client.show_video_change(common);
}

/// The `vid_keep` command.
pub(super) fn keep(client: &mut Client, common: &mut Shared, _: &Command) {
    match client.stage.trial_left.take() {
        Some(_) => common.keep_provisional(),
        None => common.println("vid_keep: no settings are on trial"),
    }
}

/// The `vid_revert` command.
pub(super) fn revert(client: &mut Client, common: &mut Shared, _: &Command) {
    match client.end_trial(common) {
        true => client.show_video_change(common),
        false => common.println("vid_revert: no settings are on trial"),
    }
}

impl Client {
    /// Takes back any settings on trial, and says whether there were some. The modules must start again then.
    pub(crate) fn end_trial(&mut self, common: &mut Common) -> bool {
        let was_on = self.stage.trial_left.take().is_some();
        if was_on {
            common.undo_provisional();
            common.println("The video settings are as they were before");
            self.unlatch_video(common);
        }
        was_on
    }

    pub(super) fn follow_trial(&mut self, common: &mut Shared) {
        // No menu can ask while a map loads.
        let is_loading = self.phase() == Phase::Playing && !self.modules.is_loaded();
        let step = if is_loading { Duration::ZERO } else { self.stage.last_frame.min(LONGEST_STEP) };
        self.stage.trial_left = self.stage.trial_left.map(|left| left.saturating_sub(step));
        if self.stage.trial_left == Some(Duration::ZERO) && self.end_trial(common) {
            self.show_video_change(common);
        }
    }

    fn show_video_change(&mut self, common: &mut Shared) {
        self.unlatch_video(common);
        self.restart_media(common);
        self.modules.wants_menu = true;
    }
}
