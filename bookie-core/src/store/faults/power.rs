//! Cuts the power, and kills the process, before each write step of an operation.

use std::path::Path;

use super::disk::{Disk, Moment};
use super::image::Image;
use super::world::World;

/// The word of every text that a test erases.
pub(super) const ERASED: &str = "quokka";

/// What a test knows of its operation.
pub(super) trait Recovery {
    fn run(&self, world: &World);

    /// Checks what was left, makes the call again, and writes more. `acknowledged` is for when that call has succeeded.
    fn recover(&self, world: &World, case: &str, acknowledged: &dyn Fn());

    /// Whether [`ERASED`] must be gone once the call has succeeded.
    fn erases(&self) -> bool;

    /// A file that a repeat after a kill need not sync, because it only notes work that would be done again.
    fn may_lag(&self) -> Option<&str>;
}

/// Runs the operation once, on what is in `folder`, and recovers from every state that it could be stopped in.
pub(super) fn survives_cuts_and_kills(operation: &impl Recovery, folder: &Path) {
    let disk = Disk::resume(&Moment::at_rest(folder), folder);
    let steps = disk.steps_of(|| operation.run(&World::at(folder)));
    let end = disk.now();
    drop(disk);
    assert!(steps.len() >= 5, "a file takes five steps to publish, so one of them has no fail point");
    assert_durable(&end, operation.erases(), None, "the call");

    let steps =
        steps.into_iter().enumerate().map(|(nth, (step, moment))| (format!("at step {nth} ({step:?})"), moment));
    // Most steps leave the same files as the one before, and opening them is what takes time.
    let (mut cuts, mut kills) = (Vec::new(), Vec::new());
    let outline = |image: &Image| (image.published(), image.litter());
    for (when, moment) in steps.chain([("after the call".to_owned(), end)]) {
        let images = moment.cuts();
        for (kept, image) in images.iter().filter(|(_, image)| is_new(&mut cuts, outline(image))) {
            image.restore(folder);
            operation.recover(&World::at(folder), &format!("a power cut {when} that kept {kept}"), &|| {});
        }
        if is_new(&mut kills, (outline(&moment.live), images[0].1.published())) {
            let (disk, case) = (Disk::resume(&moment, folder), format!("a kill {when}"));
            let repeated = || {
                assert_durable(&disk.now(), operation.erases(), operation.may_lag(), &format!("a repeat after {case}"))
            };
            operation.recover(&World::at(folder), &case, &repeated);
        }
    }
}

fn is_new<T: PartialEq>(seen: &mut Vec<T>, state: T) -> bool {
    let is_new = !seen.contains(&state);
    seen.extend(is_new.then_some(state));
    is_new
}

/// A cut at `moment` changes no published file, and brings back no erased text.
pub(super) fn assert_durable(moment: &Moment, erases: bool, may_lag: Option<&str>, call: &str) {
    let live = moment.live.published();
    for (kept, image) in moment.cuts() {
        let left = image.published();
        let differing = live.iter().chain(&left).filter(|entry| !live.contains(entry) || !left.contains(entry));
        let differing: Vec<_> =
            differing.map(|(name, _)| name).filter(|name| may_lag.is_none_or(|end| !name.ends_with(end))).collect();
        assert!(differing.is_empty(), "{call} was acknowledged, but a cut that keeps {kept} changes {differing:?}");
        let holders = [&moment.live, &image].map(|image| image.holding(ERASED)).concat();
        assert!(
            !erases || holders.is_empty(),
            "{call} erased a text, but a cut that keeps {kept} has it in {holders:?}"
        );
    }
}
