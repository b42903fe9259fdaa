//! One match in a process of its own, as ioquake3 runs it.

use std::io::Write;
use std::sync::Arc;

use harena_common::Common;
use harena_net::Net;
use harena_vm::priority::processor_time;

use crate::logs::LogFormat;
use crate::monitor::Monitor;
use crate::printer::Printer;
use crate::service::LONE_MATCH;
use crate::terminal::{Habits, Terminal};
use crate::vitals::{Board, Vitals};
use crate::{Host, Options, Service, process, system};

/// Runs the match, with commands from standard input, until `quit`. `start` is given its console's output.
pub fn serve(
    start: impl FnOnce(Box<dyn Write + Send>) -> anyhow::Result<Common>,
    options: &Options,
) -> anyhow::Result<()> {
    system::keep_memory_lean();
    let vitals = Vitals::new(LONE_MATCH);
    let mut common = start(Printer::on_stdout(options.log_format)?.console(Some(vitals.clone())))?;
    common.log.forgo_scroll_back();
    let runtime = process::runtime(&mut common)?;
    let mut service = Service::on(Host::new(common, runtime, process::seed()), Net::new()?, vitals);
    service.open()?;
    let board = Arc::<Board>::default();
    board.show(vec![service.meter.vitals.clone()]);
    let monitor = Monitor::start(options, &mut service.host.common, board)?;
    let habits =
        Habits { edits: options.log_format == LogFormat::Text, drains: options.drain > 0, reloads: false };
    let terminal = Terminal::start_with(&mut service.host.common, service.net.waker(), habits);
    let mut outcome = Ok(());
    while !service.host.common.quit_requested() {
        if monitor.tend(&mut service.host.common) | terminal.is_asked_to_drain() {
            service.host.drain(options.drain);
        }
        service.frame();
        outcome = service.host.start_up.check(&service.host.common);
        if outcome.is_err() {
            break;
        }
        service.listen(|common| terminal.take_lines(common));
        if options.metrics.is_some() {
            service.meter.vitals.write().processor_time = processor_time().unwrap_or_default();
        }
    }
    monitor.board.close();
    service.shut_down();
    monitor.finish(&mut service.host.common);
    outcome
}
