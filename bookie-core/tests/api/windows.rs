//! What Windows allows less of than other systems.

use bookie_core::*;

#[test]
fn a_title_that_names_a_device_gives_a_path_that_windows_can_check_out() {
    let scratch = tempfile::tempdir().unwrap();
    let options = InitOptions::new(scratch.path().join("vault")).title("Con").home(scratch.path().join("home"));
    let vault = Vault::init(options).unwrap();
    for (title, name) in [("Aux", "aux-1"), ("COM1!", "com1-1"), ("Com10", "com10"), ("Aux cable", "aux-cable")] {
        let written = vault.add(AddRequest::new(RecordType::Task, title)).unwrap();
        assert_eq!(written.path, format!("/projects/con-1/tasks/{name}.md"));
    }
    assert!(vault.validate(ValidateRequest::default()).unwrap().valid);
}

#[cfg(windows)]
mod there {
    use std::fs;
    use std::time::Duration;

    use super::*;
    use crate::fixture::{TestMemory, code, rewrite};
    use crate::vault_fixture::TestVault;

    #[test]
    fn a_path_that_names_a_device_is_refused_with_the_cause() {
        let fx = TestVault::filled();
        let error = fx.vault.create(fx.draft(RecordType::Task, "Aux.md")).unwrap_err();
        assert!(error.to_string().contains("for a device"), "{error}");
    }

    #[test]
    fn a_vault_on_a_share_is_refused_with_the_cause() {
        let scratch = tempfile::tempdir().unwrap();
        let local = dunce::canonicalize(scratch.path()).unwrap().display().to_string();
        // Every drive is shared under such a name.
        let shared = format!(r"\\localhost\{}", local.replacen(':', "$", 1));
        let memory = Memory::open(MemoryOptions::key("user:42").home(shared)).unwrap();
        let error = memory.remember("Crane").unwrap_err();
        assert!(error.to_string().contains("network share"), "{error}");
    }

    #[test]
    fn a_memory_is_destroyed_once_a_reader_has_closed_its_file() {
        let fx = TestMemory::new();
        let memory = Memory::open(MemoryOptions::key("user:42").home(fx.home())).unwrap();
        memory.remember("Crane").unwrap();
        let vault = memory.vault_path().unwrap();
        let reader = cap_std::fs::Dir::open_ambient_dir(vault.parent().unwrap(), cap_std::ambient_authority());
        std::thread::scope(|scope| {
            scope.spawn(|| (std::thread::sleep(Duration::from_millis(300)), drop(reader.unwrap())));
            memory.destroy().unwrap();
        });
        assert!(!fs::exists(vault).unwrap());
    }

    #[test]
    fn a_save_that_comes_after_the_last_merge_of_a_link_is_refused() {
        let fx = TestMemory::new();
        fx.save("Crane");
        rewrite(&fx.file("/../memory.json"), |text| text.replacen('{', r#"{"linkedTo": "VLT-other","#, 1));
        assert_eq!(code(fx.memory.remember("Stork")), ErrorCode::Conflict);
    }
}
