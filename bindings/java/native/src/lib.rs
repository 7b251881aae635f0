//! The native methods of `qtesla.jca.Native`.
//!
//! Each method runs inside `with_env`, which catches panics. An error or a panic becomes a `RuntimeException`.
//! The Java code converts that into the exception that the JCA specifies.

mod handles;

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, PoisonError, RwLock};

use jni::errors::ThrowRuntimeExAndDefault;
use jni::objects::{JByteArray, JClass, JString};
use jni::sys::{jboolean, jint, jlong};
use jni::{Env, EnvUnowned};
use qtesla::{Algorithm, Engine, Error, MessageStream, Randomness, SigningKey, VerifyingKey, Zeroizing};

use handles::{Object, Prepared};

#[derive(Debug)]
enum Failure {
    Java(jni::errors::Error),
    Library(Error),
    Handle,
    SeedLength,
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Java(error) => error.fmt(f),
            Self::Library(error) => error.fmt(f),
            Self::Handle => f.write_str("the key has been destroyed"),
            Self::SeedLength => f.write_str("the seed must have 32 bytes"),
        }
    }
}

impl std::error::Error for Failure {}

impl From<jni::errors::Error> for Failure {
    fn from(error: jni::errors::Error) -> Self {
        Self::Java(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

type Result<T> = std::result::Result<T, Failure>;

static ENGINE: LazyLock<RwLock<Engine>> = LazyLock::new(RwLock::default);

fn engine() -> Engine {
    ENGINE.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Defines static native methods. Each one receives the JNI environment and returns a `Result`.
macro_rules! native {
    ($(fn $name:ident($env:pat_param $(, $arg:ident: $type:ty)*) -> $result:ty $body:block)*) => {$(
        // SAFETY: the JVM is the only caller, and `Native.java` declares exactly these signatures.
        #[unsafe(no_mangle)]
        pub extern "system" fn $name<'local>(mut unowned: EnvUnowned<'local>, _: JClass<'local> $(, $arg: $type)*) -> $result {
            let call = |$env: &mut Env<'local>| -> Result<$result> { $body };
            unowned.with_env(|env| engine().run(|| call(env))).resolve::<ThrowRuntimeExAndDefault>()
        }
    )*};
}

fn secret_bytes(env: &Env, array: &JByteArray) -> Result<Zeroizing<Vec<u8>>> {
    Ok(Zeroizing::new(env.convert_byte_array(array)?))
}

native! {
    fn Java_qtesla_jca_Native_setThreads(_, threads: jint) -> () {
        let threads = NonZeroUsize::new(threads.max(0) as usize).unwrap_or(NonZeroUsize::MIN);
        *ENGINE.write().unwrap_or_else(PoisonError::into_inner) = Engine::default().with_threads(threads);
        Ok(())
    }

    fn Java_qtesla_jca_Native_threads(_) -> jint {
        Ok(engine().threads() as jint)
    }

    fn Java_qtesla_jca_Native_size(_, set: JString<'local>, which: jint) -> jint {
        let set: Algorithm = set.to_string().parse()?;
        Ok([set.public_key_len(), set.secret_key_len().unwrap_or(0), set.signature_len()][which as usize] as jint)
    }

    fn Java_qtesla_jca_Native_generate(env, set: JString<'local>, seed: JByteArray<'local>) -> jlong {
        let seed = secret_bytes(env, &seed)?;
        let seed = seed.first_chunk().ok_or(Failure::SeedLength)?;
        Ok(handles::insert(Object::Secret(Prepared::new(SigningKey::from_seed(set.to_string().parse()?, seed)))))
    }

    fn Java_qtesla_jca_Native_decodePrivate(env, der: JByteArray<'local>) -> jlong {
        Ok(handles::insert(Object::Secret(Prepared::new(SigningKey::from_der(&secret_bytes(env, &der)?)?))))
    }

    fn Java_qtesla_jca_Native_decodePublic(env, der: JByteArray<'local>) -> jlong {
        Ok(handles::insert(Object::Public(Prepared::new(VerifyingKey::from_der(&env.convert_byte_array(&der)?)?))))
    }

    fn Java_qtesla_jca_Native_publicKeyOf(_, key: jlong) -> jlong {
        Ok(handles::insert(Object::Public(Prepared::new(handles::get(key)?.public_key()?.clone()))))
    }

    fn Java_qtesla_jca_Native_algorithm(env, key: jlong) -> JString<'local> {
        Ok(JString::from_str(env, handles::get(key)?.public_key()?.algorithm().to_string())?)
    }

    fn Java_qtesla_jca_Native_encode(env, key: jlong) -> JByteArray<'local> {
        Ok(match &*handles::get(key)? {
            Object::Secret(secret) => env.byte_array_from_slice(&secret.key.to_der()?)?,
            other => env.byte_array_from_slice(&other.public_key()?.to_der()?)?,
        })
    }

    fn Java_qtesla_jca_Native_newMessage(_, key: jlong) -> jlong {
        let algorithm = handles::get(key)?.public_key()?.algorithm();
        Ok(handles::insert(Object::Message(Box::new(Mutex::new(MessageStream::new(algorithm)?)))))
    }

    fn Java_qtesla_jca_Native_update(env, message: jlong, bytes: JByteArray<'local>, offset: jint, length: jint) -> () {
        // Copy in pieces, so that a large array is neither pinned nor copied all at once.
        const PIECE: jint = 16 << 10;
        let (object, mut piece) = (handles::get(message)?, vec![0; length.clamp(0, PIECE) as usize]);
        for done in (0..length).step_by(PIECE as usize) {
            let piece = &mut piece[..(length - done).min(PIECE) as usize];
            bytes.get_region(env, offset.saturating_add(done), piece)?;
            object.message()?.update(bytemuck::cast_slice(piece));
        }
        Ok(())
    }

    fn Java_qtesla_jca_Native_sign(env, key: jlong, message: jlong) -> JByteArray<'local> {
        let Object::Secret(secret) = &*handles::get(key)? else { return Err(Failure::Handle) };
        let message = handles::get(message)?.take_message(secret.key.algorithm())?;
        let signature = secret.prepared.get_or_init(|| secret.key.prepare()).sign_stream(message, Randomness::Fresh)?;
        Ok(env.byte_array_from_slice(signature.as_bytes())?)
    }

    fn Java_qtesla_jca_Native_verify(env, key: jlong, message: jlong, signature: JByteArray<'local>) -> jboolean {
        let Object::Public(public) = &*handles::get(key)? else { return Err(Failure::Handle) };
        let message = handles::get(message)?.take_message(public.key.algorithm())?;
        let signature = env.convert_byte_array(&signature)?.into();
        Ok(public.prepared.get_or_init(|| public.key.prepare()).verify_stream(message, &signature).is_ok())
    }

    fn Java_qtesla_jca_Native_release(_, handle: jlong) -> () {
        handles::remove(handle);
        Ok(())
    }

    fn Java_qtesla_jca_Native_liveObjects(_) -> jint {
        Ok(handles::count() as jint)
    }
}
