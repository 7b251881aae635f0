//! Warnings, and the options that answer them.

use qtesla::files::{Concern, Warning, Warnings};
use qtesla::{Algorithm, Status};

use super::print;

/// With `quiet`, mere advice is left out.
pub fn show(warnings: &Warnings, quiet: bool) {
    for warning in warnings.iter().filter(|warning| !(quiet && warning.concern().is_advice())) {
        let is_note = matches!(
            warning.concern(),
            Concern::ManifestAlone | Concern::ChecksumsAlone | Concern::Excluded | Concern::Missing
        );
        let remedy = remedy(warning).map_or(String::new(), |remedy| format!("; {remedy}"));
        print::note(format_args!("qtesla: {}: {warning}{remedy}", if is_note { "note" } else { "warning" }));
    }
}

fn remedy(warning: &Warning) -> Option<String> {
    let list = warning.example();
    Some(match warning.concern() {
        Concern::DroppedSignature => "--append keeps those".into(),
        Concern::Nameless => "give it one with --name".into(),
        Concern::Clutter => "--exclude leaves it out".into(),
        Concern::OutsideLink => "--follow-links lists the content".into(),
        Concern::OutdatedSignature | Concern::EarlierSignature => "sign the manifest again".into(),
        Concern::OutdatedManifest => "sign a folder last, after the files in it".into(),
        Concern::LfsPointer => "run git lfs pull, and sign again".into(),
        Concern::DifferentComment => {
            "verify --comment counts only signatures with that comment; --require copies it".into()
        }
        Concern::OtherHardLink => "delete that too".into(),
        Concern::ManifestAlone => format!("to check them, run qtesla verify -p PUB --manifest {list} FOLDER/"),
        Concern::ChecksumsAlone => format!("to check them, run qtesla verify -p PUB --checksums {list}"),
        _ => return None,
    })
}

/// When a key is made, any status with a caution is worth it.
pub fn on_making(algorithm: Algorithm) {
    if let Some(caution) = algorithm.caution() {
        print::warning(format_args!("{algorithm} has the status \"{}\": {caution}", algorithm.status()));
    }
}

pub fn on_using(algorithm: Algorithm) {
    if matches!(algorithm.status(), Status::Withdrawn | Status::Research) {
        on_making(algorithm);
    }
}
