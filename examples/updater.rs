//! A complete updater: it checks a signed manifest, and installs one download only if that matches.
//!
//! Usage: `updater POLICY MIRROR VERSION ENTRY TARGET`. A folder stands in for the web server.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use qtesla::files::{MAX_LIST_BYTES, Policy, TrustedKeys};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [policy, mirror, version, entry, target] = &arguments[..] else {
        return Err("usage: updater POLICY MIRROR VERSION ENTRY TARGET".into());
    };
    update(policy, mirror, version, entry, target)
}

/// Installs the file `entry` of the release `version` as `target`.
pub fn update(policy: &str, mirror: &str, version: &str, entry: &str, target: &str) -> Result<(), Box<dyn Error>> {
    // Any reader will do, such as the body of an HTTP response.
    let download = |name: &str| File::open(Path::new(mirror).join(name));
    let download_whole = |name: &str| {
        let mut bytes = Vec::new();
        download(name)?.take(MAX_LIST_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };

    // The policy came with the installed program, and never from the mirror.
    let trusted = TrustedKeys::from_policy_file(policy)?;
    for warning in trusted.warnings().iter() {
        eprintln!("warning: {warning}");
    }

    // Requiring the version as the signed comment keeps a mirror from serving an older release.
    let (manifest, signatures) = (download_whole("dist.manifest")?, download_whole("dist.manifest.qsig")?);
    let expected = Policy::default().with_comment(version);
    let release = trusted.verify_manifest("dist.manifest", &manifest, &signatures, &expected)?;

    // The temporary file is deleted if the download turns out to be wrong.
    let folder = std::path::absolute(target)?.with_file_name("");
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    release.entry(entry)?.check_and_copy(download(&format!("dist/{entry}"))?, &mut staged)?;
    if let Ok(installed) = std::fs::metadata(target) {
        staged.as_file().set_permissions(installed.permissions())?;
    }
    staged.as_file().sync_all()?;
    staged.persist(target)?;

    let signers: Vec<_> = release.signatures().iter().map(|it| trusted.name_of(it.signer()).to_string()).collect();
    println!("installed {version}, signed by {}", signers.join(" and "));
    Ok(())
}
