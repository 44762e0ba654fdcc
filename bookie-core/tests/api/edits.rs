use std::ops::Range;

use bookie_core::*;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::random_yaml::*;
use crate::vault_fixture::*;

#[test]
fn load_then_serialise_is_the_identity() {
    let record = fields_of(&TestVault::new().text(PROJECT));
    for seed in 0..500 {
        let doc = Document::new(seed, &record);
        let text = doc.text.trim_start_matches('\u{feff}');
        assert_eq!(fields_of(text), doc.fields, "seed {seed}\n{text}");
        assert_eq!(compat::load_concept(text.as_bytes(), "/a.md", &Limits::default()).unwrap().raw_text, text);
    }
}

#[test]
fn a_created_record_reads_back_as_it_was_given() {
    let (fx, mut rng) = (TestVault::new(), Rng::with_seed(7));
    let mut request = fx.draft(RecordType::Document, "a.md").body_text("---\r\nbody");
    request.frontmatter.insert("extra".into(), (0..500).map(|_| random_value(&mut rng, 3)).collect());
    fx.vault.create(request.clone()).unwrap();
    let read = fx.vault.read("a.md").unwrap();
    assert_eq!(json!(read.frontmatter).to_string(), json!(request.frontmatter).to_string());
    assert_eq!(read.body_text, request.body_text);
}

fn at<'a>(root: &'a mut Value, path: &[PathStep]) -> &'a mut Value {
    path.iter().fold(root, |value, step| match step {
        PathStep::Key(key) => &mut value[key],
        PathStep::Index(index) => &mut value[index],
        _ => unreachable!(),
    })
}

/// Some edits that do not overlap, the fields that they should leave, and the bytes that they may touch.
fn plan(doc: &Document, rng: &mut Rng) -> (Vec<Edit>, Value, Vec<Range<usize>>, Vec<String>) {
    let (mut edits, mut expected, mut touched) = (Vec::new(), json!(doc.fields), Vec::new());
    let (mut named, mut removed, mut comments) = (Vec::<&[PathStep]>::new(), Vec::new(), doc.comments.clone());
    for _ in 0..rng.choice([1, 1, 2, 5]).unwrap() {
        let place = rng.choice(&doc.places).unwrap();
        let path = &place.path;
        if named.iter().any(|other| other.starts_with(path) || path.starts_with(other)) {
            continue;
        }
        named.push(path);
        let new = random_value(rng, 2);
        let (path, value) = match (rng.u8(..4), place.value.clone()) {
            (0, _) if path.len() > 1 => {
                comments.retain(|(owner, _)| !owner.starts_with(path));
                edits.push(Edit::remove(path.clone()));
                removed.push(place);
                continue;
            }
            (1 | 2, Value::Object(old)) if !old.is_empty() => {
                touched.push(place.grow.clone());
                ([&path[..], &[rng.choice(["new", "a: b", "", "1.5"]).unwrap().into()]].concat(), new)
            }
            (1 | 2, Value::Array(old)) if !old.is_empty() => {
                touched.push(place.grow.clone());
                (path.clone(), old.into_iter().chain([new]).collect())
            }
            _ => {
                comments.retain(|(owner, _)| owner == path || !owner.starts_with(path));
                touched.push(place.set.clone());
                (path.clone(), new)
            }
        };
        *at(&mut expected, &path) = value.clone();
        edits.push(Edit::set(path, value));
    }
    removed.sort_by_key(|place| std::cmp::Reverse(&place.path));
    for place in removed {
        let (last, parents) = place.path.split_last().unwrap();
        let parent = at(&mut expected, parents);
        match last {
            PathStep::Index(index) => drop(parent.as_array_mut().unwrap().remove(*index)),
            PathStep::Key(key) => drop(parent.as_object_mut().unwrap().shift_remove(key)),
            _ => unreachable!(),
        }
        // A first entry beside a dash hands its place to the next, and an emptied block needs its brackets.
        let whole = doc.places.iter().find(|other| other.path == parents).unwrap();
        let mut bytes = place.remove.clone();
        if !place.is_in_flow && (*parent == json!([]) || *parent == json!({})) {
            touched.push(whole.set.clone());
        } else if !place.is_in_flow && bytes.start == whole.set.start {
            bytes.end = whole.set.end;
        }
        touched.push(bytes);
    }
    (edits, expected, touched, comments.into_iter().map(|(_, text)| text).collect())
}

