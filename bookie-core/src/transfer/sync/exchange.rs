//! One memory's exchange with a shared folder: read, compare, merge, apply, send.

use foldhash::HashSet;

use super::fact::Writer;
use super::ledger::{Ledger, News};
use super::machine::Machine;
use super::report::SyncChanges;
use super::snapshot::Snapshot;
use super::subfolder::Subfolder;
use super::twins;
use crate::error::{During, Result};
use crate::format::secrets;
use crate::format::sync_key::{Key, Mark};
use crate::memory::Memory;
use crate::store::lock::LOCK_FILE;
use crate::store::root::Root;
use crate::store::settle;
use crate::transfer::import::Skipped;
use crate::transfer::import::haul::Fault;

pub(super) struct Exchange<'a> {
    pub memory: &'a Memory,
    pub name: &'a str,
    pub shared: &'a Root,
    pub ledger: Ledger,
    subfolders: Vec<Subfolder<'a>>,
    pub skipped: Vec<Skipped>,
}

pub(super) struct Exchanged {
    pub received: SyncChanges,
    pub sent: SyncChanges,
    pub has_written: bool,
    pub skipped: Vec<Skipped>,
}

impl<'a> Exchange<'a> {
    pub(super) fn run(memory: &'a Memory, name: &'a str, shared: &'a Root) -> Result<Exchanged> {
        // What a killed call wrote may not be on the disk yet. If a power cut undid it later, that would pass for a change.
        let vault = memory.vault_or_create()?;
        vault.open_root()?.stat(LOCK_FILE).ok().map(|_| vault.lock()).transpose()?;
        settle::folder(&memory.sync_folder()).during("sync", memory.sync_folder())?;
        let (ledger, subfolders) = (Ledger::read(&memory.sync_folder())?, Subfolder::all(shared, name)?);
        let mut exchange = Self { memory, name, shared, ledger, subfolders, skipped: Vec::new() };
        let former = exchange.take_a_name()?;
        let news = exchange.read_others()?;
        let said: HashSet<(Key, i64)> =
            news.iter().filter(|(_, fact)| Some(fact.by) == former).map(|(key, fact)| (*key, fact.at)).collect();
        let mut snapshot = exchange.look(&news)?;
        let arrived = exchange.ledger.merge(news, exchange.now());
        former.inspect(|&former| exchange.ledger.inherit(former, &said));
        let arrived = Vec::from_iter(arrived.into_iter().map(|key| (key, exchange.ledger.value(key))));
        snapshot = exchange.apply(snapshot)?;
        let waiting: HashSet<Key> = exchange.ledger.waiting().map(|(key, _)| key).collect();
        let received = SyncChanges::of(arrived.into_iter().filter(|(key, _)| !waiting.contains(key)), &exchange.ledger);

        let present = exchange.subfolders.iter().map(|subfolder| subfolder.writer).collect();
        exchange.ledger.share_out(&snapshot, &present);
        let (sent, has_written) = exchange.send(&snapshot)?;
        Ok(Exchanged { received, sent, has_written, skipped: exchange.skipped })
    }

    fn now(&self) -> i64 {
        self.memory.host().now().as_millisecond()
    }

    pub(super) fn own_subfolder(&self) -> Subfolder<'a> {
        Subfolder::of(self.shared, &self.ledger.machine, self.name, self.ledger.writer)
    }

    pub(super) fn subfolder_of(&self, writer: Writer) -> Option<Subfolder<'a>> {
        self.subfolders.iter().find(|subfolder| subfolder.writer == writer).cloned()
    }

    /// Becomes a new writer if the ledger is new or was copied, and then returns the former one.
    fn take_a_name(&mut self) -> Result<Option<Writer>> {
        let mut machine = Machine::this(self.memory.host())?;
        if machine.name == self.ledger.machine {
            if self.own_subfolder().index().ok().is_none_or(|(mark, _)| self.ledger.indexes.contains(&mark)) {
                return Ok(None);
            }
            // A copy of the whole disk has written it, or this is a restored backup.
            machine = Machine::renamed(self.memory.host())?;
        }
        let former = std::mem::replace(&mut self.ledger.writer, Mark::random());
        (self.ledger.machine, self.ledger.indexes) = (machine.name, Vec::new());
        Ok(Some(former))
    }

    fn read_others(&mut self) -> Result<News> {
        let (mut all, cancel, own) = (News::new(), &self.memory.cancel, self.ledger.writer);
        for other in self.subfolders.iter().filter(|other| other.writer != own) {
            let read = other.index().and_then(|(_, files)| {
                let known = self.ledger.read.get(&other.writer);
                let news = other
                    .facts(files.iter().copied().filter(|file| known.is_none_or(|known| !known.contains(file))))?;
                other.check_texts(&news, &self.ledger, cancel).map(|()| (files, news))
            });
            cancel.check()?;
            match read {
                Ok((files, mut news)) => {
                    news.retain(|(_, fact)| {
                        let secret = fact.detail.as_deref().and_then(secrets::find);
                        let fault = secret.map(|secret| Fault::secret(secret.kind).of_file(&other.absolute("/facts")));
                        fault.map(|fault| self.skipped.push(fault)).is_none()
                    });
                    self.ledger.read.insert(other.writer, files);
                    all.extend(news);
                }
                Err(fault) => self.skipped.push(other.skipped(fault)),
            }
        }
        Ok(all)
    }

    fn look(&mut self, news: &News) -> Result<Snapshot> {
        let (snapshot, now) = (Snapshot::take(self.memory, &mut self.ledger)?, self.now());
        self.ledger.observe(&snapshot, news, now);
        Ok(snapshot)
    }

    /// Notes go before pages, since they decide which lines are withheld. Returns the memory as it is afterwards.
    fn apply(&mut self, mut snapshot: Snapshot) -> Result<Snapshot> {
        let (folder, nothing) = (self.memory.sync_folder(), News::new());
        let work = self.note_work(&snapshot);
        if !work.is_empty() {
            self.ledger.write(&folder)?;
            self.apply_notes(work, &snapshot)?;
            snapshot = self.look(&nothing)?;
        }
        if self.ledger.is_unsettled {
            let vault = self.memory.vault_or_create()?;
            let (lock, mut view) = vault.view_to_write()?;
            let has_changed = twins::settle(&lock, &mut view, &snapshot, &self.ledger)?;
            drop((view, lock));
            self.ledger.is_unsettled = false;
            if has_changed {
                snapshot = self.look(&nothing)?;
            }
        }
        let work = self.page_work(&snapshot);
        if work.is_empty() {
            return Ok(snapshot);
        }
        self.ledger.write(&folder)?;
        self.apply_pages(work, &snapshot)?;
        self.look(&nothing)
    }
}
