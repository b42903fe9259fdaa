//! The back end: draws [`Frame`]s with wgpu, on a thread of its own.
//!
//! With the default settings a frame is one render pass, straight to the window. `passes` lists the others.

mod capture;
mod draws;
mod gpu;
mod passes;
mod pipelines;
mod post;
mod samplers;
mod screen;
mod skinner;
mod store;
mod targets;
pub mod wgsl;
mod worker;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;

use self::gpu::Gpu;
pub use self::gpu::{Target, Window, probe};
use self::passes::Painter;
use self::pipelines::Attachments;
use self::screen::Screen;
use self::targets::Targets;
use self::worker::{Gone, Patience, Worker};
use crate::frame::{Frame, MAX_VARIANTS, Upload, Variant};
use crate::{Abilities, Display, Picture, RenderError};

/// A software rasteriser on a loaded machine can take minutes over a map's first frame.
const PATIENCE: Patience = Patience { at_work: Duration::from_secs(300), at_end: Duration::from_secs(10) };

/// The front end's side of the thread.
pub struct Backend {
    worker: Worker<Job, Outcome>,
    pub abilities: Abilities,
    device: wgpu::Device,
}

/// All that the thread is told at once.
pub struct Job {
    /// It is within the device's [`Abilities`].
    pub display: Display,
    /// Whether shadows need a stencil.
    pub stencil: bool,
    pub uploads: Vec<Upload>,
    pub prepare: Prepare,
    /// Whether the job lasts until the device has done it, and all before it.
    pub drains: bool,
}

/// The front end's share of a job. It comes first, since it never waits for the device and others wait for it.
pub type Prepare = Box<dyn FnOnce() -> Option<Show> + Send>;

/// A picture to draw.
pub struct Show {
    /// One, or with stereo the left eye's and the right's.
    pub frames: Vec<Arc<Frame>>,
    /// The size that they were built for, and the size that they are stretched to.
    pub layout: UVec2,
    pub size: UVec2,
    /// How many times their colours are to be doubled.
    pub overbright_bits: u32,
    /// Whether it is to be read back too.
    pub capture: bool,
}

type Outcome = Result<Option<Picture>, RenderError>;

impl Backend {
    /// Opens the device on the caller's thread, which some window systems insist on.
    pub fn open(target: Target) -> Result<Self, RenderError> {
        let mut station = Station::open(target)?;
        let (abilities, device) = (station.abilities(), station.painter.gpu.device.clone());
        let worker = Worker::start("back end", PATIENCE, move |job| station.work(job))
            .map_err(|error| RenderError::Device(format!("cannot start its thread: {error}")))?;
        Ok(Self { worker, abilities, device })
    }

    /// Waits for the last job and begins this one. An error is the last job's, and then this one is not begun.
    pub fn begin(&mut self, job: Job) -> Result<(), RenderError> {
        self.finish()?;
        settle(self.worker.begin(job)).map(drop)
    }

    /// Waits for the last job, and gives its picture if it captured one.
    pub fn finish(&mut self) -> Outcome {
        settle(self.worker.finish())
    }

    /// Lets go of the window, which can have only one surface at a time.
    pub fn close(&mut self) {
        self.worker.stop();
    }

    pub fn destroy_device(&self) {
        self.device.destroy();
    }
}

fn settle(reply: Result<Option<Outcome>, Gone>) -> Outcome {
    let cause = |gone| match gone {
        Gone::Ended => "its thread has ended".to_owned(),
        Gone::Stuck => format!("no answer in {} s", PATIENCE.at_work.as_secs()),
    };
    reply.map_err(|gone| RenderError::Device(cause(gone)))?.unwrap_or(Ok(None))
}

/// All that the thread owns.
struct Station {
    screen: Option<Screen>,
    painter: Painter,
    targets: Targets,
    display: Display,
    rehearsed: HashSet<Variant>,
}

impl Station {
    fn open(target: Target) -> Result<Self, RenderError> {
        let (gpu, surface) = Gpu::open(target)?;
        let screen = surface.map(|surface| Screen::new(&gpu, surface)).transpose()?;
        let format = screen.as_ref().map_or(wgpu::TextureFormat::Bgra8Unorm, Screen::format);
        let painter = Painter::new(gpu, format);
        painter.gpu.check()?;
        let (targets, display, rehearsed) = Default::default();
        Ok(Self { screen, painter, targets, display, rehearsed })
    }

