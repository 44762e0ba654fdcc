//! Checks a memory, and the home around it.

use std::path::Path;
use std::time::Duration;

use super::Memory;
use super::dream::state::{BACKUP_FILE, STATE_FILE};
use super::locate::end_of_links;
use super::survey::Survey;
use crate::error::{During, ErrorCode, Result};
use crate::store::publish;
use crate::vault::MEMORY_RECORD_FILE as RECORD_FILE;
use crate::vault::doctor::{Checkup, DoctorRequest, Problem, ProblemKind, conflict_copies};

const CONFIG_FILE: &str = "config.toml";
const IMPORTS_FILE: &str = "imports.json";
/// No lock covers what is written in the home outside a vault, so only age tells that its writer is gone.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

impl Memory {
    /// Checks this memory and the root memory as [`Vault::doctor`](crate::Vault::doctor) does, then the configuration,
    /// the state files, and whether each memory of the home still has its folder.
    pub fn doctor(&self, request: DoctorRequest) -> Result<Checkup> {
        let mut problems = Vec::new();
        for memory in [self.clone()].into_iter().chain(self.root()) {
            match memory.check_own_files(&request) {
                Ok(found) => problems.extend(found),
                Err(error) if error.code() == ErrorCode::InvalidState => {
                    problems.push(Problem::new(
                        ProblemKind::State,
                        &memory.folder(),
                        format!("{error}."),
                        "Do as that says.",
                    ));
                }
                Err(error) => return Err(error),
            }
        }
        for team in self.attached_teams().unwrap_or_default() {
            let remediation =
                "Finish the merge or mend the file. If the vault is gone for good, run `bookie detach` on it.";
            let problem =
                |cause| Problem::new(ProblemKind::Team, Path::new(&team.root), format!("{cause}."), remediation);
            problems.extend(team.problem.as_ref().map(problem));
        }
        let home = &self.host().home;
        if let Err(error) = self.config_files().read() {
            let remediation = "Correct it. Until then, no model is given this memory.";
            problems.push(Problem::new(ProblemKind::State, &home.join(CONFIG_FILE), format!("{error}."), remediation));
        }
        problems.extend(conflict_copies(ProblemKind::State, home, &[CONFIG_FILE]));
        for folder in [home.clone(), self.host().memories(), self.folder(), self.folder().join("sessions")] {
            problems.extend(abandoned_in(&folder, &request));
        }
        let survey = Survey::of(self.host())?;
        problems.extend(self.check_places(&survey));
        problems.extend(self.check_unusable(&survey));
        Ok(Checkup::of(problems))
    }

    fn check_own_files(&self, request: &DoctorRequest) -> Result<Vec<Problem>> {
        let Some(vault) = self.vault()? else { return Ok(Vec::new()) };
        let mut problems = Vec::new();
        if self.place().record()?.is_none() {
            let (file, message) =
                (self.folder().join(RECORD_FILE), "It is missing or damaged, so a rename would not be followed.");
            problems.push(
                Problem::new(ProblemKind::State, &file, message, "Write it again.")
                    .mended_by(request, || self.sound_record().map(drop)),
            );
        }
        problems.extend(vault.doctor(request.clone())?.problems);
        let state_files = [RECORD_FILE, CONFIG_FILE, STATE_FILE, BACKUP_FILE, IMPORTS_FILE];
        problems.extend(conflict_copies(ProblemKind::State, &self.folder(), &state_files));
        for file in self.damaged_dream_files()? {
            let remediation = "Restore or delete it. Journal entries may then be dreamed a second time.";
            problems.push(Problem::new(ProblemKind::State, &file, "It is damaged.", remediation));
        }
        for file in self.damaged_session_logs() {
            let remediation = "Restore it. If you delete it, do not resume that conversation.";
            problems.push(Problem::new(ProblemKind::State, &file, "This session log cannot be read.", remediation));
        }
        Ok(problems)
    }

    /// What is among the memories and cannot be used as one.
    fn check_unusable(&self, survey: &Survey) -> Vec<Problem> {
        let copies = survey.copies.iter().map(|copy| {
            let message = "This is a copy of a memory's folder. It is not used, and no forget or erase reaches it.";
            let remediation = "Move it out of the home, or delete it. `bookie import` on it brings its notes back.";
            Problem::new(ProblemKind::Leftover, &copy.folder, message, remediation)
        });
        // This memory's own was named above, and a newer Bookie's is not damaged.
        let unread = survey.unread.iter().filter(|&place| *place != self.place() && place.record().is_ok());
        let damaged = unread.map(|place| {
            let remediation = "Run `bookie doctor --fix` in the folder that this memory belongs to. If that is gone, `bookie import` the memory and delete it.";
            Problem::new(ProblemKind::State, &place.folder.join(RECORD_FILE), "It is missing or damaged.", remediation)
        });
        let dangling = survey.dangling.iter().map(|(place, error)| {
            Problem::new(ProblemKind::State, &place.folder, format!("{error}."), "Do as that says, or delete the link.")
        });
        copies.chain(damaged).chain(dangling).collect()
    }

    fn check_places(&self, survey: &Survey) -> Vec<Problem> {
        let orphans = super::list::summaries(survey, self.host()).into_iter().filter(|memory| memory.orphaned).map(|memory| {
            let place = Path::new(&memory.vault_path).parent().unwrap_or(Path::new(""));
            Problem::new(
                ProblemKind::Orphan,
                place,
                format!("This memory's folder, {}, is gone or was replaced.", memory.folder.unwrap_or_default()),
                "If it was renamed, use Bookie there once. Otherwise take the notes over with `bookie link` on that path or `bookie import` on this one, or delete this.",
            )
        });
        let all = &survey.known;
        let links = all.iter().filter_map(|(place, record)| {
            let (target, folder) = (record.linked_to.as_ref()?, record.folder.as_deref().unwrap_or_default());
            if place.vault().exists() {
                let message = format!("Linking {folder} was interrupted.");
                return Some(Problem::new(
                    ProblemKind::Leftover,
                    &place.vault(),
                    message,
                    "Run the same `bookie link` again.",
                ));
            }
            (end_of_links(all, target).is_none() && Path::new(folder).is_dir()).then(|| {
                let message = format!("{folder} is linked to a memory that is gone.");
                let remediation = "Put that memory back, or save a note in the folder to start a new one.";
                Problem::new(ProblemKind::Orphan, &place.folder, message, remediation)
            })
        });
        orphans.chain(links).collect()
    }
}

fn abandoned_in(folder: &Path, request: &DoctorRequest) -> Vec<Problem> {
    let is_abandoned = |entry: &std::fs::DirEntry| {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        publish::is_temporary(&entry.file_name().to_string_lossy()) && age.is_some_and(|age| age > ABANDONED_AFTER)
    };
    let problems = folder.read_dir().into_iter().flatten().flatten().filter(is_abandoned).map(|entry| {
        let path = entry.path();
        let delete = || if path.is_dir() { std::fs::remove_dir_all(&path) } else { std::fs::remove_file(&path) };
        Problem::new(ProblemKind::Leftover, &path, "An interrupted write left this.", "Delete it.")
            .mended_by(request, || delete().during("delete", &path))
    });
    problems.collect()
}
