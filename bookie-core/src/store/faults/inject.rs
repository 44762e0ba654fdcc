//! Makes one step go wrong, on the calling thread alone.

use std::cell::RefCell;
use std::io;

use crate::store::step::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// This write step fails.
    Fail,
    /// This write step fails, and every later one but those that take no space.
    FullDisk,
    /// This request for a watcher or a watch fails, and every later one.
    #[cfg(target_os = "linux")]
    NoWatches,
}

struct Plan {
    fault: Fault,
    steps_left: usize,
    struck: Option<Step>,
}

thread_local!(static PLAN: RefCell<Option<Plan>> = const { RefCell::new(None) });

/// Runs `work` with a fault at step `nth`, counted from 0. Also returns that step, if `work` came so far.
pub(super) fn with_fault<T>(fault: Fault, nth: usize, work: impl FnOnce() -> T) -> (T, Option<Step>) {
    PLAN.set(Some(Plan { fault, steps_left: nth, struck: None }));
    (work(), PLAN.take().unwrap().struck)
}

pub(crate) fn at(step: Step) -> io::Result<()> {
    PLAN.with_borrow_mut(|plan| {
        let Some(plan) = plan else { return Ok(()) };
        let applies = match (plan.fault, step) {
            #[cfg(target_os = "linux")]
            (Fault::NoWatches, _) | (_, Step::Watch) => plan.fault == Fault::NoWatches && step == Step::Watch,
            (Fault::FullDisk, Step::Lock | Step::Release) => false,
            (Fault::Fail, _) => plan.struck.is_none(),
            _ => true,
        };
        if !applies {
            return Ok(());
        }
        if plan.steps_left > 0 {
            plan.steps_left -= 1;
            return Ok(());
        }
        plan.struck.get_or_insert(step);
        match plan.fault {
            Fault::Fail => Err(rustix::io::Errno::IO.into()),
            _ => Err(rustix::io::Errno::NOSPC.into()),
        }
    })
}
