//! Making sure, before any work, that no two outputs of a command are the same file.

use crate::cli::failure::{Failure, Outcome};
use crate::encoding::text::Shown;
use crate::files::disk::Place;

/// Each output comes with the words that a message has for it. A command lists standard output whenever it
/// prints a result there.
pub fn check_differ(outputs: &[(&str, Place)]) -> Outcome {
    for (position, (first, place)) in outputs.iter().enumerate() {
        let Some((second, other)) = outputs[position + 1..].iter().find(|(_, other)| place.is_same_output(other))
        else {
            continue;
        };
        let shared = match [place, other].map(|it| (!it.is_standard_stream()).then(|| Shown(it.path()))) {
            [None, None] => "standard output".into(),
            [Some(path), None] | [None, Some(path)] => format!("{path}, which is standard output"),
            [Some(path), Some(_)] => format!("the same file, {path}"),
        };
        return Err(Failure::usage(format_args!("{first} and {second} cannot both go to {shared}"))
            .with_hint("give each its own file"));
    }
    Ok(())
}