    fn abilities(&self) -> Abilities {
        let can_hurry = self.screen.as_ref().is_none_or(Screen::can_hurry);
        self.painter.gpu.abilities(self.painter.attachments.color, can_hurry)
    }

    fn work(&mut self, job: Job) -> Outcome {
        let show = (job.prepare)();
        self.adopt(job.display, job.stencil);
        self.upload(job.uploads);
        let picture = show.map(|show| self.show(&show)).transpose()?;
        if job.drains {
            self.painter.gpu.wait(None)?;
        }
        self.painter.gpu.check()?;
        Ok(picture.flatten())
    }

    fn adopt(&mut self, display: Display, stencil: bool) {
        let old = std::mem::replace(&mut self.display, display);
        // A stencil slows every pixel. Once it is there it stays, or a module could have all compiled in each frame.
        let present = self.painter.attachments;
        let depth = if stencil { self.painter.gpu.stencil_format() } else { present.depth };
        let wanted = Attachments { depth, samples: display.samples, ..present };
        if wanted != present {
            self.painter.retarget(wanted);
            self.rehearsed.clear();
        }
        if old.filter != display.filter {
            self.painter.store.set_filter(&self.painter.gpu, display.filter);
            self.rehearsed.clear();
        }
    }

    fn upload(&mut self, uploads: Vec<Upload>) {
        if uploads.is_empty() {
            return;
        }
        let mut unrehearsed = Vec::new();
        for upload in uploads {
            match upload {
                Upload::Pipeline(pipeline, bindings)
                    if self.rehearsed.insert(Variant::new(pipeline, bindings)) =>
                {
                    unrehearsed.push((pipeline, bindings));
                }
                // Pipelines outlast a map, since the next one needs most of them again; but not without end.
                Upload::Reset if self.rehearsed.len() > MAX_VARIANTS => {
                    self.rehearsed.clear();
                    self.painter.pipelines.clear();
                }
                _ => {}
            }
            self.painter.store.apply(&self.painter.gpu, upload);
        }
        self.painter.rehearse(&draws::rehearsal(unrehearsed));
    }

    /// With no window it is drawn all the same, so that timings mean something.
    fn show(&mut self, show: &Show) -> Outcome {
        let Self { screen, painter, targets, display, .. } = self;
        let earlier = painter.last_submission.take();
        targets.fit(painter.attachments, show.size, display);
        // A window need not be readable, so a picture to be read is drawn elsewhere and copied there.
        let copy = (show.capture || screen.is_none()).then(|| targets.copy(&painter.gpu));
        copy.iter().for_each(|copy| painter.paint(show, display, targets, copy));
        if let Some(screen) = screen
            && let Some((texture, window)) = screen.acquire(&painter.gpu, show.size, display.vsync)?
        {
            match &copy {
                Some(copy) => painter.copy(copy, &window),
                None => painter.paint(show, display, targets, &window),
            }
            painter.gpu.queue.present(texture);
        }
        // One frame in flight keeps the device busy; more would only add delay.
        if display.lockstep || earlier.is_some() {
            painter.gpu.wait(earlier.filter(|_| !display.lockstep))?;
        }
        copy.filter(|_| show.capture).map(|copy| capture::read(&painter.gpu, copy.texture())).transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refused_call_is_an_error_of_the_next_job() {
        let mut station = Station::open(Target::Offscreen).unwrap();
        let idle = || Job {
            display: Display::default(),
            stencil: false,
            uploads: Vec::new(),
            prepare: Box::new(|| None),
            drains: false,
        };

        station.painter.gpu.buffer(usize::MAX / 2, wgpu::BufferUsages::VERTEX);

        assert!(matches!(station.work(idle()), Err(RenderError::Device(_))));
        assert_eq!(station.work(idle()), Ok(None));
    }

    #[test]
    fn a_job_that_drains_leaves_the_device_nothing_to_do() {
        let mut station = Station::open(Target::Offscreen).unwrap();
        let (uploads, prepare) = (vec![Upload::Reset], Box::new(|| None));
        let (done, news) = std::sync::mpsc::channel();
        let gpu = &station.painter.gpu;
        gpu.queue.write_buffer(&gpu.buffer(1 << 24, wgpu::BufferUsages::VERTEX), 0, &vec![1; 1 << 24]);
        gpu.queue.submit([]);
        gpu.queue.on_submitted_work_done(move || done.send(()).unwrap());

        station
            .work(Job { display: Display::default(), stencil: false, uploads, prepare, drains: true })
            .unwrap();

        assert_eq!(news.try_recv(), Ok(()));
    }
}
