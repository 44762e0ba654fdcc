//! Alone in its process, since it counts threads.
#![cfg(target_os = "linux")]

#[path = "embed/tiny_bert.rs"]
mod tiny_bert;

use std::path::Path;
use std::time::Duration;

fn threads() -> usize {
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

fn assert_leaves_no_thread(folder: &Path) {
    let before = threads();
    let model = bookie_embed::Model::load(folder).unwrap();
    model.embed(&"old maps ".repeat(60)).unwrap();
    // The kernel lists a thread for a moment after its last instruction.
    let counts = std::iter::repeat_with(threads).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(counts.take(1000).any(|count| count <= before));
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn no_thread_outlives_a_call() {
    assert_leaves_no_thread(tiny_bert::folder().path());
    let folder = std::env::var_os("BOOKIE_TEST_MODEL").expect("BOOKIE_TEST_MODEL names the model's folder");
    assert_leaves_no_thread(folder.as_ref());
}
