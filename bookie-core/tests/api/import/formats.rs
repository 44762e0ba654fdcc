//! Each tool's files: imported, asked, edited, imported again and asked again, however they were saved.

use std::fs;

use bookie_core::*;
use regex::{Captures, Regex};

use super::{counts, skips};
use crate::fixture::{TestMemory, rewrite};

struct Sample {
    /// Each starts with a line `=== PATH`, from the top of the project.
    files: &'static str,
    imported: &'static str,
    notes: usize,
    question: &'static str,
    /// What answers it, and what the first file says instead after the edit.
    answers: [&'static str; 2],
}

/// A file's path and text, as someone may have saved them.
type Saving = fn(&str, &str) -> (String, String);

const SAVINGS: [Saving; 5] = [
    |path, text| (path.into(), text.into()),
    |path, text| (path.into(), format!("\u{feff}{text}")),
    |path, text| (path.into(), text.replace('\n', "\r\n")),
    |path, text| {
        let labels = Regex::new(r"(?m)^(?:\* )?\w+:|^## Status|^Accepted").unwrap();
        let path = path.replace("CLAUDE", "claude").replace("AGENTS", "Agents");
        let path = if path.contains("feedback") { path } else { path.replace(".md", ".MD") };
        (path, labels.replace_all(text, |label: &Captures| label[0].to_uppercase()).into())
    },
    |path, text| (path.into(), text.replace("2021-03-09", "9 March 2021")),
];

impl Sample {
    /// Returns the plainly saved one, after its edit.
    fn check(&self) -> TestMemory {
        let mut results = Vec::from_iter(SAVINGS.map(|saving| self.check_as(saving)));
        results.iter().for_each(|(_, notes)| assert_eq!(*notes, results[0].1));
        results.swap_remove(0).0
    }

