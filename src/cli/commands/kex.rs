use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::outputs;
use crate::cli::disk::paths::{NO_INPUTS, place, writer};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::key_format::hex_line;
use crate::cli::secrets::secret_key;
use crate::cli::terminal::print;
use crate::files::disk::{Output, Place};
use crate::files::format::check_may_delete;
use crate::kex::{self, Algorithm, Secret};
use crate::{Kind, Zeroizing};

/// Agree on a shared key with NewHope or JarJar
///
/// These are research schemes from 2016, and ML-KEM is the standard. An exchange is not authenticated, so
/// sign its messages.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla kex offer --state alice.state -o offer.bin
  qtesla kex accept -o answer.bin offer.bin
  qtesla kex finish --state alice.state answer.bin")]
pub struct Kex {
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    /// Start an exchange
    #[command(after_help = "Examples:\n  qtesla kex offer --state alice.state -o offer.bin")]
    Offer {
        /// NewHope, NewHope-Tor or JarJar
        #[arg(short, long, value_name = "SET", default_value = "NewHope")]
        algorithm: Algorithm,

        /// Store the secret in this file, for kex finish
        #[arg(long)]
        state: PathBuf,

        /// Write the offer to this file (- for standard output)
        #[arg(short, long, value_name = "OFFER")]
        output: PathBuf,
    },

    /// Answer an offer, and print the shared key in hexadecimal
    #[command(after_help = "Examples:\n  qtesla kex accept -o answer.bin offer.bin")]
    Accept {
        /// The offer's set. NewHope-Tor needs this [default: NewHope or JarJar, by the offer's size]
        #[arg(short, long, value_name = "SET")]
        algorithm: Option<Algorithm>,

        /// Write the answer to this file
        #[arg(short, long, value_name = "ANSWER")]
        output: PathBuf,

        /// The other party's offer, or - for standard input
        offer: PathBuf,
    },

    /// Print the shared key in hexadecimal, and delete the state
    #[command(after_help = "Examples:\n  qtesla kex finish --state alice.state answer.bin")]
    Finish {
        /// The file that kex offer wrote. It can be used only once
        #[arg(long)]
        state: PathBuf,

        /// The other party's answer, or - for standard input
        answer: PathBuf,
    },
}

impl Kex {
    pub fn run(self) -> Outcome {
        secret_key::forbid_core_dumps()?;
        match self.step {
            Step::Offer { algorithm, state, output } => offer(algorithm, &state, &output),
            Step::Accept { algorithm, output, offer } => accept(algorithm, &offer, &output),
            Step::Finish { state, answer } => finish(&state, &answer),
        }
    }
}

fn offer(algorithm: Algorithm, state: &Path, output: &Path) -> Outcome {
    if place(state).is_standard_stream() {
        return Err(state_must_be_a_file());
    }
    outputs::check_differ(&[("the state", place(state)), ("the offer", place(output))])?;
    warn_of(algorithm);
    let (secret, offer) = kex::offer(algorithm)?;
    let (state, output) = (Output::only_copy(state), Output::public(place(output)));
    writer(NO_INPUTS).write(&[(&state, secret.into_armor().as_bytes()), (&output, &offer)])?;
    if algorithm == Algorithm::NewHopeTor {
        print::warning("this offer looks like NewHope's, and an answer for NewHope would give different keys");
        print::hint("the other party must run kex accept -a NewHope-Tor");
    }
    Ok(())
}

fn accept(algorithm: Option<Algorithm>, offer_path: &Path, output: &Path) -> Outcome {
    check_key_stays_apart("the answer", place(output))?;
    check_key_stays_out_of("the offer", offer_path)?;
    let (key, answer) = FileKind::Offer.read(offer_path, |offer| {
        let algorithm = algorithm.map_or_else(|| set_of_size(offer.len()), Ok)?;
        warn_of(algorithm);
        Outcome::Ok(kex::accept(algorithm, offer)?)
    })?;
    writer([offer_path]).write(&[(&Output::public(place(output)), &answer)])?;
    print::result(&hex_line(key.as_bytes()))
}

/// NewHope-Tor is never guessed, because its offers have NewHope's size.
fn set_of_size(bytes: usize) -> Outcome<Algorithm> {
    let sets = [Algorithm::NewHope, Algorithm::JarJar];
    sets.into_iter().find(|set| set.offer_len() == bytes).ok_or_else(|| {
        let sizes = sets.map(|set| format!("{} for {set}", set.offer_len()));
        Failure::malformed(format!("the file has {bytes} bytes, but an offer has {}", sizes.join(" or ")))
    })
}

fn finish(state: &Path, answer: &Path) -> Outcome {
    if place(state).is_stream() {
        return Err(state_must_be_a_file());
    }
    check_key_stays_apart("the state", place(state))?;
    check_key_stays_out_of("the answer", answer)?;
    let (text, secret) = secret_key::read(FileKind::ExchangeState, state, |text| {
        Secret::from_armor(text).map(|secret| (Zeroizing::new(text.to_vec()), secret))
    })?;
    check_may_delete(&text, Kind::ExchangeState).about(state)?;
    let key = FileKind::Answer.read(answer, |answer| secret.finish(answer))?;
    // Only the process that deletes the state may show a key made from it.
    writer([answer]).delete_secret(state, &secret_key::unchanged_from(&text))?;
    print::result(&hex_line(key.as_bytes()))
}

fn check_key_stays_apart(name: &str, other: Place) -> Outcome {
    outputs::check_differ(&[("the shared key", Place::standard_stream()), (name, other)])
}

/// A message is public, so the key must not be appended to its file.
fn check_key_stays_out_of(name: &str, message: &Path) -> Outcome {
    if place(message).is_stream() { Ok(()) } else { check_key_stays_apart(name, place(message)) }
}

fn state_must_be_a_file() -> Failure {
    Failure::usage("--state must be a regular file, so that finish can delete it")
}

fn warn_of(algorithm: Algorithm) {
    if algorithm == Algorithm::JarJar {
        print::warning("JarJar has a thin security margin, and its authors advise against using it");
    }
}
