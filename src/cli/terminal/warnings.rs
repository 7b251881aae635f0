//! Printing warnings, each with a hint about the option that helps.

use crate::files::warning::Concern;
use crate::files::{Warning, Warnings};
use crate::{Algorithm, Status};

use super::print;

/// With `quiet`, mere advice is left out.
pub fn show(warnings: &Warnings, quiet: bool) {
    for warning in warnings.iter().filter(|warning| !(quiet && warning.concern().is_advice())) {
        let is_note = matches!(
            warning.concern(),
            Concern::ManifestAlone | Concern::ChecksumsAlone | Concern::Excluded | Concern::Missing
        );
        print::note(format_args!("qtesla: {}: {warning}", if is_note { "note" } else { "warning" }));
        if let Some(hint) = hint_for(warning) {
            print::hint(hint);
        }
    }
}

fn hint_for(warning: &Warning) -> Option<String> {
    let list = warning.example();
    Some(match warning.concern() {
        Concern::DroppedSignature => "use --append to keep other signatures".into(),
        Concern::Nameless => "give it a name with --name".into(),
        Concern::Clutter => "skip it with --exclude".into(),
        Concern::OutsideLink => "use --follow-links to sign the content".into(),
        Concern::RenamedByGitHub => "use only letters, digits and .-_+ in names".into(),
        Concern::StraySignature => "delete the old signature".into(),
        Concern::OutdatedSignature | Concern::EarlierSignature => "sign the manifest again".into(),
        Concern::OutdatedManifest => "sign a folder last, after the files in it".into(),
        Concern::LfsPointer => "run git lfs pull, and sign again".into(),
        Concern::DifferentComment => {
            "use --require to copy the comment, because verify --comment counts only signatures that have it".into()
        }
        Concern::ManifestAlone => format!("to check them, run qtesla verify -p PUB --manifest {list} FOLDER/"),
        Concern::ChecksumsAlone => format!("to check them, run qtesla verify -p PUB --checksums {list}"),
        _ => return None,
    })
}

/// A new key gets a warning for every set that has a caution.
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
