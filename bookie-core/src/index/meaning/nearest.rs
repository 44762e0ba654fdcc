//! The vectors of the records that one asker sees.

use super::batch::{Batch, has_vectors};
use crate::format::vector::{Centre, Meaning, Outline};
use crate::format::wide::with_wide_instructions;
use crate::index::bits::{Bits, WORD, ones};
use crate::index::visible::Visible;

impl<'a> Visible<'a> {
    fn batches(&self, meaning: &Meaning) -> impl Iterator<Item = &'a Batch> {
        self.vectors.map(|vectors| vectors.like(meaning, self.catalog)).into_iter().flatten()
    }

    /// About `most` of the records `among`: those with a vector whose signs are closest to `meaning`'s.
    ///
    /// It takes all that are as close as the last, so the order in which they are stored does not matter.
    pub(crate) fn likely_close(&self, meaning: &Meaning, among: &Bits, most: usize) -> Bits {
        let outline = Outline::of(&meaning.vector);
        let mut distances = vec![u16::MAX; among.0.len() * WORD];
        for batch in self.batches(meaning) {
            for (id, distance) in batch.ids.iter().zip(outline.distances(&batch.signs)) {
                if let Some(closest) = id.and_then(|id| distances.get_mut(id as usize)) {
                    *closest = distance.min(*closest);
                }
            }
        }
        // The last counts the records that have no vector.
        let mut counts = vec![0; outline.farthest() + 2];
        for (word, &among) in distances.as_chunks::<WORD>().0.iter().zip(&among.0) {
            ones(among).for_each(|place| counts[usize::from(word[place]).min(outline.farthest() + 1)] += 1);
        }
        let mut closer = counts.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)));
        let bar = closer.position(|closer| closer >= most).unwrap_or(counts.len()) as u16;
        let words = distances.as_chunks::<WORD>().0.iter().zip(&among.0);
        let is_close = |(word, among): (&[u16; WORD], _)| {
            word.iter().enumerate().fold(0, |bits, (place, &distance)| bits | u64::from(distance < bar) << place)
                & among
        };
        Bits(with_wide_instructions(
            #[inline(always)]
            || words.map(is_close).collect(),
        ))
    }

    /// For each vector of a `wanted` record: the record's number, the part's, and the cosine with `meaning`.
    pub(crate) fn cosines(&self, meaning: &Meaning, wanted: &Bits) -> Vec<(u32, u8, f32)> {
        let mut cosines = Vec::new();
        for batch in self.batches(meaning) {
            // All are found first, so that the processor can wait for several vectors at once.
            let (mut rows, mut found) = (vec![0; batch.ids.len() + 1], 0);
            for (row, id) in (0u32..).zip(&batch.ids) {
                rows[found] = row;
                found += usize::from(wanted.has(id.unwrap_or(u32::MAX)));
            }
            let rows = rows[..found].iter().map(|&row| row as usize);
            let rows =
                Vec::from_iter(rows.filter_map(|row| Some((batch.ids[row]?, batch.parts[row], batch.vector(row)?))));
            cosines.extend(
                rows.iter()
                    .map(|(id, (part, scale), bytes)| (*id, part.number, meaning.vector.cosine_with(bytes, *scale))),
            );
        }
        cosines
    }

    /// Adds the first vector of about one in `stride` records.
    pub(crate) fn add_to_centre(&self, centre: &mut Centre, meaning: &Meaning, stride: u32) {
        // Two processes may each have stored it.
        let (mut waiting, last) = (self.ids().clone(), u64::MAX / u64::from(stride.max(1)));
        for batch in self.batches(meaning) {
            let sampled = batch.parts.iter().zip(&batch.ids).take_while(|((part, _), _)| part.version <= last);
            for (row, (&(part, scale), id)) in sampled.enumerate() {
                let Some(id) = id.filter(|&id| part.number == 0 && waiting.has(id)) else { continue };
                waiting.set(id, false);
                batch.vector(row).iter().for_each(|bytes| centre.add(bytes, scale));
            }
        }
    }

    /// The records that lack a vector for some part, and how many lack none. The vectors must have just been loaded.
    pub(crate) fn without_vectors(&self) -> (Bits, usize) {
        let mut waiting = self.ids_with(has_vectors);
        let all = waiting.count();
        self.vectors.iter().for_each(|vectors| waiting.join(&vectors.complete, |own, complete| own & !complete));
        let complete = all - waiting.count();
        (waiting, complete)
    }

    /// For such a record, a bit for each part that has no vector.
    pub(crate) fn missing_parts(&self, id: u32) -> u128 {
        self.vectors.and_then(|vectors| vectors.partial.get(&id)).copied().unwrap_or(u128::MAX)
    }
}
