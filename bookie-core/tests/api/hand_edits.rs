use std::fs;

use bookie_core::*;

use crate::fixture::*;

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let fx = TestMemory::new();
    let file = fx.save("a crane");
    assert_eq!(fx.find("crane").len(), 1);
    let modified = fs::metadata(&file).unwrap().modified().unwrap();
    rewrite(&file, |text| text.replace("crane", "stork"));
    fs::File::options().write(true).open(&file).unwrap().set_modified(modified).unwrap();
    assert_eq!((fx.find("stork").len(), fx.find("crane").len()), (1, 0));
    fs::remove_file(&file).unwrap();
    assert!(fx.find("stork").is_empty());
}

#[test]
fn moved_folders_and_a_deleted_memory_are_seen() {
    let fx = TestMemory::new();
    let month = fx.save("a crane").parent().unwrap().to_owned();
    fx.find("crane");
    let archive = fx.file("/archive");
    fs::rename(&month, &archive).unwrap();
    assert!(fx.memory.search("crane").unwrap().results[0].info.source.path.starts_with("/archive/"));
    rewrite(&snapshot(&archive)[0].0, |text| text + "and a stork");
    assert_eq!(fx.find("stork").len(), 1);

    fs::remove_dir_all(fx.home()).unwrap();
    assert_eq!((fx.find("crane").len(), fx.memory.vault_path()), (0, None));
    fx.save("an stork");
    assert_eq!(fx.find(SearchRequest::recent()), ["an stork"]);
}

#[test]
fn a_note_saved_on_windows_gives_the_same_hit() {
    let fx = TestMemory::new();
    let file = fx.save("a crane\nby the pier");
    let clean = fs::read_to_string(&file).unwrap();
    for text in [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace("---\n", "--- \t\n")] {
        fs::write(&file, &text).unwrap();
        assert_eq!(fx.find("pier"), ["a crane\nby the pier"]);
        assert_eq!(fx.memory.remember("a crane\nby the pier").unwrap().status, SaveStatus::AlreadySaved);
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    fs::write(&file, &clean[..clean.rfind("---").unwrap() + 3]).unwrap();
    assert_eq!(fx.find("crane"), ["a crane"]);
}

#[cfg(unix)]
#[test]
fn bad_files_are_named_and_hide_nothing() {
    let fx = TestMemory::new();
    let good = fx.save("crane one");
    let broken = fx.memory.remember("crane two").unwrap().path;
    fx.find("crane");
    rewrite(&fx.file(&broken), |text| text.replace("title: crane two", "title: Step: part 3"));
    fs::write(fx.file("/ideas.md"), "crane ideas").unwrap();
    std::os::unix::fs::symlink(&good, fx.file("/linked.md")).unwrap();
    fx.save("crane three");

    assert_eq!(fx.find("crane"), ["crane three", "crane one"]);
    let found = fx.memory.search("crane").unwrap();
    let named: Vec<_> = found
        .diagnostics
        .iter()
        .map(|found| (found.file.as_str(), found.code, found.range.map(|range| range.start.line)))
        .collect();
    use DiagnosticCode::*;
    assert_eq!(
        named,
        [
            ("/ideas.md", FrontmatterOpen, Some(1)),
            ("/linked.md", VaultIo, None),
            (broken.as_str(), YamlSyntax, Some(3))
        ]
    );
    assert_eq!(code(fx.memory.read(&broken)), ErrorCode::InvalidVault);
}

#[test]
fn the_cache_holds_no_private_text_and_no_secret() {
    let fx = TestMemory::new();
    let cache = fx.home().join("cache");
    (0..20).for_each(|n| drop(fx.save(format!("filler {n}"))));
    let (turned, typed) = (fx.save("quokka"), fx.save("deploy notes"));
    fx.save(RememberRequest::new("wombat").tags(["numbat"]).sensitivity(Sensitivity::Private));
    rewrite(&typed, |text| text + &token());
    assert_eq!(fx.find("quokka deploy").len(), 2);
    assert!(holds(&cache, "quokka"));

    rewrite(&turned, |text| text.replace("internal", "private"));
    assert!(fx.find("quokka wombat numbat").is_empty());
    for text in ["quokka", "wombat", "numbat", "zq7"] {
        assert!(!holds(&cache, text), "{text}");
    }
}