    fn check_as(&self, saving: Saving) -> (TestMemory, Vec<String>) {
        let (test, [old, new]) = (TestMemory::new(), self.answers);
        let files = self.files.split("=== ").skip(1).map(|file| file.split_once('\n').unwrap());
        let files = files.map(|(path, text)| saving(path, text));
        let files = Vec::from_iter(files.map(|(path, text)| test.source(&format!("project/{path}"), text)));
        let source = test.scratch.path().join("project").join(self.imported);
        assert_eq!(counts(&test.import(&source)), [self.notes, 0, 0], "{:#?}", test.texts());
        assert!(test.find(self.question)[0].contains(old), "{:#?}", test.find(self.question));
        assert!(test.told(self.question).contains(old), "{}", test.told(self.question));

        rewrite(&files[0], |text| text.replace(old, new));
        assert_eq!(counts(&test.import(&source)), [0, 1, 0]);
        let told = test.told(self.question);
        assert!(test.find(self.question)[0].contains(new) && told.contains(new) && !told.contains(old), "{told}");
        assert!(test.texts().iter().all(|text| !text.contains(old)));

        let notes = test.recalled().into_iter().map(|WholeRecord { info, body_text, frontmatter, .. }| {
            let date = Some(&info.at).filter(|at| at.starts_with("2021"));
            let folders = Vec::from_iter(info.files.iter().filter(|file| file.path.ends_with('/')));
            let text = [&*info.title, &body_text].join("\n").to_lowercase().replace("9 march 2021", "2021-03-09");
            format!(
                "{text:?} {date:?} {} {:?} {:?} {}",
                info.status, info.tags, folders, frontmatter["bookie"]["globs"]
            )
        });
        let notes = notes.collect();
        (test, notes)
    }
}

#[test]
fn instruction_files() {
    let test = Sample {
        files: "=== packages/web/CLAUDE.md\n# CLAUDE.md\n\n@AGENTS.md\n\n<!-- Ask the maintainers first -->\n\n\
            ## Tests\n\n- Run the tests with vitest in watch mode\n- Snapshots are never updated by hand\n\n\
            ## Styles\n\nColours come from the theme.\n\
            === packages/api/CLAUDE.md\n# CLAUDE.md\n\n## Tests\n\n- Run the tests with pytest\n\
            === packages/jobs/AGENTS.md\nQueues drain at night.\n\
            === packages/jobs/CLAUDE.md\nQueues drain at night.\n\
            === packages/GEMINI.md\nEach package has an owner.\n",
        imported: "",
        notes: 6,
        question: "How do I run the web tests?",
        answers: ["vitest", "playwright"],
    }
    .check();
    assert_eq!(test.note("Colours").info.title, "packages/web — Styles");
    assert!(test.texts().iter().all(|text| !text.contains("maintainers") && !text.contains(".md")));
    let told = test.told_of("packages/api/main.py");
    assert!(told.contains("pytest") && told.contains("an owner") && !told.contains("playwright"), "{told}");
}

#[test]
fn claude_codes_memory() {
    let test = Sample {
        files: "=== memory/feedback_commits.md\n---\nname: Commit style\ndescription: How commits are worded\n\
            type: feedback\n---\nCommit subjects stay under fifty characters.\n\n**Why:** the log is read on phones.\n\
            === memory/MEMORY.md\n# Memory\n\n- [Commit style](feedback_commits.md) — subjects under fifty characters\n\
            - Releases go out on Tuesdays\n",
        imported: "memory",
        notes: 2,
        question: "How long may a commit subject be?",
        answers: ["fifty", "sixty"],
    }
    .check();
    assert!(test.note("sixty").body_text.ends_with("phones.\n"));
}

#[test]
fn cursor_rules() {
    let test = Sample {
        files: "=== .cursor/rules/style.mdc\n---\ndescription: Components\nglobs: *.{tsx,jsx}, src/ui/**/*.css\n\
            alwaysApply: false\n---\n- Components use named exports\n- Props are read-only types\n\
            === .cursor/rules/sql.mdc\n---\nglobs:\n  - \"db/*.sql\"\n---\nMigrations are never edited.\n",
        imported: ".cursor/rules",
        notes: 2,
        question: "Which exports do components use?",
        answers: ["named exports", "default exports"],
    }
    .check();
    test.memory.edit(EditRequest::new(test.note("Migrations").info.uid).text("Migrations are only added.")).unwrap();
    test.import(&test.source("project/web/.cursor/rules/forms.mdc", "---\nglobs: [*.html]\n---\nForms have labels.\n"));
    test.import(&test.source("project/.claude/rules/docs.md", "---\npaths: [\"*.txt\"]\n---\nLines wrap at eighty.\n"));
    for (file, words) in [
        ("src/deep/Cart.tsx", "default exports"),
        ("src/ui/a/b.css", "default exports"),
        ("db/001.sql", "only added"),
        ("web/pages/a.html", "labels"),
        ("a.txt", "eighty"),
    ] {
        assert!(test.told_of(file).contains(words), "{file}");
    }
    for file in ["src/main.css", "src/ui/a.ts", "db/old/001.sql", "a.html", "src/a.txt"] {
        assert_eq!(test.told_of(file), "", "{file}");
    }
    let wild = format!("---\nglobs: ../*.ts, !*.md, {}\n---\nAnything goes.\n", "{a,b}".repeat(40));
    assert_eq!(skips(&test.import(&test.source("project/wild.mdc", wild))), [("wild.mdc", Some(2))]);
}

#[test]
fn clines_memory_bank() {
    Sample {
        files: "=== memory-bank/activeContext.md\n# Active Context\n\n## Current focus\n\nWe are rewriting the checkout.\n\n\
            ## Next steps\n\n1. Measure the page\n2. Tell support\n\
            === memory-bank/techContext.md\n# Tech Context\n\n## Stack\n\n- The server is written in Go\n- Sessions live in Redis\n",
        imported: "memory-bank",
        notes: 4,
        question: "What is our current focus?",
        answers: ["checkout", "search page"],
    }
    .check();
}

#[test]
fn serenas_memories() {
    Sample {
        files: "=== .serena/memories/suggested_commands.md\n# Suggested commands\n\n- Format the code with `ruff format`\n\
            - Start the server with `make serve`\n\
            === .serena/memories/auth/login.md\nLogin goes through the gateway.\n",
        imported: ".serena/memories",
        notes: 3,
        question: "How do I format the code?",
        answers: ["ruff format", "black"],
    }
    .check();
}

#[test]
fn nygards_decision_records() {
    let test = Sample {
        files: "=== doc/adr/0005-store-orders-in-postgres.md\n# 5. Store orders in Postgres\n\nDate: 2021-03-09\n\n## Status\n\n\
            Accepted\n\nSupercedes [2. Store orders in Mongo](0002-store-orders-in-mongo.md)\n\n## Decision\n\n\
            Orders are kept for seven years.\n\n## Consequences\n\n- Reports can join across tables\n- We need a migration tool\n\
            === doc/adr/0002-store-orders-in-mongo.md\n# 2. Store orders in Mongo\n\n## Status\n\nAccepted\n\n## Decision\n\n\
            Orders are kept as documents.\n\
            === doc/adr/0003-send-by-fax.md\n# 3. Send by fax\n\n## Status\n\nSuperceded by [9. Post](0009-post.md)\n\
            === doc/adr/0004-print.md\n# 4. Print receipts\n\n## Status\n\nAccepted\n\nPartially superseded by ADR-0005\n\
            === doc/adr/0006-go.md\n# 6. Drop receipts\n\n## Status\n\nProposed\n\nSupersedes ADR-4\n",
        imported: "doc/adr",
        notes: 5,
        question: "How long are orders kept?",
        answers: ["seven years", "ten years"],
    }
    .check();
    let standing =
        Vec::from_iter(test.recalled().into_iter().map(|note| format!("{} {}", note.info.title, note.info.status)));
    assert_eq!(standing, ["4. Print receipts stable", "5. Store orders in Postgres stable", "6. Drop receipts draft"]);
    let note = test.note("ten years");
    assert!(note.info.at.starts_with("2021-03-0"));
    assert_eq!(note.frontmatter["properties"]["supersedes"], "2. Store orders in Mongo");

    let folder = test.scratch.path().join("project/doc/adr");
    rewrite(&folder.join("0006-go.md"), |text| text.replace("Proposed", "Accepted"));
    assert_eq!(counts(&test.import(&folder)), [0, 2, 0]);
    assert!(test.texts().iter().all(|text| !text.contains("Print receipts")));
}

#[test]
fn a_long_decision_record_shows_its_decision_and_a_supersession_names_one_record() {
    let test = TestMemory::new();
    let context = "The obvious message queue to use is RabbitMQ. ".repeat(30);
    let record = |name: &str, status: &str, text: &str| {
        test.source(&format!("adr/{name}.md"), format!("# {}\n\n## Status\n\n{status}\n\n{text}\n", &name[5..]))
    };
    let old = record("0001-cron", "Accepted", "");
    record("0002-fax", "~~Accepted~~ Superseded by ADR-9", "");
    record("0003-mail-template", "Accepted", "");
    let text = format!("## Context\n\n{context}\n\n## Decision\n\nWe will adopt NATS.");
    record("0004-queue", "Accepted\n\nSupersedes ADR-0001 (3 March 2024)", &text);
    for path in [old.parent().unwrap(), &old] {
        test.import(path);
        let titles = Vec::from_iter(test.recalled().into_iter().map(|note| note.info.title));
        assert_eq!(titles, ["mail-template", "queue — “We will adopt NATS.”"]);
    }
    assert!(test.told("Which message queue do we use?").contains("NATS"));
    test.memory.edit(EditRequest::new(test.note("NATS").info.uid).text("We went back to cron.")).unwrap();
    assert_eq!(test.note("went back").info.title, "queue");
}

#[test]
fn madr() {
    let test = Sample {
        files: "=== docs/decisions/0005-queue.md\n---\nstatus: accepted\ndate: 2021-03-09\ndecision-makers: the platform team\n---\n\
            # Use a queue for mail\n\n## Decision Outcome\n\nChosen option: RabbitMQ, because we run it already.\n\
            === docs/decisions/0001-cron.md\n---\nstatus: superseded by ADR-0005\n---\n# Use cron for mail\n\nChosen option: cron.\n\
            === docs/decisions/0002-pigeons.md\n# Use pigeons\n\n* Status: rejected\n* Date: 2021-03-09\n\nThey are slow.\n\
            === docs/decisions/adr-template.md\n---\nstatus: \"{proposed | accepted}\"\n---\n# {Title}\n\nChosen option: {one}.\n",
        imported: "docs/decisions",
        notes: 3,
        question: "Which queue was chosen for mail?",
        answers: ["RabbitMQ", "NATS"],
    }
    .check();
    assert_eq!(test.texts().len(), 2);
    assert!(test.told("Should we use pigeons?").contains("[deprecated] Use pigeons"));
    assert!(test.recalled().iter().all(|note| note.info.at.starts_with("2021-03-0")));
}

#[test]
fn obsidian() {
    let test = Sample {
        files: "=== wiki/Print shop.md\n---\ncity: Porto\nopen: true\n---\n\
            === wiki/Continuous delivery.md\n---\naliases:\n  - Shipyard\ntags: [ops]\ncssclasses: [wide]\ncreated: 2021-03-09\n---\n\
            It runs after each merge. See [[Print shop]].\n\
            === wiki/.obsidian/app.json\n{}\n",
        imported: "wiki",
        notes: 2,
        question: "Which city is the print shop in?",
        answers: ["Porto", "Braga"],
    }
    .check();
    assert!(test.told("What is Shipyard?").contains("after each merge"));
    assert!(test.find("wide").is_empty());
}

#[test]
fn basic_memory() {
    let test = Sample {
        files: "=== kb/Coffee.md\n---\ntitle: Coffee\ntype: note\npermalink: coffee\ntags: [drinks]\n---\n# Coffee\n\n\
            ## Observations\n- [method] Brew at ninety degrees #heat (for light roasts)\n- [origin] Kenya\n\n\
            ## Relations\n- pairs_with [[Almond cake]]\n- requires [[Burr grinder]]\n",
        imported: "kb",
        notes: 3,
        question: "At how many degrees do I brew coffee?",
        answers: ["ninety", "eighty"],
    }
    .check();
    assert_eq!(test.note("eighty").info.tags, ["drinks", "method", "heat"]);
    assert!(test.find("What does coffee pair with?")[0].contains("Almond cake"));
}

#[test]
fn the_mcp_memory_servers_file() {
    let test = Sample {
        files: concat!(
            "=== memory.jsonl\n",
            r#"{"type":"entity","name":"Billing_Service","entityType":"service","observations":["Is deployed in Frankfurt","Has two replicas"]}"#,
            "\n",
            r#"{"type":"entity","name":"Mailer","entityType":"service","observations":["Has two replicas"]}"#,
            "\n",
            r#"{"type":"entity","name":"Ledger","entityType":"database","observations":[]}"#,
            "\n",
            r#"{"type":"relation","from":"Billing_Service","to":"Ledger","relationType":"writes_to"}"#,
        ),
        imported: "memory.jsonl",
        notes: 5,
        question: "Where is the billing service deployed?",
        answers: ["Frankfurt", "Dublin"],
    }
    .check();
    assert!(test.find("What writes to the ledger?")[0].contains("Billing_Service writes to Ledger"));
    let file = test.scratch.path().join("project/memory.jsonl");
    rewrite(&file, |text| text.replace(r#""Mailer","#, ""));
    let damaged = test.import(&file);
    assert_eq!((damaged.source, counts(&damaged)), (ImportSource::KnowledgeGraph, [0; 3]));
    assert_eq!(skips(&damaged), [("memory.jsonl", Some(2))]);
    fs::write(&file, "").unwrap();
    assert_eq!(counts(&test.import(&file)), [0, 0, 5]);
}

#[test]
fn an_okf_bundle() {
    let test = Sample {
        files: "=== kb/metrics/churn.md\n---\ntype: Metric\ntitle: Churn\ndescription: Customers who left\n\
            generated: { by: process:nightly, at: 2021-03-09 }\n---\nA customer has churned after thirty idle days.\n\
            === kb/tables/visits.md\n---\ntype: Table\ntitle: Visits\nstatus: deprecated\nstale_after: 2021-03-09\n---\nOne row a visit.\n\
            === kb/index.md\n---\nokf_version: \"0.2\"\n---\n* [Churn](metrics/churn.md) - after thirty idle days\n\
            === kb/log.md\n# Log\n\n## 2021-03-09\n* Added the churn metric today\n",
        imported: "kb",
        notes: 2,
        question: "When has a customer churned?",
        answers: ["thirty", "ninety"],
    }
    .check();
    assert!(test.told("What is a row of the visits table?").contains("[deprecated, expired] Visits"));
    assert!(test.note("ninety").info.at.starts_with("2021-03-0"));
    let bundle = Vault::open(VaultOptions::new(test.scratch.path().join("project/kb")).home(test.home()));
    let refusal = bundle.and_then(|vault| vault.search("churn")).unwrap_err();
    assert!(refusal.to_string().contains("`bookie import FOLDER`"), "{refusal}");
}
