//! `video`: a demo written to a file frame by frame, in time that does not depend on the machine's speed.

mod avi;
mod layout;

use std::collections::VecDeque;
use std::error::Error;
use std::fs::File;
use std::sync::Arc;
use std::time::Duration;

use harena_common::Common;
use harena_console::{Command, Rights};
use harena_renderer::{Picture, PictureFormat};
use harena_vfs::Vfs;
use harena_vm::host::Phase;

use self::avi::Avi;
use self::layout::{Format, SOUND_RATE};
use crate::Client;
use crate::captures::{self, Series};
use crate::client::Shared;
use crate::stage::Stage;

const VIDEOS: Series = Series { folder: "videos", unnamed: "video", extension: ".avi" };
/// The most frames for which a console line stays in the picture.
const LONGEST_NOTICE: usize = 1 << 16;
/// The most game time in one frame, whatever `timescale` is, in milliseconds.
const LONGEST_STEP: f64 = 5000.0;

pub(crate) struct Filming {
    /// The name that was asked for, without folder or extension.
    stem: String,
    /// Who asked, and so answers for the space, and where the file goes.
    rights: Rights,
    files: Arc<Vfs>,
    /// Frames in a thousand seconds.
    rate: u32,
    is_jpeg: bool,
    /// The file and its name. It is made with the first picture, which sets its size.
    take: Option<(String, Avi<File>)>,
    /// What whole milliseconds and whole frames of sound have left over. The latter is in parts of `rate`.
    spare_time: f64,
    spare_sound: u64,
    /// The sound of this frame, while its picture is awaited.
    cue: Option<Vec<u8>>,
    /// When the latest frames were written, by the live clock, from the last back.
    written_at: VecDeque<i32>,
}

pub(crate) fn start(client: &mut Client, common: &mut Shared, Command { args, rights }: &Command) {
    if !client.stage.plays_demo() {
        return common.println("video: only a demo can be written to a video; start one with `demo <name>`");
    } else if client.stage.filming.is_some() {
        return common.println("video: one is being written already");
    }
    let name = args.get(1);
    client.stage.filming = Some(Filming {
        stem: name.strip_suffix(".avi").unwrap_or(name).to_owned(),
        rights: *rights,
        files: client.files_for(common, *rights),
        rate: (common.cvars[client.settings.film_rate].float() * 1000.0).round().clamp(1e3, 1e6) as u32,
        is_jpeg: common.cvars[client.settings.film_jpeg].bool(),
        take: None,
        spare_time: 0.0,
        spare_sound: 0,
        cue: None,
        written_at: VecDeque::new(),
    });
    client.stage.sound.start_recording(SOUND_RATE);
}

pub(crate) fn stop(client: &mut Client, common: &mut Shared, Command { rights, .. }: &Command) {
    match client.stage.filming.as_ref().map(|filming| filming.rights) {
        None => common.println("stopvideo: no video is being written"),
        Some(Rights::Operator) if *rights != Rights::Operator => {
            common.warn(format_args!("stopvideo: {rights} may not end the player's video"));
        }
        Some(_) => client.stage.stop_filming(common),
    }
}

impl Client {
    /// Starts a frame, and gives its game time: `elapsed` milliseconds, unless a video sets the pace.
    pub(crate) fn media_time(&mut self, common: &Common, elapsed: i32) -> i32 {
        let is_rolling = self.is_rolling();
        let stage = &mut *self.stage;
        let Some(filming) = &mut stage.filming else {
            stage.cinema.pass_time(stage.last_frame);
            return elapsed;
        };
        let scale = common.cvars.get("timescale", Rights::Operator).map(|cvar| f64::from(cvar.float()));
        let frame = Duration::from_secs(1000) / filming.rate;
        stage.cinema.pass_time(frame);
        let step = 1e6 / f64::from(filming.rate) * scale.filter(|&scale| scale > 0.0).unwrap_or(1.0);
        let step = step.min(LONGEST_STEP) + filming.spare_time;
        if is_rolling {
            filming.spare_time = step.fract();
        }
        step as i32
    }

