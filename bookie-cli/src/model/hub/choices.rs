//! The models that Bookie fetches by name, each pinned to its bytes.

pub(crate) struct Choice {
    /// What `--model` takes.
    pub name: &'static str,
    pub repository: &'static str,
    pub(super) revision: &'static str,
    pub(super) files: &'static [Pinned],
}

pub(super) struct Pinned {
    pub path: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

/// The first is the default. `scripts/test-model` has its pins too.
pub(crate) static CHOICES: [Choice; 2] = [
    Choice {
        name: "english",
        repository: "Xenova/all-MiniLM-L6-v2",
        revision: "751bff37182d3f1213fa05d7196b954e230abad9",
        files: &[
            Pinned {
                path: "tokenizer.json",
                bytes: 711_661,
                sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
            },
            Pinned {
                path: "onnx/model_quantized.onnx",
                bytes: 22_972_370,
                sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            },
        ],
    },
    Choice {
        name: "multilingual",
        repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        files: &[
            Pinned {
                path: "config.json",
                bytes: 645,
                sha256: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            },
            Pinned {
                path: "tokenizer.json",
                bytes: 9_081_518,
                sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            },
            Pinned {
                path: "model.safetensors",
                bytes: 470_641_600,
                sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            },
        ],
    },
];

impl Choice {
    /// By Bookie's name, or by the hub's with or without its owner.
    pub(crate) fn named(name: &str) -> Option<&'static Choice> {
        let has_name =
            |it: &&Choice| [it.name, it.repository, it.title()].iter().any(|it| it.eq_ignore_ascii_case(name));
        CHOICES.iter().find(has_name)
    }

    /// The hub's name without the owner, which also names the folder.
    pub(crate) fn title(&self) -> &'static str {
        self.repository.rsplit_once('/').map_or(self.repository, |(_, title)| title)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }
}
