//! Damaged keys and signatures, and those in a newer format.

use crate::sandbox::{Sandbox, at};

#[test]
fn file_without_a_whole_block_says_so() {
    let s = Sandbox::new();
    s.ok("echo '<html>404</html>' > page; : > empty; head -n 3 k.pub > start; tail -n 3 k.pub > end; cat start k.pub > first");
    let (no_start, no_end) = ("found no -----BEGIN", "has no END line");
    for (file, cause) in
        [("page", no_start), ("empty", no_start), ("start", no_end), ("end", no_start), ("first", no_end)]
    {
        s.refuses(&format!("qtesla verify -p {file} a"), 3, cause).says(file);
    }
    s.refuses("qtesla verify -p page a", 3, "web page");
    s.refuses("qtesla verify -p b a", 3, "found no -----BEGIN").never_shows("web page");
    s.refuses("qtesla verify -p <(sed 's/QTESLA/PGP/' k.pub) a", 3, "PGP PUBLIC KEY");
}

#[test]
fn damaged_block_names_the_damage() {
    let s = Sandbox::new();
    for (file, command) in [
        ("k.key", "qtesla sign -k bad a"),
        ("k.pub", "qtesla verify -p bad a"),
        ("a.qsig", "qtesla verify -p k.pub -s bad a"),
    ] {
        for (edit, cause) in
            [("3s/^/> /", "line 3 has '>'"), ("2s/.//", "not valid base64"), ("2s/$/=/", "after its padding")]
        {
            s.ok(&format!("sed '{edit}' {file} > bad"));
            s.refuses(command, 3, cause);
        }
        s.edit_body(file, "bad", |body| body.push(0));
        s.refuses(command, 3, "left over");
        s.edit_body(file, "bad", |body| body.truncate(body.len() - 1));
        s.refuses(command, 3, "bytes missing");
    }
}

#[test]
fn newer_format_is_skipped_and_suggests_a_newer_release_when_alone() {
    let s = Sandbox::new();
    for place in [0, at::ALGORITHM] {
        for file in ["k.key", "k.pub", "a.qsig"] {
            s.edit_body(file, &format!("new-{file}"), |body| body[place] += 1);
        }
        for command in
            ["sign -k new-k.key a", "verify -p new-k.pub a", "verify -p k.pub -s new-a.qsig a", "inspect new-k.pub"]
        {
            s.refuses(&format!("qtesla {command}"), 3, "newer release").says("new-");
        }
        s.ok("qtesla verify -p <(cat new-k.pub k.pub) -s <(cat new-a.qsig a.qsig) a");
    }
}