/// Whether `new` is `old` with other text in the `touched` stretches alone.
fn differs_only_in(old: &str, new: &str, mut touched: Vec<Range<usize>>) -> bool {
    touched.sort_by_key(|bytes| bytes.start);
    let (mut rest, mut from) = (new.strip_prefix(&old[..touched[0].start]), touched[0].end);
    for bytes in touched {
        rest = rest.and_then(|rest| Some(rest.split_once(&old[from..bytes.start.max(from)])?.1));
        from = from.max(bytes.end);
    }
    rest.is_some_and(|rest| rest.ends_with(&old[from..]))
}

#[test]
fn an_edit_changes_only_the_value_it_names() {
    let fx = TestVault::new();
    let record = fields_of(&fx.text(PROJECT));
    let mut faults = Vec::new();
    for seed in 0..1_000 {
        let doc = Document::new(seed, &record);
        let (edits, expected, touched, comments) = plan(&doc, &mut Rng::with_seed(!seed));
        fx.put(PROJECT, &doc.text);
        let outcome = fx.vault.amend(fx.amendment(PROJECT).edits(edits.clone()));
        let new = fx.text(PROJECT);
        let is_json = || serde_json::from_str::<Value>(new.lines().nth(1).unwrap()).is_ok();
        let checks = [
            (outcome.is_ok(), "refused"),
            (json!(fields_of(&new)) == expected, "wrong value"),
            (comments.iter().all(|comment| new.contains(comment)), "lost a comment"),
            (differs_only_in(&doc.text, &new, touched), "changed other bytes"),
            (new.matches(doc.newline).count() == new.matches('\n').count(), "mixed line ends"),
            (!doc.is_json || is_json(), "no longer JSON"),
        ];
        let failed = checks.into_iter().find(|(holds, _)| !holds);
        faults.extend(failed.map(|(_, fault)| format!("seed {seed} {fault}: {}\n{}\n{new}", json!(edits), doc.text)));
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} faults, the shortest:\n{}", faults.len(), faults[..faults.len().min(6)].join("\n"));
}

#[test]
fn an_edit_is_spelled_like_its_surroundings() {
    let fx = TestVault::new();
    let original = fx.text(PROJECT);
    let with = |yaml: &str| format!("{}{yaml}---\n", original.strip_suffix("---\n").unwrap());
    let set = |path: &str, value: Value| Edit::set(path.split('.'), value);
    let first_key = |list: &str| Edit::remove([PathStep::from(list), 0.into(), "b".into()]);
    for (before, edit, after) in [
        ("a:   'x'  # c\n", set("a", json!("it's")), "a:   'it''s'  # c\n"),
        ("a: \"x\"\n", set("a", json!("y")), "a: \"y\"\n"),
        ("a: [x, # c\n  !!str 5]\n", Edit::set([PathStep::from("a"), 1.into()], 6), "a: [x, # c\n  6]\n"),
        ("a: &n x\n", set("a", json!("z")), "a: &n z\n"),
        ("a: | # c\n  x\n\nb: 1\n", set("a", json!("y\n\nz")), "a: |- # c\n  y\n\n  z\n\nb: 1\n"),
        ("a: >\n    x\n", set("a", json!("y\n")), "a: >\n  y\n"),
        ("a: |+\n  x\n\n", set("b", json!(1)), "a: |+\n  x\n\nb: 1\n"),
        ("a: 1\r\nb: 2\n", set("a", json!([1])), "a:\r\n  - 1\r\nb: 2\n"),
        ("a:\n- x # c\n", set("a", json!(["x", "y"])), "a:\n- x # c\n- \"y\"\n"),
        ("a: [x]\n", set("a", json!(["x", "z"])), "a: [x, z]\n"),
        ("a: {b, c: }\n", set("a.b", json!(1)), "a: {b: 1, c: }\n"),
        ("? a\n: x\n", set("a", json!("z")), "? a\n: z\n"),
        ("a: # c\n  # d\n  b: 1\n", Edit::remove(["a", "b"]), "a: {} # c\n  # d\n"),
        ("a:\n  - b: 1\n    c: 2 # d\n", first_key("a"), "a:\n  - c: 2 # d\n"),
        ("a: [b: 1]\n", first_key("a"), "a: [{}]\n"),
        ("# c\na: 1 # d\n\nb: 2\n", Edit::remove(["a"]), "# c\n\nb: 2\n"),
    ] {
        fx.put(PROJECT, with(before));
        fx.vault.amend(fx.amendment(PROJECT).edits([edit])).unwrap_or_else(|error| panic!("{before}{error}"));
        assert_eq!(fx.text(PROJECT), with(after));
    }
}
