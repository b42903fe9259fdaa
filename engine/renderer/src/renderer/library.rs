//! The assets, which another thread reads while it builds a frame.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use crate::assets::Assets;

/// Reading never waits. A change waits until the last loan is back, so a frame is built from the assets as they
/// were when it ended.
pub struct Library {
    assets: Arc<Assets>,
    /// Nothing is ever sent. It ends with the loan.
    loan: Receiver<()>,
}

pub struct Loan {
    /// First, so that it is let go before that is told.
    assets: Arc<Assets>,
    _is_out: Sender<()>,
}

impl Library {
    pub fn new(assets: Assets) -> Self {
        Self { assets: Arc::new(assets), loan: mpsc::channel().1 }
    }

    pub fn edit(&mut self) -> &mut Assets {
        self.wait();
        Arc::get_mut(&mut self.assets).expect("the only loan is back")
    }

    pub fn lend(&mut self) -> Loan {
        self.wait();
        let (is_out, loan) = mpsc::channel();
        self.loan = loan;
        Loan { assets: Arc::clone(&self.assets), _is_out: is_out }
    }

    /// Until nothing is on loan.
    pub fn wait(&self) {
        self.loan.recv().ok();
    }
}

impl Deref for Library {
    type Target = Assets;

    fn deref(&self) -> &Assets {
        &self.assets
    }
}

impl Loan {
    /// Ends with `read`.
    pub fn spend<T>(self, read: impl FnOnce(&Assets) -> T) -> T {
        read(&self.assets)
    }
}
