//! Finding an entry by its path, without a copy of any path.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::io;

use hashbrown::HashTable;

use crate::files::lists::components::Separators;
use crate::{Error, Result};

fn hash_of(path: &[u8], separators: Separators, keys: &RandomState) -> u64 {
    let mut hasher = keys.build_hasher();
    separators.components(path).for_each(|component| component.hash(&mut hasher));
    hasher.finish()
}

/// The positions of entries. Each method is told how to get the path at a position.
#[derive(Clone)]
pub(super) struct Index {
    positions: HashTable<u32>,
    separators: Separators,
    keys: RandomState,
}

impl Index {
    /// Growing reads every path again, in an order that misses the cache, so an index starts at its size.
    pub(super) fn with_capacity(separators: Separators, capacity: usize) -> Result<Self> {
        let mut positions = HashTable::new();
        positions.try_reserve(capacity, |_| unreachable!("the index is empty")).map_err(out_of_memory)?;
        Ok(Self { positions, separators, keys: RandomState::new() })
    }

    pub(super) fn find<'a>(&self, path: &[u8], path_at: impl Fn(usize) -> &'a [u8]) -> Option<usize> {
        let Self { positions, separators, keys } = self;
        let is_same = |&other: &u32| separators.components(path_at(other as usize)).eq(separators.components(path));
        positions.find(hash_of(path, *separators, keys), is_same).map(|&position| position as usize)
    }

    /// The position of `path`, which is `new` unless it was there before.
    pub(super) fn find_or_add<'a>(
        &mut self,
        path: &[u8],
        new: usize,
        path_at: impl Fn(usize) -> &'a [u8],
    ) -> Result<usize> {
        if let Some(position) = self.find(path, &path_at) {
            return Ok(position);
        }
        let Self { positions, separators, keys } = self;
        let hash_at = |&position: &u32| hash_of(path_at(position as usize), *separators, keys);
        positions.try_reserve(1, hash_at).map_err(out_of_memory)?;
        positions.insert_unique(hash_of(path, *separators, keys), new as u32, hash_at);
        Ok(new)
    }
}

pub(super) fn out_of_memory<E>(_: E) -> Error {
    io::Error::from(io::ErrorKind::OutOfMemory).into()
}
