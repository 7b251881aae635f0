//! Printing warnings, each with a hint about the option that helps.

use super::print;
use crate::files::Warnings;
use crate::files::warning::Concern;
use crate::{Algorithm, Status};

pub fn show(warnings: &Warnings, quiet: bool) {
    for warning in warnings.iter().filter(|_| !quiet) {
        print::warning(warning);
        if let Some(hint) = hint_for(warning.concern()) {
            print::hint(hint);
        }
    }
}

fn hint_for(concern: &Concern) -> Option<&'static str> {
    Some(match concern {
        Concern::Nameless => "give it a name with --name",
        Concern::Clutter => "skip it with --exclude",
        Concern::RenamedByGitHub => "use only letters, digits and .-_+ in names",
        Concern::DifferentComment => "give the same --comment, or users who check the comment will not count both",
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
