//! The `[memory]` settings of the home and of one memory, kept apart, and usable while another section has a mistake.

use std::path::PathBuf;

use serde::Serialize;

use super::file::{ConfigFile, NAME};
use super::{ConfigFiles, EditConfigRequest, MEMORY, Settings};
use crate::error::{During, Error, Result};
use crate::format::edit::Edit;

/// The settings of each scope.
#[derive(Serialize)]
pub struct ScopedSettings {
    home: Settings,
    /// The home's, with the memory's own on top.
    own: Settings,
    /// The keys that the memory's own file sets.
    overridden: Vec<String>,
}

impl ConfigFiles<'_> {
    pub(crate) fn scoped(&self) -> Result<ScopedSettings> {
        let (home, file) = (settings_in(&ConfigFile::read(self.home)?)?, ConfigFile::read(&self.own)?);
        let table = file.values()?.remove(MEMORY);
        Ok(ScopedSettings {
            own: home.clone().overridden_by(&file, &mut Vec::new())?,
            home,
            overridden: table.iter().filter_map(|own| own.as_object()).flat_map(|own| own.keys().cloned()).collect(),
        })
    }

    pub(crate) fn edit_settings(&self, EditConfigRequest { edits, this_memory }: &EditConfigRequest) -> Result<()> {
        if edits.iter().map(Edit::path).any(|path| path.first() != Some(&MEMORY.into())) {
            return Err(Error::input("only the keys of [memory] are settings"));
        }
        self.change_file(if *this_memory { &self.own } else { self.home }, |file| {
            edits.iter().try_for_each(|edit| file.apply(edit))?;
            settings_in(file).map(drop)
        })
    }

    /// Renames the file that cannot be used, so that a new one can be started. Returns its new path.
    pub(crate) fn set_aside(&self) -> Result<PathBuf> {
        let _lock = self.lock()?;
        let own = ConfigFile::read(&self.own).and_then(|own| settings_in(&own));
        let folder = match (own, self.read()) {
            (_, Ok(_)) => return Err(Error::input("the configuration has no mistake")),
            (Err(_), _) => &self.own,
            (Ok(_), _) => self.home,
        };
        let mut names = (1..).map(|number| folder.join(format!("{NAME}.broken{number}")));
        let aside = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        std::fs::rename(folder.join(NAME), &aside).during("rename", folder.join(NAME)).map(|()| aside)
    }
}

fn settings_in(file: &ConfigFile) -> Result<Settings> {
    Settings::default().overridden_by(file, &mut Vec::new())
}
