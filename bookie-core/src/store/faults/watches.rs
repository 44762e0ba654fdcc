//! The kernel runs out of inotify instances or watches.

use std::fs;

use super::inject::{Fault, with_fault};
use super::world::{World, scratch_folder};

#[test]
fn a_refused_watch_falls_back_to_the_sweep() {
    let refused = (0..).take_while(|&nth| {
        let scratch = scratch_folder();
        let writer = World::at(scratch.path()).memory;
        let path = writer.remember("A crane by the mill").unwrap().path;
        let file = writer.vault_path().unwrap().join(&path[1..]);
        let reader = World::at(scratch.path()).memory;
        let count = |word: &str| reader.search(word).unwrap().matched_count;
        let ((), struck) = with_fault(Fault::NoWatches, nth, || {
            assert_eq!([count("crane"), count("stork")], [1, 0]);
            fs::write(&file, fs::read_to_string(&file).unwrap().replace("crane", "stork")).unwrap();
            assert_eq!([count("stork"), count("crane")], [1, 0], "after {nth} granted requests");
        });
        struck.is_some()
    });
    assert!(refused.count() > 4, "the vault's folders were not watched");
}
