use bookie_core::*;
use serde_json::json;

use crate::fixture::token;
use crate::vault_fixture::*;

#[test]
fn a_line_is_canonical_to_the_byte() {
    let fx = TestVault::new();
    let uid = "PRJ-00000000000000000000000001";
    let source = format!(
        "---\ntype: Project\ntitle: A\nstatus: draft\ngenerated: {{by: a/1, at: 2031-04-11T09:30:00Z}}\n\
         bookie: {{uid: {uid}, profile: '1.0', state: active, created_at: 2031-04-11T09:30:00Z, sensitivity: public}}\n\
         ～: [1.0, -0.0, 0.000001, 0.0000001, 0x10]\n🧭: \"\\x01\\b\\u2028/\"\n---\n\"é\"\r\n"
    );
    fx.put(PROJECT, &source);
    let expected = r#"{"body_markdown":"\"é\"\r\n","frontmatter":{"bookie":{"created_at":"2031-04-11T09:30:00Z",
        "profile":"1.0","sensitivity":"public","state":"active","uid":"UID"},"generated":{"at":"2031-04-11T09:30:00Z",
        "by":"a/1"},"status":"draft","title":"A","type":"Project","🧭":"\u0001\bSEPARATOR/","～":[1,0,0.000001,1e-7,16]},
        "path":"/projects/atlas/project.md","profile":"1.0","schema_version":"working-tree/1.0","source_commit":null,
        "source_hash":"HASH","title":"A","type":"Project","uid":"UID"}"#;
    let expected = expected.replace([' ', '\n'], "").replace("UID", uid).replace("SEPARATOR", "\u{2028}");
    let expected = expected.replace("HASH", &compat::source_hash(source.as_bytes())) + "\n";
    assert_eq!(exported(&fx.vault, ExportRequest::default()).unwrap(), expected);

    fx.replace(PROJECT, "public", "private");
    assert_eq!(exported(&fx.vault, ExportRequest::default()).unwrap(), "");
}

#[test]
fn lines_sort_by_uid_and_leave_out_what_was_forgotten_since() {
    let fx = TestVault::filled();
    fx.commit();
    fx.vault.forget(TASK).unwrap();
    let lines = exported(&fx.vault, ExportRequest::default().source_ref("HEAD")).unwrap();
    let types = lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["type"].clone());
    assert_eq!(types.collect::<Vec<_>>(), ["Activity", "Decision", "Evidence", "Project"]);
}

#[test]
fn each_refusal_has_its_reason_and_outranks_the_one_before() {
    let fx = TestVault::filled();
    let reason = |request| fx.vault.export(request).err().map(|error| error.reason().unwrap_or_default());
    let plain = ExportRequest::default;
    fx.append(TASK, &token());
    assert_eq!(reason(plain()), Some("secret-policy"));
    assert_eq!(reason(plain().secret_policy(SecretPolicy::AllowUnchecked)), None);

    fx.set(EVIDENCE, "bookie.sensitivity", json!("private")).unwrap();
    let (original, uid) = (fx.text(DECISION), fx.vault.read(EVIDENCE).unwrap().info.uid);
    for mention in [&uid, "[a](../../../sc%61n.md)", &format!("/{RESOURCE}")] {
        fx.put(DECISION, original.clone() + mention);
        assert_eq!(reason(plain()), Some("sensitivity-policy"), "{mention}");
    }
    assert_eq!(reason(plain().limits(Limits::default().max_output_bytes(100))), Some("incomplete"));
    fx.put("log.md", "[a](gone)");
    assert_eq!(reason(plain()), Some("invalid-vault"));
    assert_eq!(reason(plain().limits(Limits::default().max_entries(2))), Some("incomplete"));
    std::fs::remove_dir_all(fx.vault.root()).unwrap();
    assert_eq!(reason(plain()), Some("invalid-source"));
}

#[test]
fn a_vault_that_takes_several_threads_is_checked_and_exported_as_a_small_one() {
    let fx = TestVault::filled();
    fx.set(EVIDENCE, "bookie.sensitivity", json!("private")).unwrap();
    let (template, template_uid) = (fx.text(TASK), fx.vault.read(TASK).unwrap().info.uid);
    // The order of the UIDs is the reverse of the paths'.
    let (path, uid) =
        (|number| format!("/tasks/{}/{number:03}.md", number / 100), |number| format!("TSK-{:026}", 600 - number));
    let body = |number| format!("[Ink](/{TASK}) {}\n", format!("{number} ").repeat(150));
    for number in 0..600 {
        fx.put(&path(number), template.replace(&template_uid, &uid(number)) + &body(number));
    }
    fx.commit();
    for request in [ExportRequest::default(), ExportRequest::default().source_ref("HEAD")] {
        let text = exported(&fx.vault, request).unwrap();
        let lines = text.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let tasks = Vec::from_iter(lines.filter(|line| line["path"].as_str().unwrap().starts_with("/tasks/")));
        assert_eq!(tasks.len(), 600);
        for (line, number) in tasks.iter().zip((0..600).rev()) {
            assert_eq!((&line["path"], &line["uid"]), (&json!(path(number)), &json!(uid(number))));
            assert!(line["body_markdown"].as_str().unwrap().ends_with(&body(number)), "{number}");
        }
    }

    let last = path(599);
    fx.append(&last, "[a](../../sc%61n.md)");
    assert_eq!(fx.vault.export(ExportRequest::default()).unwrap_err().reason(), Some("sensitivity-policy"));
    fx.replace(&last, PROJECT, "projects/gone/project.md");
    let findings = fx.findings(ValidateRequest::default());
    assert_eq!(Vec::from_iter(findings.iter().map(|it| (it.code, &it.file))), [(DiagnosticCode::ProjectTarget, &last)]);
}
