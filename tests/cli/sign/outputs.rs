//! Where `sign` puts a signature, and what it may overwrite there.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "slow; .ci/run runs it"]
fn signing_a_link_leaves_the_signature_of_its_target_alone() {
    for sign in ["a latest", "latest a", "latest", "--append latest", "-o latest.qsig latest"] {
        for link in ["ln -s", "ln"] {
            let s = Sandbox::new();
            s.ok(&format!("{link} a latest; {link} a.qsig latest.qsig; qtesla sign -k k.key {sign}"))
                .never_shows("warning");
            s.ok("qtesla verify -p k.pub a latest");
        }
    }
}

#[test]
fn link_to_another_files_signature_is_replaced_whatever_the_names() {
    let s = Sandbox::new();
    s.ok("mkdir v2; echo new > v2/a; ln -s ../a.qsig v2/a.qsig; qtesla sign -k k.key v2/a; qtesla verify -p k.pub a v2/a");
    s.ok("mv a.qsig blob; ln -s blob a.qsig; ln -sf blob b.qsig; qtesla sign -k k.key b; qtesla verify -p k.pub a b");
    s.ok("qtesla sign --raw -k k.key a; ln -s a.sig b.sig; qtesla sign --raw -k k.key b; qtesla verify --raw -p k.pub a b");
}

#[test]
fn link_to_the_files_own_signature_stays() {
    let s = Sandbox::new();
    s.ok("mkdir store; mv a.qsig store; ln -s store/a.qsig a.qsig; echo more >> a; qtesla sign -k k.key a");
    s.ok("test -L a.qsig; qtesla verify -p k.pub -s store/a.qsig a");
}

#[test]
fn signature_that_another_file_relies_on_is_not_replaced() {
    let s = Sandbox::new();
    s.refuses("qtesla sign -k k.key -o a.qsig b", 3, "the signature of \"a\",");
    s.ok("mv a.qsig b.qsig; ln -s b.qsig a.qsig");
    s.refuses("qtesla sign -k k.key b", 3, "the signature of \"a\",");
    // A copy is nobody else's.
    s.ok("rm a.qsig; cp b.qsig a.qsig; qtesla sign -k k.key b; qtesla verify -p k.pub a b");
}

#[test]
fn signature_never_replaces_an_input_a_key_or_another_file() {
    let s = Sandbox::new();
    s.ok("ln -s a soft; ln k.key hard; ln -s k.pub to-pub; ln -s nowhere dangling; : > empty; mkdir folder");
    for output in ["a", "k.key", "./k.pub", "soft", "hard", "to-pub", "b", "folder/../a", "dangling", "folder"] {
        s.refuses(&format!("qtesla sign -k k.key -o {output} a"), 3, output);
        s.refuses(&format!("qtesla sign --raw -k k.key -o {output} a"), 3, output);
    }
    s.refuses("qtesla sign -k k.key -o empty empty", 3, "input");
    s.refuses("qtesla sign -k k.key -o a.qsig a.qsig", 3, "input");
    s.refuses("qtesla sign -k k.key -o a.qsig - < a.qsig", 3, "input");
    s.ok("echo 'my note' >> a.qsig");
    s.refuses("qtesla sign -k k.key a", 3, "something other than signatures");
    s.refuses("qtesla sign -k k.key --append a", 3, "something other than signatures");
}

#[test]
fn standard_output_is_never_signed_if_something_will_be_printed() {
    let s = Sandbox::with_folder();
    s.ok("touch dist/out");
    for arguments in ["--json dist", "-o - dist", "--json dist/out", "--raw -o - dist/out"] {
        s.ok("cp dist.manifest before");
        s.run(&format!("qtesla sign -k k.key {arguments} > dist/out")).exits(3).says("standard output goes to");
        s.ok("cmp dist.manifest before; test ! -e dist/out.qsig");
    }
    s.ok("qtesla sign -k k.key dist > dist/out; qtesla verify -p k.pub dist");
    s.ok("qtesla sign -k k.key --json --exclude /out dist > dist/out; qtesla verify -p k.pub --exclude /out dist");
}

#[test]
fn output_may_be_a_fresh_temporary_file_a_pipe_or_standard_output() {
    let s = Sandbox::new();
    s.ok("t=$(mktemp ./tmp.XXXXXX); qtesla sign -k k.key -o \"$t\" a; qtesla verify -p k.pub -s \"$t\" a");
    s.ok("mkfifo pipe; qtesla sign -k k.key -o pipe a & qtesla verify -p k.pub -s pipe a; wait $!");
    s.ok("echo log > log; qtesla sign -k k.key -o /dev/stdout a >> log; grep -x log log; qtesla verify -p k.pub -s log a");
}

#[test]
fn signature_of_a_file_with_another_name_is_replaced_only_on_request() {
    let s = Sandbox::with_folder();
    s.ok("qtesla sign -k k.key -o one.qsig a");
    for second in ["b", "--append b", "dist", "- --name c < a"] {
        s.refuses(&format!("qtesla sign -q -k k.key -o one.qsig {second}"), 3, "a file with another name, \"a\"");
    }
    s.ok("qtesla sign -k k.key -o one.qsig --replace b; qtesla verify -p k.pub -s one.qsig b");
    s.ok("mv a c; mv a.qsig c.qsig; qtesla sign -k k.key c").says_nothing();
}

#[test]
fn raw_signature_overwrites_other_content_only_in_a_sig_file() {
    let s = Sandbox::new();
    s.ok("qtesla sign --raw -k k.key a; head -c $(wc -c < a.sig) /dev/urandom | tee data > b.sig");
    s.refuses("qtesla sign --raw -k k.key -o data a", 3, "data");
    s.ok("qtesla sign --raw -k k.key a b; qtesla verify --raw -p k.pub a b");
}

#[test]
fn replace_overwrites_junk_under_a_signatures_name_but_never_a_key_or_an_input() {
    let s = Sandbox::with_folder();
    s.ok("echo junk | tee notes > a.qsig; qtesla sign -k k.key --replace a; rm b.qsig; qtesla export --format der -o b.qsig k.key");
    for output in ["b", "-o notes a"] {
        s.refuses(&format!("qtesla sign -k k.key --replace {output}"), 3, "would be lost");
    }
    for output in
        ["-o k.key a", "-o k.pub a", "-o a a", "--raw -o k.key a", "--manifest k.key dist", "-o dist/app.tgz dist"]
    {
        s.refuses(&format!("qtesla sign -k k.key --replace {output}"), 3, "");
    }
}

#[test]
fn leftovers_of_a_killed_command_are_not_signed() {
    let s = Sandbox::with_folder();
    s.ok("touch dist/arm64/.qtesla-0123456789abcdef.lock");
    for command in ["sign -k k.key", "manifest"] {
        s.refuses(&format!("qtesla {command} dist"), 3, "dist/arm64/.qtesla-0123456789abcdef.lock");
    }
}