    /// Mixes the sound of the frame that has just been drawn, and asks for its picture.
    pub(crate) fn cue_film(&mut self) {
        let (is_rolling, shows_console) = (self.is_rolling(), self.console.is_visible());
        let Stage { filming: Some(filming), sound, .. } = &mut *self.stage else { return };
        if is_rolling {
            let due = filming.spare_sound + u64::from(SOUND_RATE) * 1000;
            filming.spare_sound = due % u64::from(filming.rate);
            let mut frames = vec![[0.0; 2]; (due / u64::from(filming.rate)) as usize];
            sound.record(&mut frames);
            let bytes =
                frames.as_flattened().iter().flat_map(|it| ((it * 32_767.0).round() as i16).to_le_bytes());
            // A module can read its videos, but must not read the log or what is being typed.
            filming.cue = (filming.rights == Rights::Operator || !shows_console).then(|| bytes.collect());
        }
    }

    /// Whether the frames are those of a match, and not of a loading screen.
    fn is_rolling(&self) -> bool {
        self.phase() == Phase::Playing && self.modules.is_loaded() && self.stage.has_shown_map
    }
}

impl Stage {
    pub fn wants_film_picture(&self) -> bool {
        self.filming.as_ref().is_some_and(|filming| filming.cue.is_some())
    }

    /// The live time at which what is shown was `milliseconds` earlier. A video goes by its own frames, and
    /// has nothing before its first.
    pub fn shown_ago(&self, common: &Common, milliseconds: i32) -> i32 {
        let Some(filming) = &self.filming else { return common.now().saturating_sub(milliseconds) };
        let frames =
            usize::try_from(i64::from(milliseconds) * i64::from(filming.rate) / 1_000_000).unwrap_or(0);
        let then =
            frames.checked_sub(1).and_then(|back| filming.written_at.get(back).or(filming.written_at.back()));
        then.copied().unwrap_or(i32::MAX)
    }

    /// Adds the frame to the video, if it was asked for. One that has failed is left out, since the next may be
    /// of a loading screen.
    pub fn film(&mut self, common: &mut Common, picture: Option<&Picture>) {
        if let Some(filming) = &mut self.filming
            && let Some(sound) = filming.cue.take()
            && let Some(picture) = picture
            && let Err(error) = filming.add(common, picture, &sound)
        {
            common.warn(format_args!("the video ends here: {error}"));
            self.stop_filming(common);
        }
    }

    pub fn stop_filming(&mut self, common: &mut Common) {
        if let Some(mut filming) = self.filming.take() {
            filming.finish_take(common);
            self.sound.stop_recording();
        }
    }
}

impl Filming {
    fn add(&mut self, common: &mut Common, picture: &Picture, sound: &[u8]) -> Result<(), Box<dyn Error>> {
        let format = Format { size: picture.size(), rate: self.rate, is_jpeg: self.is_jpeg };
        if self.take.as_ref().is_some_and(|(_, avi)| avi.format() != format) {
            common.println("The screen has a new size, so the video goes on in a new file.");
            self.finish_take(common);
        }
        let (_, avi) = match &mut self.take {
            Some(take) => take,
            None => {
                let take = self.begin_take(common, format)?;
                self.take.insert(take)
            }
        };
        let image =
            if self.is_jpeg { picture.encode(PictureFormat::Jpeg)? } else { format.bitmap(picture.rgb()) };
        common.charge_disk(self.rights, avi::cost(&image, sound))?;
        avi.add(&image, sound)?;
        self.written_at.push_front(common.now());
        self.written_at.truncate(LONGEST_NOTICE);
        Ok(())
    }

    /// Makes the file. It is numbered if it has no name, or one that is taken.
    fn begin_take(&self, common: &mut Common, format: Format) -> Result<(String, Avi<File>), Box<dyn Error>> {
        let name = VIDEOS.next_free(&self.files, &self.stem)?;
        common.charge_disk(self.rights, format.header_size())?;
        let avi = Avi::new(self.files.create(&name)?, format);
        common.println(format_args!("Recording to {name}"));
        Ok((name, avi))
    }

    fn finish_take(&mut self, common: &mut Common) {
        let Some((name, avi)) = self.take.take() else { return };
        match avi.finish() {
            Ok(0) => captures::discard(common, &self.files, &name),
            Ok(frames) => {
                let seconds = f64::from(frames) * 1000.0 / f64::from(self.rate);
                common.println(format_args!("Wrote {name}: {frames} frames, {seconds:.2} s"));
            }
            Err(error) => {
                common.warn(format_args!("{name} has no index, so some players will refuse it: {error}"))
            }
        }
    }
}
