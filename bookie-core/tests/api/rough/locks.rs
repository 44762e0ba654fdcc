//! A writer that keeps the lock.

use std::fs::{self, File};
use std::time::Duration;

use bookie_core::*;
use serde_json::json;

use super::checked;
use crate::fixture::TestMemory;

const LOCK: &str = "/.bookie-write.lock";

/// The lock as process 4242 would have taken it just now, and that time to the second.
fn claimed(host: &str) -> (TestMemory, File, String) {
    let fx = TestMemory::new();
    fx.save("Crane");
    let since = format!("{:.0}", jiff::Timestamp::now());
    let claim = json!({ "schema": 1, "token": "t", "pid": 4242, "host": host, "startedAt": since, "osLock": 1 });
    fs::write(fx.file(LOCK), claim.to_string()).unwrap();
    let file = File::open(fx.file(LOCK)).unwrap();
    (fx, file, since)
}

/// What the doctor says, and then a save.
fn complaints(fx: &TestMemory) -> [String; 2] {
    let checkup = fx.memory.doctor(DoctorRequest::default().fix(true)).unwrap();
    assert!(!checkup.healthy && fx.file(LOCK).exists());
    let problem = &checkup.problems[0];
    [format!("{} {}", problem.message, problem.remediation), fx.memory.remember("Stork").unwrap_err().to_string()]
}

// Windows lets nobody read a locked file.
#[cfg(unix)]
#[test]
fn a_suspended_holder_is_named() {
    let host = gethostname::gethostname().into_string().unwrap();
    let (fx, file, since) = claimed(&host);
    file.lock().unwrap();
    for text in complaints(&fx) {
        let local =
            since.parse::<jiff::Timestamp>().unwrap().to_zoned_datetime(jiff::tz::TimeZone::system()).datetime();
        assert!(text.contains(&format!("Process 4242 on {host} took the lock at {local}")), "{text}");
    }
}

#[test]
fn a_brief_write_is_no_problem() {
    let (fx, file, _) = claimed(gethostname::gethostname().to_str().unwrap());
    file.lock().unwrap();
    let lock = fx.file(LOCK);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(200));
            fs::remove_file(&lock).unwrap();
            drop(file);
        });
        assert_eq!(checked(&fx.memory, false), []);
    });
}

#[test]
fn after_the_hosts_name_changed_both_say_how_to_clear_the_lock() {
    let (fx, _, _) = claimed("former-name.local");
    for text in complaints(&fx) {
        assert!(text.contains("former-name.local") && text.contains(&format!("delete {}", fx.file(LOCK).display())));
    }
}
