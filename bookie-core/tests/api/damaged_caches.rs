//! The cache and the change feed failing under an open handle.

use std::fs;
use std::path::{Path, PathBuf};

use bookie_core::*;

use crate::fixture::*;
use crate::vault_fixture::{TASK, TestVault};

fn answers(memory: &Memory) -> [SearchResult; 3] {
    [SearchRequest::new("sea charts"), SearchRequest::new("drawer 7"), SearchRequest::recent()]
        .map(|request| memory.search(request).unwrap())
}

fn changed(file: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(file).unwrap();
    change(&mut bytes);
    fs::write(file, bytes).unwrap();
}

#[test]
fn a_damaged_cache_changes_no_result_and_is_rebuilt() {
    let test = TestMemory::new();
    (0..20).for_each(|drawer| drop(test.save(format!("Drawer {drawer} holds the sea charts"))));
    test.memory.forget(test.memory.remember("Drawer 7 is stuck").unwrap().uid).unwrap();
    let (expected, cache) = (answers(&test.memory), test.home().join("cache"));
    assert_eq!(expected[0].matched_count, 20);

    let survives = |case: &str, damage: &dyn Fn(&Path)| {
        let open = test.reopen();
        assert_eq!(answers(&open), expected);
        let files: Vec<PathBuf> = snapshot(&cache).into_iter().map(|(file, _)| file).collect();
        damage(files.iter().max_by_key(|file| file.metadata().unwrap().len()).unwrap());
        let damaged = if cache.exists() { snapshot(&cache) } else { Vec::new() };
        assert_eq!(answers(&test.reopen()), expected, "a new handle: {case}");
        assert_eq!(answers(&open), expected, "an open handle: {case}");

        let rebuilt = snapshot(&cache);
        assert!(rebuilt.iter().any(|(_, bytes)| bytes.windows(8).any(|text| text == b"Drawer 7")), "{case}");
        assert!(damaged.iter().all(|file| !rebuilt.contains(file)), "the damaged file stays: {case}");
    };
    // From here on the cache is one file, which holds every note.
    fs::remove_dir_all(&cache).unwrap();
    survives("deleted", &|file| fs::remove_file(file).unwrap());
    survives("its folder deleted", &|file| fs::remove_dir_all(file.parent().unwrap()).unwrap());
    survives("all caches deleted", &|_| fs::remove_dir_all(&cache).unwrap());
    survives("zeroed", &|file| changed(file, |bytes| bytes.fill(0)));
    survives("lengthened", &|file| changed(file, |bytes| bytes.push(0)));
    let mut rng = fastrand::Rng::with_seed(1);
    // Each byte of the preamble, then places all over the file.
    for at in (0..16).chain(std::iter::repeat_with(|| rng.usize(..)).take(16)) {
        survives(&format!("cut at {at}"), &|file| changed(file, |bytes| bytes.truncate(at % bytes.len())));
        survives(&format!("flipped at {at}"), &|file| {
            changed(file, |bytes| {
                let place = at % bytes.len();
                bytes[place] ^= 1 << (at % 8);
            })
        });
    }
}

#[test]
fn saves_go_on_while_the_cache_is_deleted_or_cannot_be_made() {
    let test = TestMemory::new();
    let cache = test.home().join("cache");
    for drawer in 0..40 {
        test.save(format!("Drawer {drawer} holds the sea charts"));
        if drawer == 1 || drawer == 20 {
            fs::remove_dir_all(&cache).unwrap();
        }
        if drawer == 20 {
            fs::write(&cache, "in the way").unwrap();
        }
    }
    assert_eq!(test.find(SearchRequest::new("charts").limit(50)).len(), 40);
}

#[cfg(target_os = "linux")]
#[test]
fn an_edit_that_overflowed_the_change_feed_is_seen() {
    use std::io::Write;

    let test = TestMemory::new();
    let note = test.save("A crane by the mill");
    let mut noise = ["/a.txt", "/b.txt"].map(|name| fs::File::create(test.file(name)).unwrap());
    assert_eq!(test.find("crane").len(), 1);
    let capacity: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    // In turn, because the kernel merges an event with an equal one before it.
    (0..=capacity).for_each(|event| noise[event % 2].write_all(b".").unwrap());
    rewrite(&note, |text| text.replace("crane", "stork"));
    assert_eq!((test.find("stork").len(), test.find("crane").len()), (1, 0));
}

#[cfg(target_os = "linux")]
#[test]
fn a_thousand_open_memories_see_edits_within_1024_descriptors() {
    const IS_LIMITED: &str = "BOOKIE_TEST_IS_LIMITED";
    if std::env::var_os(IS_LIMITED).is_none() {
        let mut child = std::process::Command::new("sh");
        child.args(["-c", r#"ulimit -n 1024 && exec "$@""#, "sh"]).arg(std::env::current_exe().unwrap());
        let output = child.args(["--exact", std::thread::current().name().unwrap()]).env(IS_LIMITED, "1").output();
        let said = String::from_utf8(output.unwrap().stdout).unwrap();
        return assert!(said.contains("ok. 1 passed"), "{said}");
    }
    // In memory, because making the memories takes some 20,000 syncs.
    let home = tempfile::tempdir_in("/dev/shm").unwrap();
    let count = |memory: &Memory, word: &str| memory.search(word).unwrap().matched_count;
    let open = |user: usize| {
        let memory = Memory::open(MemoryOptions::key(format!("user:{user}")).home(home.path())).unwrap();
        let path = memory.remember("A crane by the mill").unwrap().path;
        assert_eq!(count(&memory, "crane"), 1);
        (memory.vault_path().unwrap().join(&path[1..]), memory)
    };
    let memories: Vec<_> = (0..1_000).map(open).collect();
    let held: Vec<_> =
        fs::read_dir("/proc/self/fd").unwrap().filter_map(|fd| fd.ok()?.path().read_link().ok()).collect();
    let watchers = held.iter().filter(|target| target.ends_with("anon_inode:inotify")).count();
    assert!((1..=32).contains(&watchers) && held.len() < 64, "{held:?}");

    memories.iter().for_each(|(note, _)| rewrite(note, |text| text.replace("crane", "stork")));
    assert!(memories.iter().all(|(_, memory)| count(memory, "stork") == 1));
}

#[test]
fn a_git_checkout_is_seen_by_an_open_handle() {
    let fx = TestVault::filled();
    fx.commit();
    fx.git("checkout -b other");
    fx.replace(TASK, "title: Ink", "title: Wax");
    fx.add(RecordType::Person, "Binder");
    fx.vault.forget(fx.add(RecordType::Task, "Glue")).unwrap();
    fx.commit();
    fx.git("checkout -b restored");
    fx.vault.restore("/projects/atlas/tasks/glue.md").unwrap();
    fx.commit();
    fx.git("checkout -b edited");
    fx.replace(TASK, "title: Wax", "title: Ink");
    fx.commit();

    let branches =
        [("main", [1, 0, 0, 0]), ("other", [0, 1, 1, 0]), ("restored", [0, 1, 1, 1]), ("edited", [1, 0, 1, 1])];
    for (branch, expected) in branches.iter().chain(branches.iter().rev()) {
        fx.git(&format!("checkout {branch}"));
        let found = ["ink", "wax", "binder", "glue"].map(|word| fx.vault.search(word).unwrap().matched_count);
        assert_eq!(&found, expected, "on {branch}");
    }
}
