use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use qtesla::files::{Claims, FileDigest, FileSigner};
use qtesla::{Algorithm, Engine, Randomness, SigningKey};

use crate::key;

/// Says when it is first read, and ends only when it is told to.
struct Stalled(Sender<()>, Receiver<()>);

impl Read for Stalled {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.send(()).unwrap();
        let _ = self.1.recv();
        Ok(0)
    }
}

#[test]
fn clone_of_an_engine_does_not_wait_for_a_stalled_pipe() {
    let engine = Engine::default().with_threads(2.try_into().unwrap());
    let ((stalls, has_stalled), (go_on, may_go_on), (verifies, has_verified)) =
        (mpsc::channel(), mpsc::channel(), mpsc::channel());
    let pipe = io::repeat(0).take(8 << 20).chain(Stalled(stalls, may_go_on));
    thread::scope(|scope| {
        scope.spawn(|| engine.run(|| FileDigest::of_reader(pipe, |_| ())));
        has_stalled.recv().unwrap();
        scope.spawn(|| {
            engine.clone().run(|| {
                let key = key("p-I", 1);
                verifies.send(key.verifying_key().verify(b"", &key.sign(b"").unwrap())).unwrap();
            })
        });
        let verdict = has_verified.recv_timeout(Duration::from_secs(60));
        drop(go_on);
        verdict.expect("it waited for the pipe").unwrap();
    });
}

/// The figures are those of the crate's docs. A stack that is too small ends the whole process.
#[test]
fn each_scheme_gets_by_with_the_stack_that_the_docs_give() {
    for (sets, kibibytes) in [
        (&["p-III+Ed25519", "III-size", "TESLA#-II", "TESLA-416"][..], 128),
        (&["ML-DSA-65", "ML-DSA-87+Ed25519"], 512),
    ] {
        assert!(include_str!("../../src/lib.rs").contains(&format!("{kibibytes} KiB")));
        let work = move || {
            for set in sets {
                let key = key(set, 1);
                let signer = FileSigner::new(
                    &qtesla::SigningKey::from_armor(key.to_armor(None).unwrap(), None).unwrap(),
                    Randomness::Fresh,
                );
                signer.sign(&FileDigest::of_bytes(&[0; 20_000]), &Claims::at(0).unwrap()).unwrap();
                key.verifying_key().verify(b"", &key.sign(b"").unwrap()).unwrap();
            }
        };
        thread::Builder::new().stack_size(kibibytes << 10).spawn(work).unwrap().join().unwrap();
    }
}

/// Such a task could wait for a lock that the caller holds, as in a `LazyLock` that loads the key.
#[test]
fn unlocking_a_key_runs_no_other_task_of_the_callers_rayon_pool() {
    let text = SigningKey::from_seed(Algorithm::default(), &[1; 32]).to_armor(Some("sesame")).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for engine in [Engine::default(), Engine::default().with_threads(2.try_into().unwrap())] {
        let other_has_run = AtomicBool::new(false);
        pool.scope(|scope| {
            scope.spawn(|_| other_has_run.store(true, Ordering::Relaxed));
            engine.run(|| SigningKey::from_armor(&text, Some("sesame"))).unwrap();
            assert!(!other_has_run.load(Ordering::Relaxed));
        });
    }
}
