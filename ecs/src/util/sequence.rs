//! A list that keeps its order when items are removed by key.

use alloc::collections::VecDeque;

/// Values under rising keys. Each operation takes logarithmic time, on average.
#[derive(Clone)]
pub(crate) struct Sequence<V> {
    /// A removal leaves a gap, but never at either end, nor in most of the list.
    entries: VecDeque<(u64, Option<V>)>,
    len: usize,
}

impl<V> Default for Sequence<V> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), len: 0 }
    }
}

impl<V> Sequence<V> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Appends a value under the key after the last, and returns that.
    #[inline]
    pub(crate) fn push(&mut self, value: V) -> u64 {
        let key = self.entries.back().map_or(0, |(last, _)| last + 1);
        self.entries.push_back((key, Some(value)));
        self.len += 1;
        key
    }

    /// Adds values under keys of their own, which rise.
    pub(crate) fn merge(&mut self, values: impl Iterator<Item = (u64, V)>) {
        let old = self.entries.len();
        self.entries.extend(values.map(|(key, value)| (key, Some(value))));
        self.len += self.entries.len() - old;
        if (1..self.entries.len()).contains(&old) && self.entries[old - 1].0 >= self.entries[old].0
        {
            self.close_gaps();
            self.entries.make_contiguous().sort_by_key(|&(key, _)| key);
        }
    }

    #[inline]
    fn position(&self, key: u64) -> Option<usize> {
        // Until gaps are closed, keys count up by one.
        let guess = key.checked_sub(self.entries.front()?.0)? as usize;
        match self.entries.get(guess) {
            Some(&(found, _)) if found == key => Some(guess),
            _ => self.entries.binary_search_by_key(&key, |&(key, _)| key).ok(),
        }
    }

    pub(crate) fn get(&self, key: u64) -> Option<&V> {
        self.entries[self.position(key)?].1.as_ref()
    }

    pub(crate) fn get_mut(&mut self, key: u64) -> Option<&mut V> {
        let position = self.position(key)?;
        self.entries[position].1.as_mut()
    }

    #[inline]
    pub(crate) fn remove(&mut self, key: u64) -> Option<V> {
        let position = self.position(key)?;
        let value = self.entries[position].1.take()?;
        self.len -= 1;
        while self.entries.pop_front_if(|(_, value)| value.is_none()).is_some() {}
        while self.entries.pop_back_if(|(_, value)| value.is_none()).is_some() {}
        if self.entries.len() > 2 * self.len {
            self.close_gaps();
        }
        Some(value)
    }

    fn close_gaps(&mut self) {
        self.entries.retain(|(_, value)| value.is_some());
    }

    #[inline]
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (u64, &V)> + Clone {
        self.entries.iter().filter_map(|(key, value)| Some((*key, value.as_ref()?)))
    }

    pub(crate) fn values_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut V> {
        self.entries.iter_mut().filter_map(|(_, value)| value.as_mut())
    }

    pub(crate) fn into_values(self) -> impl Iterator<Item = V> {
        self.entries.into_iter().filter_map(|(_, value)| value)
    }
}
