//! Inputs that break other memory tools.

use std::fs;

use bookie_core::*;

use crate::fixture::*;
#[cfg(unix)]
use crate::upkeep_fixture::*;

#[test]
fn an_amend_keeps_a_foreign_key_and_a_comment_in_one_block() {
    let fx = TestMemory::new();
    let saved = fx.memory.remember("The kiln is cold").unwrap();
    let file = fx.file(&saved.path);
    rewrite(&file, |text| text.replacen("---\n", "---\n# from the red notebook\nshelfmark: K-12\n", 1));
    let before = fx.memory.read(&saved.uid).unwrap();
    let mut request = AmendRequest::new(&saved.path[1..], before.info.source.source_hash);
    request.edits.push(Edit::set(["title"], "Firing day"));
    Vault::open(VaultOptions::new(fx.memory.vault_path().unwrap()).home(fx.home())).unwrap().amend(request).unwrap();

    let expected = before.source_text.replace("title: The kiln is cold", "title: Firing day");
    assert_eq!(fs::read_to_string(&file).unwrap(), expected);
    assert_eq!(fx.find("firing"), ["The kiln is cold"]);
}

#[cfg(unix)]
#[test]
fn a_home_that_is_a_link_works_and_is_the_same_home() {
    let fx = TestMemory::new();
    let real = fx.scratch.path().join("other-disk");
    fs::create_dir(&real).unwrap();
    std::os::unix::fs::symlink(&real, fx.home()).unwrap();
    let memory = fx.reopen();
    let saved = memory.remember("The kiln is cold").unwrap();
    log(&memory, "Glazed the bowls");
    assert_eq!(fx.find("kiln"), ["The kiln is cold"]);
    assert!(standing(&memory).contains("Glazed the bowls"));

    Memory::open(fx.options().home(&real)).unwrap().forget(&saved.uid).unwrap();
    assert!(fx.find("kiln").is_empty() && fx.home().is_symlink());
}

#[test]
fn half_of_a_query_syntax_is_only_text() {
    let fx = TestMemory::new();
    fx.save("Order more glaze");
    fx.save("The kiln is cold");
    for query in ["\"glaze", "(glaze", "glaze)", "glaze AND", "OR glaze", "NOT glaze", "-glaze", "glaze*", "[glaze\\"] {
        assert_eq!(fx.find(query), ["Order more glaze"], "{query}");
    }
}

#[test]
fn a_note_with_a_token_is_in_no_file_or_error_and_one_about_a_password_is_saved() {
    let fx = TestMemory::new();
    fx.save("Change the studio password each spring");
    let note = || RememberRequest::new("Deploy notes");
    for request in [RememberRequest::new(format!("Use {}", token())), note().title(token()), note().tags([token()])] {
        let error = fx.memory.remember(request).unwrap_err();
        assert!(error.code() == ErrorCode::SecretDetected && !format!("{error} {error:?}").contains(&token()));
    }
    assert!(!holds(&fx.home(), &token()));
    assert_eq!(fx.find(SearchRequest::recent()), ["Change the studio password each spring"]);
}

/// The ways in which editors save the same text.
fn as_saved_elsewhere(text: &str) -> [String; 5] {
    let windows = text.replace('\n', "\r\n");
    [
        format!("\u{feff}{text}"),
        format!("\u{feff}{windows}"),
        windows,
        text.replace('\n', " \n"),
        text.trim_end().into(),
    ]
}

/// `text` in forms that cannot be read, each with the words that must name the cause.
fn unreadable(text: &str, gap: &str) -> [(Vec<u8>, &'static str); 4] {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [
        (utf16(&format!("\u{feff}{text}")), "UTF-8"),
        (utf16(text), "UTF-16"),
        ([text.as_bytes(), b"# caf\xe9\n"].concat(), "UTF-8"),
        (text.replacen(gap, &gap.replace(' ', "\u{a0}"), 1).into(), "no-break space"),
    ]
}

#[test]
fn a_note_that_cannot_be_read_has_its_cause_named() {
    let fx = TestMemory::new();
    let file = fx.save("The kiln is cold");
    let clean = fs::read_to_string(&file).unwrap();
    let more = [
        (clean.replace('\n', "\r"), "carriage return"),
        (format!("\n{clean}"), "Blank space"),
        (clean.replace("title: The kiln is cold", "title:"), "`title` has no value"),
    ];
    for (bytes, cause) in
        unreadable(&clean, "title: ").into_iter().chain(more.map(|(text, cause)| (text.into(), cause)))
    {
        fs::write(&file, bytes).unwrap();
        let said = fx.memory.search("kiln").unwrap().diagnostics[0].to_string();
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_pin_typed_by_hand_counts() {
    let fx = TestMemory::new();
    let saved = fx.memory.remember(RememberRequest::new("The kiln is cold").pinned(true)).unwrap();
    let clean = fs::read_to_string(fx.file(&saved.path)).unwrap();
    for (word, is_pinned) in [("yes", true), ("no", false), ("\"true\"", true), ("'false'", false), ("On", true)] {
        fs::write(fx.file(&saved.path), clean.replace("pinned: true", &format!("pinned: {word}"))).unwrap();
        assert_eq!(fx.memory.read(&saved.uid).unwrap().info.pinned, is_pinned, "{word}");
    }
}

#[test]
fn a_manifest_saved_elsewhere_is_read_or_has_its_cause_named() {
    let fx = TestMemory::new();
    fx.save("The kiln is cold");
    let file = fx.file("/bookie.yaml");
    let clean = fs::read_to_string(&file).unwrap();
    for text in as_saved_elsewhere(&clean) {
        fs::write(&file, text).unwrap();
        assert_eq!(fx.find("kiln"), ["The kiln is cold"]);
    }
    for (bytes, cause) in unreadable(&clean, "profile: ") {
        fs::write(&file, bytes).unwrap();
        let error = fx.memory.search("kiln").unwrap_err();
        assert!(error.to_string().contains(cause) && error.diagnostics()[0].range.is_some(), "{error}");
    }
}

#[test]
fn a_configuration_saved_elsewhere_is_read_or_has_its_cause_named() {
    let fx = TestMemory::new();
    let clean = "[memory]\ndreamIdleMinutes = 7\n";
    for text in as_saved_elsewhere(clean) {
        fx.configure(&text);
        assert_eq!(fx.memory.config().unwrap().memory.dream_idle_minutes, 7.0);
    }
    for (bytes, cause) in unreadable(clean, "= ") {
        fs::write(fx.config_file(), bytes).unwrap();
        let error = fx.memory.config().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
