//! Gives the ids in a table's lists their columns, without looking at each id of a range.
//!
//! While a table streams in, an id has a *slot*. A small integer is its own slot. Larger ones, and
//! texts, get slots 64 at a time. At the end the slots in use close up into columns: integers in
//! numeric order, so that neighbours share words of the matrix, and then texts as they first came.

use std::collections::BTreeMap;
use std::ops::Range;

use prio_core::{Ids, Matrix, MatrixBuilder};

use super::list::Item;
use crate::limits::{self, OverLimit};

const WORD: usize = u64::BITS as usize;
/// Integers below this are their own slots.
const NEAR: u64 = 1 << 22;
/// Texts count on from here, above every integer.
const FIRST_TEXT: u64 = 1 << 60;

#[derive(Debug)]
pub(super) struct Numbering {
    what: &'static str,
    limit: usize,
    texts: Ids,
    /// The word of slots for each 64 keys from [`NEAR`] on.
    far_words: BTreeMap<u64, usize>,
    used: Vec<u64>,
    count: usize,
}

impl Numbering {
    /// A numbering of at most `limit` of `what`.
    pub(super) fn new(what: &'static str, limit: usize) -> Self {
        Self {
            what,
            limit,
            texts: Ids::new(),
            far_words: BTreeMap::new(),
            used: Vec::new(),
            count: 0,
        }
    }

    /// The number of distinct ids so far.
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Adds `item`, and calls `each` with its slots.
    #[inline]
    pub(super) fn add(
        &mut self,
        item: &Item,
        mut each: impl FnMut(Range<usize>),
    ) -> Result<(), OverLimit> {
        let mut keys = match item {
            Item::Integers(range) => range.clone(),
            Item::Text(id) => {
                let key = FIRST_TEXT + self.texts.intern(id) as u64;
                key..key + 1
            }
        };
        while !keys.is_empty() {
            let slots = self.leading_slots(&keys);
            keys.start += slots.len() as u64;
            self.mark_used(slots.clone());
            each(slots);
        }
        limits::ensure(self.count, self.limit, self.what)
    }

    /// The slots of as many of `keys` as lie side by side.
    #[inline]
    fn leading_slots(&mut self, keys: &Range<u64>) -> Range<usize> {
        if keys.start < NEAR {
            return keys.start as usize..keys.end.min(NEAR) as usize;
        }
        let page = keys.start / WORD as u64;
        let bit = keys.start as usize % WORD;
        let next_word = NEAR as usize / WORD + self.far_words.len();
        let first = *self.far_words.entry(page).or_insert(next_word) * WORD + bit;
        first..first + (WORD - bit).min((keys.end - keys.start) as usize)
    }

    #[inline]
    fn mark_used(&mut self, slots: Range<usize>) {
        let last = slots.end - 1;
        if self.used.len() <= last / WORD {
            self.used.resize(last / WORD + 1, 0);
        }
        for word in slots.start / WORD..=last / WORD {
            let below = slots.start.saturating_sub(word * WORD);
            let above = (word * WORD + WORD - 1).saturating_sub(last);
            let new = (u64::MAX << below) & (u64::MAX >> above) & !self.used[word];
            if new != 0 {
                self.count += new.count_ones() as usize;
                self.used[word] |= new;
            }
        }
    }

    /// Each word of slots in the order of the columns, with its first key.
    fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let near = (0..self.used.len().min(NEAR as usize / WORD)).map(|word| (word, word as u64));
        let far = self.far_words.iter().map(|(&page, &word)| (word, page));
        near.chain(far).map(|(word, page)| (word, page * WORD as u64))
    }

    /// Calls `each` with every id, in the order of the columns.
    pub(super) fn each_id(&self, mut each: impl FnMut(&str)) {
        for (word, first_key) in self.words() {
            for key in runs(self.used[word]).flatten().map(|bit| first_key + bit as u64) {
                match key.checked_sub(FIRST_TEXT) {
                    Some(text) => each(&self.texts[text as usize]),
                    None => each(&key.to_string()),
                }
            }
        }
    }

    pub(super) fn finish(self) -> Numbered {
        let mut first_columns = vec![0; self.used.len()];
        let mut count = 0;
        for (word, _) in self.words() {
            first_columns[word] = count;
            count += self.used[word].count_ones() as usize;
        }
        Numbered { used: self.used, first_columns, count }
    }
}

/// The column of each slot.
#[derive(Debug)]
pub(super) struct Numbered {
    used: Vec<u64>,
    first_columns: Vec<usize>,
    pub(super) count: usize,
}

impl Numbered {
    /// The columns of slots that were added together.
    pub(super) fn columns(&self, slots: Range<usize>) -> Range<usize> {
        let word = slots.start / WORD;
        let bit = slots.start % WORD;
        let before = (self.used[word] & !(u64::MAX << bit)).count_ones() as usize;
        let first = self.first_columns[word] + before;
        first..first + slots.len()
    }

    /// The matrix whose cells went into `by_slot`.
    pub(super) fn matrix(&self, by_slot: MatrixBuilder, rows: usize) -> Matrix {
        let last_bits = self.used.last().map_or(0, |bits| bits.leading_zeros() as usize);
        let slots = self.used.len() * WORD - last_bits;
        let by_slot = by_slot.finish(rows, slots).expect("every slot was marked");
        if slots == self.count && self.first_columns.is_sorted() {
            return by_slot;
        }
        let mut by_column = MatrixBuilder::new();
        for row in 0..rows {
            for (word, bits) in by_slot.words(row) {
                for run in runs(bits) {
                    let slots = word * WORD + run.start..word * WORD + run.end;
                    by_column.insert_range(row, self.columns(slots));
                }
            }
        }
        by_column.finish(rows, self.count).expect("every column is below the count")
    }
}

/// Each stretch of ones in `bits`.
fn runs(mut bits: u64) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = (bits != 0).then(|| bits.trailing_zeros())?;
        let end = start + (bits >> start).trailing_ones();
        bits &= u64::MAX.unbounded_shl(end);
        Some(start as usize..end as usize)
    })
}
