//! The objects that Java holds by number.
//!
//! A number is never used twice and is never a pointer. So a key may be destroyed while another
//! thread signs with it: that call keeps it alive, the next one fails, and then it is wiped.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use qtesla::{Algorithm, MessageStream, PreparedSigningKey, PreparedVerifyingKey, SigningKey, VerifyingKey};

use crate::{Failure, Result};

static OBJECTS: RwLock<BTreeMap<i64, Arc<Object>>> = RwLock::new(BTreeMap::new());
static NEXT: AtomicI64 = AtomicI64::new(1);

pub enum Object {
    Secret(Prepared<SigningKey, PreparedSigningKey>),
    Public(Prepared<VerifyingKey, PreparedVerifyingKey>),
    Message(Box<Mutex<MessageStream>>),
}

/// A key, and its prepared form once that has been needed.
pub struct Prepared<K, P> {
    pub key: K,
    pub prepared: OnceLock<P>,
}

impl<K, P> Prepared<K, P> {
    pub fn new(key: K) -> Self {
        Self { key, prepared: OnceLock::new() }
    }
}

impl Object {
    pub fn public_key(&self) -> Result<&VerifyingKey> {
        match self {
            Self::Secret(secret) => Ok(secret.key.verifying_key()),
            Self::Public(public) => Ok(&public.key),
            Self::Message(_) => Err(Failure::Handle),
        }
    }

    pub fn message(&self) -> Result<MutexGuard<'_, MessageStream>> {
        let Self::Message(message) = self else { return Err(Failure::Handle) };
        Ok(message.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The message so far. An empty one takes its place.
    pub fn take_message(&self, algorithm: Algorithm) -> Result<MessageStream> {
        Ok(std::mem::replace(&mut *self.message()?, MessageStream::new(algorithm)?))
    }
}

pub fn insert(object: Object) -> i64 {
    let handle = NEXT.fetch_add(1, Ordering::Relaxed);
    OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(handle, Arc::new(object));
    handle
}

pub fn get(handle: i64) -> Result<Arc<Object>> {
    OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(&handle).cloned().ok_or(Failure::Handle)
}

pub fn remove(handle: i64) {
    let object = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(&handle);
    // Wiped here, outside the lock.
    drop(object);
}

pub fn count() -> usize {
    OBJECTS.read().unwrap_or_else(PoisonError::into_inner).len()
}
