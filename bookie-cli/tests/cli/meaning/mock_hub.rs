//! A model hub on loopback. It is a bare socket, since an HTTP server would not cut its own answer.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::{fs, process, thread};

use assert_cmd::Command;

use crate::Sandbox;

pub(super) enum Answer {
    Whole(Vec<u8>),
    /// Promises all of the bytes, and hangs up after half.
    Cut(Vec<u8>),
    Status(u16),
    Redirect(String),
    /// Says nothing until the caller hangs up.
    Never,
}

pub(super) struct MockHub {
    pub url: String,
    requests: Receiver<String>,
}

impl MockHub {
    /// `answer` gets the path of the URL.
    pub(super) fn new(answer: impl Fn(&str) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, (record, requests)) = (format!("http://{}", listener.local_addr().unwrap()), mpsc::channel());
        thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let head = lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
                let answer = answer(head.split(' ').nth(1).unwrap());
                record.send(head).unwrap();
                let (status, header, body) = match &answer {
                    Answer::Whole(bytes) => (200, format!("Content-Length: {}", bytes.len()), &bytes[..]),
                    Answer::Cut(bytes) => (200, format!("Content-Length: {}", bytes.len()), &bytes[..bytes.len() / 2]),
                    Answer::Status(status) => (*status, "Content-Length: 0".into(), &[][..]),
                    Answer::Redirect(url) => (302, format!("Location: {url}"), &[][..]),
                    Answer::Never => {
                        let _ = std::io::copy(&mut stream, &mut std::io::sink());
                        continue;
                    }
                };
                let head = format!("HTTP/1.1 {status} \r\n{header}\r\nConnection: close\r\n\r\n");
                // The command may hang up first.
                let _ = stream.write_all(&[head.as_bytes(), body].concat());
            }
        });
        Self { url, requests }
    }

    pub(super) fn with_real_model() -> Self {
        Self::new(|path| Answer::Whole(real_file(path)))
    }

    /// The head of each request since this was last called.
    pub(super) fn requests(&self) -> Vec<String> {
        self.requests.try_iter().collect()
    }

    pub(super) fn process(&self, sandbox: &Sandbox, args: &[&str]) -> process::Command {
        let mut command = sandbox.process(&[&["meaning", "on"], args].concat());
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        for name in names.filter(|name| name.starts_with("HF_") || name.to_uppercase().ends_with("_PROXY")) {
            command.env_remove(name);
        }
        command.env_remove("XDG_CACHE_HOME").env("HF_ENDPOINT", &self.url);
        command
    }

    /// `bookie meaning on`, which knows of this hub and no other.
    pub(super) fn turn_on(&self, sandbox: &Sandbox, args: &[&str]) -> Command {
        self.process(sandbox, args).into()
    }
}

pub(super) fn real_model() -> PathBuf {
    std::env::var_os("BOOKIE_TEST_MODEL").expect("BOOKIE_TEST_MODEL names the model's folder").into()
}

/// For a path such as `/owner/name/resolve/revision/file`.
pub(super) fn real_file(path: &str) -> Vec<u8> {
    fs::read(real_model().join(path.splitn(6, '/').last().unwrap())).unwrap()
}
