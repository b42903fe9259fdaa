//! One of a fleet's matches, as it runs.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use harena_common::{Common, Launch};
use harena_console::{Args, Command, Rights};
use harena_formats::text;
use harena_net::{Net, Waker};
use harena_server::Commons;
use harena_vfs::Vfs;
use harena_vm::Runtime;
use tokio::runtime::Handle;

use super::file::Plan;
use super::logbook::{Attention, Logbook};
use crate::printer::Printer;
use crate::vitals::Vitals;
use crate::{Host, Service, process};

/// Where a fleet's matches differ from a lone server, unless they are told otherwise.
const USUAL_SETS: [(&str, &str); 1] = [("vm_recordPast", "1")];

/// What all the matches have in common.
pub struct Estate {
    pub vfs: Arc<Vfs>,
    pub runtime: Arc<Runtime>,
    pub commons: Arc<Commons>,
    /// The command line's `+set`s.
    pub sets: Vec<(String, String)>,
    /// The policy of a match that names none.
    pub policy: PathBuf,
    pub printer: Printer,
}

/// What a match is started with.
pub struct Lease {
    pub plan: Plan,
    pub estate: Arc<Estate>,
    pub vitals: Vitals,
    pub orders: Receiver<Order>,
    /// Is woken with each of those.
    pub waker: Waker,
}

/// What the fleet asks of a match.
pub enum Order {
    /// An operator's command, whose answer is shown.
    Run(Args),
    /// To end, when the players have finished or after so many seconds.
    Drain(u32),
}

pub struct Tenant {
    service: Service,
    orders: Receiver<Order>,
    /// Those that came before the match had started.
    early: Vec<Order>,
    attention: Attention,
}

impl Tenant {
    /// Opens the port and loads the map. Gives no match if it has been told to end already.
    pub fn start(lease: Lease, reactor: Handle) -> Result<Option<Box<Self>>, String> {
        let Lease { plan, estate, vitals, orders, waker } = lease;
        let early: Vec<_> = orders.try_iter().collect();
        if early.iter().any(|order| matches!(order, Order::Drain(_))) {
            return Ok(None);
        }
        let (logbook, attention) =
            Logbook::open(&plan, &estate.vfs.match_home(&plan.name), &estate.printer, &vitals);
        let host = assemble(
            &plan,
            &estate,
            Launch { output: logbook, built_in: None, ..process::launch(Vec::new(), true) },
        );
        let mut service = Service::on(host, Net::watched_by(reactor, waker), vitals);
        service.open().map_err(|error| error.to_string())?;
        service.begin().map_err(|error| text::decode(error.to_string().as_bytes()))?;
        Ok(Some(Box::new(Self { service, orders, early, attention })))
    }

    /// Does what is due. Returns how long the match can wait for [`Self::news`], unless it is over.
    pub fn take_turn(&mut self) -> Option<Duration> {
        let orders: Vec<_> = self.early.drain(..).chain(self.orders.try_iter()).collect();
        for order in orders {
            match order {
                Order::Run(args) => {
                    let command = Command { args, rights: Rights::Operator };
                    self.attention.during(|| self.service.host.run_now(command));
                }
                Order::Drain(seconds) => self.service.host.drain(seconds),
            }
        }
        let pause = self.service.take_turn();
        (!self.service.host.common.quit_requested()).then_some(pause)
    }

    /// Waits for a packet or an order.
    pub fn news(&self, patience: Duration) -> impl Future<Output = ()> + Send {
        self.service.net.news(patience)
    }

    /// Tells the players.
    pub fn end(&mut self) {
        self.service.shut_down();
    }
}

/// A host whose first frame starts the match.
fn assemble(plan: &Plan, estate: &Estate, launch: Launch) -> Host {
    let owned = |(name, value): (&str, &str)| (name.to_owned(), value.to_owned());
    let port = plan.port.to_string();
    let own =
        [("net_port", &*port), ("net_port6", &port), ("fs_game", plan.game.as_deref().unwrap_or_default())];
    let own = own.into_iter().chain(plan.is_public.map(|it| ("dedicated", if it { "2" } else { "1" })));
    let sets = estate.sets.iter().chain(&plan.cvars).cloned().chain(own.map(owned)).collect();
    let (vfs, policy) = (estate.vfs.for_match(&plan.name, plan.game.clone()), plan.policy.as_ref());
    let mut common = Common::start_match(launch, vfs, policy.unwrap_or(&estate.policy).clone(), sets);
    common.log.forgo_scroll_back();
    for (name, value) in USUAL_SETS {
        if common.cvars.find(name, Rights::Operator).is_none() {
            common.cvars.set(name, value, Rights::Operator).ok();
        }
    }
    plan.configs.iter().for_each(|config| common.queue(config, Rights::Operator));

    let mut host = Host::new(common, estate.runtime.clone(), process::seed()).among(estate.commons.clone());
    // A new map forgets `nextmap`.
    let next_map = plan.cvars.iter().filter(|(name, _)| name.eq_ignore_ascii_case("nextmap"));
    let map = plan.map.iter().map(|map| Args::from_words(["map", map]));
    for args in map.chain(next_map.map(|(name, value)| Args::from_words(["set", name, value]))) {
        if let Err(error) = host.common.buffer.append_command(Command { args, rights: Rights::Operator }) {
            host.common.warn(error);
        }
    }
    plan.commands.iter().for_each(|command| host.common.queue(command, Rights::Operator));
    host
}
