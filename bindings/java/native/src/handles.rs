//! The native objects, which Java refers to by number.
//!
//! A number is never reused, and is not a pointer. So it is safe to destroy a key while another thread signs
//! with it. The running call keeps the key alive, and the key is wiped when that call ends. Later calls fail.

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

/// A key, and its prepared form, which is computed on first use.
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

    /// Returns the message so far, and replaces it with an empty one.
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
    // This wipes the object after the lock is released.
    drop(object);
}

pub fn count() -> usize {
    OBJECTS.read().unwrap_or_else(PoisonError::into_inner).len()
}
