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

const HELD_BACK: &str = "it holds a credential or a merge conflict, and is not synced until you remove that";
const OVERDUE: &str = "this subfolder still has a text that you have taken back. Sync its machine, or delete it if that machine is retired or its home was moved or restored";
/// How long another machine may take to do that before the owner is told.
const PATIENCE_MILLIS: i64 = 3 * 24 * 3_600_000;

pub(super) struct Exchange<'a> {
    pub memory: &'a Memory,
    pub name: &'a str,
    pub shared: &'a Root,
    pub ledger: Ledger,
    subfolders: Vec<Subfolder<'a>>,
    pub skipped: Vec<Skipped>,
    /// The writers whose subfolders were skipped.
    pub damaged: HashSet<Writer>,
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
        let mut exchange =
            Self { memory, name, shared, ledger, subfolders, skipped: Vec::new(), damaged: HashSet::default() };
        let former = exchange.take_a_name()?;
        let news = exchange.read_others()?;
        if !news.is_empty() {
            vault.expect_more_looks();
        }
        let said: HashSet<(Key, i64)> =
            news.iter().filter(|(_, fact)| Some(fact.holder) == former).map(|(key, fact)| (*key, fact.at)).collect();
        let mut snapshot = exchange.look(&news)?;
        let present = exchange.subfolders.iter().map(|subfolder| subfolder.writer).collect();
        let arrived = exchange.ledger.merge(news, &present, exchange.now());
        if let Some(former) = former {
            exchange.ledger.inherit(former, &said);
            // Before any file has the new name, or an interrupted sync would leave a subfolder that is nobody's.
            exchange.ledger.write(&memory.sync_folder())?;
        }
        let arrived = Vec::from_iter(arrived.into_iter().map(|key| (key, exchange.ledger.value(key))));
        snapshot = exchange.apply(snapshot)?;
        let waiting: HashSet<Key> = exchange.ledger.waiting().map(|(key, _)| key).collect();
        let received = SyncChanges::of(arrived.into_iter().filter(|(key, _)| !waiting.contains(key)), &exchange.ledger);

        exchange.ledger.share_out(&snapshot, &present, memory.host());
        let (sent, has_written) = exchange.send(&snapshot)?;
        let held_back = snapshot
            .held_back
            .iter()
            .map(|file| Fault::new(HELD_BACK).of_file(&crate::store::root::below(vault.root(), file)));
        exchange.skipped.extend(held_back.chain(exchange.overdue()));
        Ok(Exchanged { received, sent, has_written, skipped: exchange.skipped })
    }

    fn overdue(&self) -> Vec<Skipped> {
        let late = self.ledger.owed.iter().filter(|(_, since)| self.now() - **since > PATIENCE_MILLIS);
        late.filter_map(|(&writer, _)| Some(Fault::new(OVERDUE).of_file(&self.subfolder_of(writer)?.absolute(""))))
            .collect()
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
                    if self.ledger.read.insert(other.writer, files.clone()).is_some_and(|before| before != files) {
                        self.ledger.owed.remove(&other.writer);
                    }
                    all.extend(news);
                }
                Err(fault) => {
                    self.skipped.push(other.skipped(fault));
                    self.damaged.insert(other.writer);
                }
            }
        }
        Ok(all)
    }

    fn look(&mut self, news: &News) -> Result<Snapshot> {
        let snapshot = Snapshot::take(self.memory, &mut self.ledger)?;
        self.ledger.observe(&snapshot, news, self.memory.host());
        Ok(snapshot)
    }

    /// Notes go before pages, since they decide which lines are withheld. Returns the memory as it is afterwards.
    fn apply(&mut self, mut snapshot: Snapshot) -> Result<Snapshot> {
        let work = self.note_work(&snapshot);
        if !work.is_empty() {
            snapshot = self.changing(|exchange| exchange.apply_notes(work, &snapshot))?;
        }
        if self.ledger.is_unsettled {
            let has_changed = twins::settle(self.memory, &snapshot, &self.ledger)?;
            self.ledger.is_unsettled = false;
            if has_changed {
                snapshot = self.look(&News::new())?;
            }
        }
        let work = self.page_work(&snapshot);
        if work.is_empty() { Ok(snapshot) } else { self.changing(|exchange| exchange.apply_pages(work, &snapshot)) }
    }

    /// The ledger is stored afterwards too, or an owner who then undid an arrival would seem not to have had it yet.
    fn changing(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<Snapshot> {
        self.ledger.write(&self.memory.sync_folder())?;
        change(self)?;
        let snapshot = self.look(&News::new())?;
        self.ledger.write(&self.memory.sync_folder()).map(|()| snapshot)
    }
}
