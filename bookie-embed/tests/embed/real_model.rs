use std::fs;
use std::path::PathBuf;

use bookie_embed::Model;

use crate::damage::assert_damage_is_named;
use crate::{assert_starts_with, cosine};

fn folder() -> PathBuf {
    std::env::var_os("BOOKIE_TEST_MODEL").expect("BOOKIE_TEST_MODEL names the model's folder").into()
}

/// The numbers are from Python's `tokenizers` and ONNX Runtime. Rounding to 8 bits differs a little between runtimes.
#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn vectors_agree_with_onnx_runtime() {
    let model = Model::load(&folder()).unwrap();
    for (text, expected) in [
        ("The deploys go out on Thursdays.", [0.0289, -0.0259, 0.0301, -0.0305, 0.0334, -0.0338]),
        ("Café crème, naïve Ångström, İstanbul", [0.0724, -0.0327, -0.001, 0.0866, -0.0216, 0.0296]),
        ("部署在星期四进行。デプロイは木曜日です 배포는 목요일", [0.0192, 0.1236, 0.0855, -0.0033, -0.0347, 0.0774]),
        ("ship it 🚀🎉 👩‍👩‍👧 ok", [-0.0038, 0.063, 0.082, 0.0196, -0.0035, -0.0119]),
        ("", [-0.0937, 0.0377, 0.0052, 0.0009, 0.0429, 0.0056]),
        (&"many words go here, ".repeat(60), [-0.0031, -0.0175, -0.0047, -0.0421, -0.0553, -0.0028]),
    ] {
        let vector = model.embed(text).unwrap();
        assert_eq!(vector.len(), 384);
        assert_starts_with(&vector, &expected, 0.015);
    }
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn a_paraphrase_is_nearer_than_another_subject() {
    let model = Model::load(&folder()).unwrap();
    let [note, paraphrase, other] =
        ["The car needs new tyres", "Replace the vehicle's wheels", "The cat needs new toys"]
            .map(|it| model.embed(it).unwrap());
    assert!(cosine(&note, &paraphrase) > cosine(&note, &other) + 0.1);
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn a_flat_copy_works_until_it_is_damaged() {
    let copy = tempfile::TempDir::new().unwrap();
    for file in bookie_embed::files(&folder()).unwrap() {
        fs::copy(&file, copy.path().join(file.file_name().unwrap())).unwrap();
    }
    let embed = |folder: &std::path::Path| Model::load(folder).unwrap().embed("old maps").unwrap();
    assert_eq!(embed(copy.path()), embed(&folder()));
    assert_damage_is_named(copy.path());
}
