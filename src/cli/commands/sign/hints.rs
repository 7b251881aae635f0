//! The hints that name options of `sign`.

use crate::Error;
use crate::cli::disk::allow;
use crate::cli::failure::Failure;
use crate::error::Cause;

pub fn explained(error: &Error) -> Failure {
    let hint = match error.cause() {
        Cause::Differs(_) => {
            "nothing was signed. If this is a new release, start over with --replace, and ask the others to sign again"
        }
        Cause::OthersHaveAnotherComment => {
            "give the same --comment, or use --append to keep their signatures anyway, or --replace to drop them"
        }
        Cause::OthersSignedOlderContent => {
            "if this is a new release, use --replace to drop their signatures; to keep them, use --append"
        }
        Cause::NoManifestToCompare => "put the manifest back, or start over with --replace",
        Cause::DamagedOutput | Cause::AnotherFilesSignature => {
            "choose another path with -o, or overwrite it with --replace"
        }
        Cause::WrongName => "if you renamed the file, give its signed name with --name",
        _ => return allow::explained(error),
    };
    Failure::from(error).with_hint(hint)
}
