use std::fs;

use bookie_core::*;
use serde_json::json;

use crate::fixture::{TestMemory, code, holds, snapshot};
use crate::session_fixture::{assert_refused, model, saving};
use crate::upkeep_fixture::*;
use crate::vault_fixture::{TASK, TestVault};

fn erase(fx: &TestMemory, id: &str) -> Controlled {
    fx.memory.forget(ForgetRequest::new(id).erase(true)).unwrap()
}

#[test]
fn no_word_of_an_erased_note_is_left_in_any_file_or_name() {
    let fx = TestMemory::new();
    let first = fx.memory.remember("The locker is number 4").unwrap();
    let request = RememberRequest::new("Zanzibar locker holds the quokka").tags(["wombat"]).replaces(&first.uid);
    let secret = fx.memory.remember(request).unwrap();
    let name = secret.path.rsplit_once('/').unwrap().1;
    fx.memory
        .remember(
            RememberRequest::new(format!("The locker is 9, unlike [before]({name})"))
                .title("Locker")
                .replaces(&secret.uid),
        )
        .unwrap();
    log(&fx.memory, "Moved the spare keys into the hallway cabinet");
    Dream::start(&fx.memory).write("The quokka is in a locker");
    log(&fx.memory, "Labelled every hook in the hallway cabinet");
    Dream::start(&fx.memory).write("The keys are in a locker");
    fx.find("locker");
    let leftover = format!(".bookie-{}.tmp", "00000000-0000-4000-8000-000000000000");
    fs::copy(fx.file(&secret.path), fx.file(&secret.path).with_file_name(leftover)).unwrap();
    assert!(holds(&fx.home().join("cache"), "quokka") && dream_status(&fx.memory).can_undo);

    let erased = erase(&fx, &secret.uid);
    assert_eq!(erased.status, ControlStatus::Erased);
    assert_eq!(fx.find("number 4"), [""; 0], "what it replaced stays replaced");
    for word in ["zanzibar", "quokka", "wombat"] {
        assert!(!holds(&fx.home(), word), "{word}");
        assert!(!snapshot(&fx.home()).iter().any(|(file, _)| file.to_string_lossy().contains(word)), "{word}");
    }
    fx.assert_valid();
    assert_eq!(fx.memory.read(secret.uid.as_str()).unwrap().body_text, "");
    assert_eq!(erase(&fx, &secret.uid), erased);
    assert_eq!(code(fx.memory.restore(secret.uid)), ErrorCode::Conflict);
}

#[test]
fn an_erase_names_what_still_quotes_the_note_and_a_model_cannot_save_it_back() {
    let fx = TestMemory::new();
    let text = "The spare key is under the blue pot";
    let uid = fx.memory.remember(text).unwrap().uid;
    log(&fx.memory, text);
    let root = fx.memory.rewrite(RewriteRequest::new(text).root(true)).unwrap().file;

    let quoted_in = erase(&fx, &uid).quoted_in;
    assert!(matches!(&quoted_in[..], [day, shared] if day.contains("daily") && *shared == root), "{quoted_in:?}");
    assert_refused(&fx.session(saving()).call("bookie_remember", json!({ "summary": text }), &model()), "forgot");
    assert_ne!(fx.memory.remember(text).unwrap().uid, uid);
}

#[test]
fn only_a_note_of_a_memory_can_be_erased() {
    let (fx, vault) = (TestMemory::new(), TestVault::filled());
    fx.memory.rewrite("Keys hang in the hall").unwrap();
    assert_eq!(code(fx.memory.forget(ForgetRequest::new(MEMORY_FILE).erase(true))), ErrorCode::InvalidInput);
    assert_eq!(code(vault.vault.forget(ForgetRequest::new(TASK).erase(true))), ErrorCode::InvalidInput);
    assert_eq!(vault.vault.read(TASK).unwrap().standing, Standing::Current);
}

#[test]
fn a_question_and_its_answer_are_erased_together_even_in_a_moved_home() {
    for names_answer in [false, true] {
        let fx = TestMemory::new();
        let question =
            fx.memory.remember(RememberRequest::new("The walrus is ill").open_choice("Tell the team?")).unwrap();
        let answer = fx.memory.answer(AnswerRequest::new(&question.uid, "Yes")).unwrap();
        fx.find("walrus");
        let home = fx.home().with_file_name("moved");
        fs::rename(fx.home(), &home).unwrap();
        assert!(holds(&home.join("cache"), "walrus"));

        let request = ForgetRequest::new(if names_answer { answer.uid } else { question.uid }).erase(true);
        Memory::open(fx.options().home(&home)).unwrap().forget(request).unwrap();
        assert!(!holds(&home, "walrus") && !format!("{:?}", snapshot(&home)).contains("walrus"));
    }
}

#[test]
fn a_note_without_a_body_is_no_copy_of_another_without_one() {
    let fx = TestMemory::new();
    let old = fx.memory.remember("The atlas is on A2").unwrap();
    let superseded = fx.memory.remember("The atlas is on A3").unwrap();
    fx.save(RememberRequest::new("The atlas is on A3").replaces(old.uid));
    let other = fx.memory.remember("The ferry leaves at noon").unwrap();
    for note in [&superseded, &other] {
        let read = fx.memory.read(note.uid.as_str()).unwrap();
        fs::write(fx.file(&note.path), read.source_text.strip_suffix(&read.body_text).unwrap()).unwrap();
    }
    let before = fx.memory.read(superseded.uid.as_str()).unwrap();
    assert_eq!(before.standing, Standing::Superseded);

    erase(&fx, &other.uid);
    assert_eq!(fx.memory.read(superseded.uid.as_str()).unwrap().source_text, before.source_text);
}
