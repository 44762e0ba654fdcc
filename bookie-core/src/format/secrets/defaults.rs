//! Passwords that every development setup has, and that guard nothing on the developer's own machine.

use std::ops::Range;

use super::values::{is_among, is_random};

/// How far from a password its host may be written.
pub(super) const REACH: usize = 200;

const WELL_KNOWN: &str = "postgres postgresql mysql mariadb mongo mongodb redis rabbitmq minio minioadmin minio123 neo4j \
    elastic keycloak grafana airflow root admin guest user sa password passwd pass secret test testing dev devpassword \
    development local docker app admin123 rootpassword mysecretpassword my-secret-pw";
/// What a Compose file calls its services.
const SERVICES: &str = "db database postgres postgresql mysql mariadb mongo mongodb redis rabbitmq minio";

fn is_local(host: &str) -> bool {
    is_among(host, "localhost 0.0.0.0 host.docker.internal")
        || host.ends_with(".localhost")
        || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

fn is_in_host(c: char) -> bool {
    c.is_ascii_alphanumeric() || ".-_".contains(c)
}

/// The rest of its line on each side of `value`.
fn around(text: &[u8], value: &Range<usize>) -> [String; 2] {
    let ends_line = |byte: &u8| b"\n\0".contains(byte);
    let before = text[value.start.saturating_sub(REACH)..value.start].rsplit(ends_line).next();
    let after = text[value.end..text.len().min(value.end + REACH)].split(ends_line).next();
    [before, after].map(|side| String::from_utf8_lossy(side.unwrap_or_default()).to_ascii_lowercase())
}

/// `password` stands between a URL's `user:` and its `@host`.
pub(super) fn is_in_local_url(text: &[u8], password: &Range<usize>) -> bool {
    let [before, after] = around(text, password);
    let password = String::from_utf8_lossy(&text[password.clone()]);
    let user = before.trim_end_matches(':').rsplit('/').next().unwrap_or_default();
    let address = after.strip_prefix('@').unwrap_or_default();
    let host = match address.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => address.split(|c| !is_in_host(c)).next(),
    };
    let host = host.unwrap_or_default().trim_end_matches('.');
    let (is_known, repeats_user) = (is_among(&password, WELL_KNOWN), password == user && !is_random(user));
    if is_local(host) { is_known || repeats_user } else { is_known && repeats_user && is_among(host, SERVICES) }
}

/// A well-known `value` on a line that says it is local, or under its product's name: `POSTGRES_PASSWORD=postgres`.
pub(super) fn is_local_default(text: &[u8], value: &Range<usize>) -> bool {
    let password = String::from_utf8_lossy(&text[value.clone()]).to_ascii_lowercase();
    if !is_among(&password, WELL_KNOWN) {
        return false;
    }
    let [before, after] = around(text, value);
    let mut words = [&before, &after].into_iter().flat_map(|side| side.split(|c| !is_in_host(c)));
    (is_among(&password, SERVICES) && before.contains(&format!("{password}_")))
        || words
            .any(|word| is_local(word.trim_end_matches('.')) || is_among(word.trim_end_matches('.'), "local locally"))
}
