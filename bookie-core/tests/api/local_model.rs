//! Recall by meaning, with the model that the owner turns on.

use std::fs;

use bookie_core::*;

use crate::fixture::*;

#[test]
fn a_folder_with_no_model_changes_nothing() {
    let fx = TestMemory::new();
    assert_eq!(code(fx.memory.set_meaning(MeaningRequest::on(fx.scratch.path()))), ErrorCode::InvalidState);
    assert_eq!(fx.memory.set_meaning(MeaningRequest::off()).unwrap().state, MeaningState::Off);
    assert_eq!(fx.memory.embed_notes(EmbedRequest::default().all(true)).unwrap().state, MeaningState::Off);
    assert!(!fx.home().exists());
}

#[test]
fn a_model_that_is_gone_or_a_setting_that_cannot_be_read_leaves_recall_by_words() {
    let fx = TestMemory::new();
    fx.save("The hall is booked");
    let gone = r#"{"version": 1, "model": {"folder": "models/gone", "digest": "0000000000000001", "stamp": "0000000000000001", "floor": 0}}"#;
    for setting in [gone, r#"{"version": 2}"#, "{"] {
        fs::write(fx.home().join("meaning.json"), setting).unwrap();
        fx.memory.remember("The hall is booked").unwrap();
        assert_eq!(fx.find("hall"), ["The hall is booked"]);
        let status = fx.memory.meaning_status().unwrap();
        assert!(status.state == MeaningState::Unavailable && status.problem.is_some());
    }
    assert_eq!(fx.memory.set_meaning(MeaningRequest::off()).unwrap().state, MeaningState::Off);
}

#[cfg(feature = "meaning")]
mod with_the_real_model {
    use super::*;
    use crate::meaning_fixture::{real_model, vector_files};
    use crate::words::recalled;

    const NOTES: [&str; 4] = [
        "Never deploy on a Friday afternoon",
        "Customers who do not pay are suspended after three reminders",
        "Photos are resized to 800 pixels before upload",
        "The office dog is called Biscuit",
    ];

    fn turned_on() -> TestMemory {
        let fx = TestMemory::new();
        fx.memory.set_meaning(MeaningRequest::on(real_model())).unwrap();
        fx
    }

    fn counts(memory: &Memory) -> (usize, usize) {
        memory.meaning_status().map(|status| (status.embedded, status.waiting)).unwrap()
    }

    #[test]
    #[ignore = "needs the model that scripts/test-model fetches"]
    fn a_saved_note_is_found_briefed_and_offered_in_other_words() {
        let fx = turned_on();
        for (day, note) in (1..).zip(NOTES) {
            fx.save(RememberRequest::new(note).at(format!("2031-01-0{day}")));
        }
        assert_eq!(counts(&fx.memory), (4, 0));
        assert_eq!(fx.find("How large can an image be?")[0], NOTES[2]);
        assert!(recalled(&fx.reopen(), "What happens to a client with overdue bills?").contains(NOTES[1]));
        assert_eq!(recalled(&fx.memory, "Rename this variable"), "");
        assert_eq!(fx.find("photosynthesis in ferns"), [""; 0]);
        let similar = fx.memory.remember("Images keep their original resolution from now on").unwrap().similar;
        assert_eq!(similar.iter().map(|note| &*note.title).collect::<Vec<_>>(), [NOTES[2]]);

        let filler: String = (0..70).map(|number| format!("Shelf {number} holds old ledgers. ")).collect();
        fx.save(format!("{filler}In case of fire, leave by the east stairs and meet in the car park. {filler}"));
        assert!(fx.find("Where do people go when the building is burning?")[0].contains("east stairs"));
    }

    #[test]
    #[ignore = "needs the model that scripts/test-model fetches"]
    fn a_model_that_knows_only_english_leaves_other_languages_to_their_words() {
        let fx = turned_on();
        let notes = ["Резервные копии создаются ночью", "下周确定海报颜色", "Die Verträge liegen im Schrank", NOTES[2]];
        assert!(notes.iter().all(|&note| fx.memory.remember(note).unwrap().similar.is_empty()));
        for prompt in ["Расскажи анекдот", "给我讲个笑话", "Danke, das ist alles", "Danke"] {
            assert_eq!(recalled(&fx.memory, prompt), "", "{prompt}");
        }
        for (prompt, note) in ["резервная копия", "海报", "Wo ist der Vertrag?", "image dimensions"].iter().zip(notes)
        {
            assert!(recalled(&fx.memory, prompt).contains(note), "{prompt}");
        }
        assert!(fx.memory.remember("Кошка любит рыбу").unwrap().similar.is_empty());
    }

    #[test]
    #[ignore = "needs the model that scripts/test-model fetches"]
    fn no_call_waits_for_a_backlog_and_turning_off_deletes_the_vectors() {
        let fx = TestMemory::new();
        (0..20).for_each(|number| drop(fx.save(format!("Crate {number} is on the pier"))));
        let other = Memory::open(MemoryOptions::key("other").home(fx.home())).unwrap();
        other.remember(NOTES[3]).unwrap();
        assert_eq!(fx.memory.set_meaning(MeaningRequest::on(real_model())).unwrap().waiting, 20);
        assert_eq!(fx.memory.search("crate 0").unwrap().results[0].excerpt, "Crate 0 is on the pier");
        assert_eq!(counts(&fx.memory), (8, 12));
        fx.memory.embed_notes(EmbedRequest::default()).unwrap();
        assert_eq!([counts(&fx.memory), counts(&other)], [(20, 0), (0, 1)]);
        assert_eq!(fx.memory.embed_notes(EmbedRequest::default().all(true)).unwrap().embedded, 21);

        fx.memory.set_meaning(MeaningRequest::off()).unwrap();
        assert!(vector_files(&fx.home()).is_empty() && other.search("puppy").unwrap().results.is_empty());
    }

    #[test]
    #[ignore = "needs the model that scripts/test-model fetches"]
    fn a_model_that_changes_under_a_running_host_is_dropped_until_it_is_mended() {
        let fx = TestMemory::new();
        let folder = fx.scratch.path().join("model");
        assert!(std::process::Command::new("cp").arg("-R").args([&real_model(), &folder]).status().unwrap().success());
        fx.memory.set_meaning(MeaningRequest::on(&folder)).unwrap();
        fx.save(NOTES[3]);
        let weights = folder.join("onnx/model_quantized.onnx");
        let sound = fs::read(&weights).unwrap();
        let mut damaged = sound.clone();
        damaged[sound.len() / 2] ^= 1;
        for (bytes, state, hits) in [(damaged, MeaningState::Unavailable, 0), (sound, MeaningState::On, 1)] {
            fs::write(&weights, bytes).unwrap();
            assert_eq!((fx.memory.meaning_status().unwrap().state, fx.find("our pet puppy").len()), (state, hits));
            assert_eq!(fx.find("Biscuit"), [NOTES[3]]);
        }
    }
}
