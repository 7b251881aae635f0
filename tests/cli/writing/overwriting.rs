//! Outputs that exist, and outputs that cannot be written.

use crate::sandbox::Sandbox;

#[test]
fn other_outputs_replace_only_an_empty_file_or_the_same_bytes() {
    let s = Sandbox::new();
    for command in ["pubkey -k k.key", "export k.pub", "export k.key"] {
        s.refuses(&format!("qtesla {command} -o a"), 3, "already exists");
        s.ok(&format!(": > out; qtesla {command} -o out; qtesla {command} -o out; qtesla {command} | cmp - out"));
    }
    s.ok("qtesla pubkey -k k.key -o k.pub");
}

#[test]
#[cfg(target_os = "linux")]
fn failed_write_is_status_3() {
    let s = Sandbox::new();
    for command in [
        "sign -k k.key -o - a",
        "verify -p k.pub a b",
        "pubkey -k k.key",
        "inspect k.pub",
        "params",
        "completions bash",
        "--help",
    ] {
        s.refuses(&format!("qtesla {command} > /dev/full"), 3, "standard output");
    }
    s.refuses("qtesla sign -k k.key -o /dev/full a", 3, "/dev/full");
    s.ok("qtesla verify -p k.pub a 2> /dev/full");
}
