//! A text's own pieces must split it as the whole vocabulary does.

use serde_json::json;

use super::*;

const TEXTS: [&str; 12] = [
    "",
    " \n\t ",
    "The deploys go out on Thursdays, unless they're frozen.",
    "Café crème, naïve Ångström, İstanbul, STRAßE, e\u{301}te\u{301}",
    "部署在星期四进行。デプロイは木曜日です 배포는 목요일",
    "Развёртывание по четвергам؛ النشر يوم الخميس, परिनियोजन",
    "ship it 🚀🎉 👩‍👩‍👧 ok",
    "src/store/lock.rs:42 fn try_write_lock(&self)->Result<()> ##ing",
    "ｆｕｌｌ　ｗｉｄｔｈ ﬁ ½ a\u{a0}b zero\u{200b}width nul\0byte",
    "two  spaces,\ta tab\r\nand a ▁mark",
    "abab baba ab aab ba z abz",
    "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef012345678",
];

fn assert_splits_as_the_library_does(file: &Path) {
    let (ours, whole) = (Tokenizer::load(file).unwrap(), tokenizers::from_file(file).unwrap());
    let mut cut = tokenizers::TruncationParams::default();
    cut.max_length = MAX_TOKENS;
    let options = EncodeOptions::default().without_padding().with_truncation(cut);
    let long = TEXTS.join(" ").repeat(20);
    for text in TEXTS.into_iter().chain([long.as_str()]) {
        assert_eq!(ours.tokens(text).unwrap(), encode(&whole, text, &options).unwrap(), "{text:?}");
    }
    assert_eq!(ours.tokens(&long).unwrap().len(), MAX_TOKENS);
}

fn written(mut tokenizer: Value) -> tempfile::NamedTempFile {
    tokenizer["post_processor"] = json!({"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 1]});
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, tokenizer.to_string()).unwrap();
    file
}

#[test]
fn word_pieces() {
    let pieces =
        ["<s>", "</s>", "the", "deploy", "##s", "[UNK]", "cafe", "部", ",", "a", "ab", "##ab", "##a", "b", "#"];
    let file = written(json!({
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": true, "handle_chinese_chars": true, "strip_accents": null, "lowercase": true,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            "vocab": pieces.into_iter().zip(0..).collect::<Value>(),
        },
    }));
    assert_splits_as_the_library_does(file.path());
}

#[test]
fn unigrams() {
    let vocab = json!([
        ["<s>", 0],
        ["</s>", 0],
        ["▁", -2],
        ["<unk>", 0],
        ["a", -3],
        ["b", -3.5],
        ["▁a", -4],
        ["ab", -5],
        ["▁ba", -9],
        ["bz", -19],
        ["rare", -30],
        ["fi", -6],
        ["▁deploy", -7],
        ["s", -3],
        ["部署", -8]
    ]);
    let file = written(json!({
        "normalizer": {"type": "NFKC"},
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [
            {"type": "WhitespaceSplit"},
            {"type": "Metaspace", "replacement": "▁", "add_prefix_space": true},
        ]},
        "model": {"type": "Unigram", "unk_id": 3, "vocab": vocab},
    }));
    assert_splits_as_the_library_does(file.path());
}

#[test]
fn another_kind_is_refused_by_name() {
    let file = written(json!({"model": {"type": "BPE", "vocab": {"a": 0}, "merges": []}}));
    let refusal = Tokenizer::load(file.path()).err().unwrap().to_string();
    assert!(refusal.contains("only WordPiece"), "{refusal}");
}

#[test]
#[ignore = "needs the model that scripts/test-model fetches"]
fn the_real_vocabulary() {
    let folder = std::env::var_os("BOOKIE_TEST_MODEL").expect("BOOKIE_TEST_MODEL names the model's folder");
    assert_splits_as_the_library_does(&Path::new(&folder).join("tokenizer.json"));
}
