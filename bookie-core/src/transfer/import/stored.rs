//! Reads a vault, or a whole memory, as a source.

use std::path::Path;

use super::controls::SourceControls;
use super::files::{self, Listing};
use super::haul::{Fault, Haul, Origin};
use super::history::{self, History};
use super::{ImportSource, pi_notes, sessions};
use crate::error::{During, Error, ErrorCode, Result};
use crate::format::concept::{Concept, Rules};
use crate::format::diagnostic::DiagnosticCode;
use crate::format::manifest::Manifest;
use crate::format::recall_state::{MARKER_FILE, STATE_FILE};
use crate::format::{conflict_copy, limits, path};
use crate::memory::Memory;
use crate::memory::dream::state::{self as dream_state, DreamState};
use crate::memory::home::Place;
use crate::store::state_file;
use crate::store::{lock, publish};
use crate::vault::acts::SYNC_FOLDER;
use crate::vault::{MEMORY_RECORD_FILE, MEMORY_VAULT_FOLDER};

const LEFT_BEHIND: &str = "it is no record and belongs to none; copy it by hand if you need it";

/// When the source is about to be deleted, `skipped` also names what no import takes, such as excluded files.
pub(super) fn read_memory(folder: &Path, into: &Memory, is_final: bool) -> Result<Haul> {
    let folder = &dunce::canonicalize(folder).during("open", folder)?;
    let root = folder.join(MEMORY_VAULT_FOLDER);
    let mut haul = Haul::new(ImportSource::Memory);
    (haul.keeps_projects, haul.is_final) = (true, is_final);
    read(&root, &mut haul, into)?;
    haul.controls.history = History::read(folder)?;
    Place { folder: folder.clone() }.record()?;
    let dreams: DreamState = state_file::read(folder, dream_state::STATE_FILE)?.unwrap_or_default();
    haul.pages.iter_mut().for_each(|page| page.mark_dreamed(&dreams.consolidated));
    sessions::read(folder, &mut haul)?;
    if is_final {
        let [dreams, backup, imports] =
            [dream_state::STATE_FILE, dream_state::BACKUP_FILE, history::FILE].map(|file| &file[1..]);
        let known =
            [MEMORY_RECORD_FILE, MEMORY_VAULT_FOLDER, dreams, backup, "sessions", "config.toml", imports, SYNC_FOLDER];
        let mut rest = files::children(folder)?;
        // These files are not merged either, so nothing is lost with their conflict copies.
        let is_copy =
            |name: &str| [MEMORY_RECORD_FILE, dreams, backup].iter().any(|file| conflict_copy::is_copy(name, file));
        rest.retain(|child| !known.contains(&files::name(child)) && !publish::is_temporary(files::name(child)));
        rest.extend(Some(root.join(".git")).filter(|git| git.exists()));
        rest.iter()
            .filter(|child| !is_copy(files::name(child)))
            .for_each(|child| haul.skip(child, Fault::new(LEFT_BEHIND)));
    }
    Ok(haul)
}

pub(super) fn read_vault(root: &Path, source: ImportSource, into: &Memory) -> Result<Haul> {
    let mut haul = Haul::new(source);
    read(root, &mut haul, into).map(|()| haul)
}

pub(super) fn manifest_of(root: &Path) -> Result<Manifest> {
    let file = files::below(root, path::MANIFEST);
    let parsed = files::bytes(&file, limits::MANIFEST_BYTES).map_err(Fault::from).and_then(|bytes| {
        let first = |findings: Vec<_>| findings.into_iter().next().map_or(Fault::new("it is broken"), Fault::from);
        Manifest::parse(&bytes, limits::YAML_DEPTH).map_err(first)
    });
    parsed.map_err(|fault| Error::new(ErrorCode::InvalidVault, format!("{}: {}", file.display(), fault.reason)))
}

/// Whether this is a file that a vault reads records from.
pub(super) fn may_be_record(file: &str, manifest: &Manifest) -> bool {
    file.ends_with(".md")
        && !path::is_reserved(file)
        && !is_excluded(file, manifest)
        && !manifest.is_in_evidence_root(file)
}

fn is_excluded(file: &str, manifest: &Manifest) -> bool {
    path::ancestors(file).chain([file]).any(|path| manifest.prunes(path))
}

pub(super) fn concept_at(file: &Path) -> Result<Concept, Fault> {
    match Concept::parse(files::bytes(file, limits::CONCEPT_BYTES)?, "", Rules::LENIENT) {
        Ok(concept) if concept.bookie().is_some() => Ok(concept),
        Err(finding) if finding.code != DiagnosticCode::FrontmatterOpen => Err(finding.into()),
        _ => Err(Fault::new("it is plain Markdown and no record; import this file by itself")),
    }
}

fn read(root: &Path, haul: &mut Haul, into: &Memory) -> Result<()> {
    if into.vault()?.is_some_and(|own| own.root() == root) {
        return Err(Error::input(format!("{} is this memory itself; give another, or one file", root.display())));
    }
    let (manifest, cancel) = (manifest_of(root)?, &into.cancel);
    let (source, is_final) = (haul.source, haul.is_final);
    (haul.vault, haul.vault_uid) = (Some(root.to_owned()), Some(manifest.vault_uid.clone()));
    haul.excluded_classes.clone_from(&manifest.excluded_classes);
    haul.controls = SourceControls::read(root, &manifest.vault_uid)?;

    let listing = Listing::of_source(root, &lock::is_transient, cancel)?;
    // Bookie 0.1.0 let a record have such a name.
    let is_litter = |path: &str| path::is_litter(path) && concept_at(&files::below(root, path)).is_err();
    let is_named = |path: &str| !is_litter(path) && (is_final || !is_excluded(path, &manifest));
    for (path, fault) in listing.refused.into_iter().filter(|(path, _)| is_named(path)) {
        haul.skip(&files::below(root, &path), fault);
    }
    let (records, others): (Vec<_>, Vec<_>) = listing.files.iter().partition(|file| may_be_record(file, &manifest));
    cancel.start_stage(records.len());
    let mut of_pi = Vec::new();
    let mut used = foldhash::HashSet::from_iter([path::MANIFEST, STATE_FILE, MARKER_FILE].map(str::to_owned));
    for path in records {
        cancel.next_file()?;
        let file = files::below(root, path);
        match concept_at(&file).inspect(|concept| used.extend(concept.text("resource").map(str::to_owned))) {
            Ok(concept) if source == ImportSource::PiBookie => {
                of_pi.push((Origin::file(&file), path.as_str(), concept))
            }
            Ok(concept) => haul.take(Origin::file(&file), path, path.clone(), concept)?,
            Err(fault) => haul.skip(&file, fault),
        }
    }
    let is_merged = |path: &str| [STATE_FILE, MARKER_FILE].iter().any(|file| conflict_copy::is_copy(path, file));
    for path in others.into_iter().filter(|path| is_named(path) && !used.contains(path.as_str()) && !is_merged(path)) {
        let file = files::below(root, path);
        let is_written_in =
            || files::text(&file, limits::CONCEPT_BYTES).map_or(true, |text| text.trim_end().lines().count() > 4);
        if path != path::ROOT_INDEX || (is_final && is_written_in()) {
            haul.skip(&file, Fault::new(LEFT_BEHIND));
        }
    }
    pi_notes::take_all(of_pi, haul, into.host())
}
