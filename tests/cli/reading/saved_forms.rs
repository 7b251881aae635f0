//! Keys and signatures, as people save and paste them.

use crate::sandbox::{Sandbox, saved_forms};

fn pasted_forms(text: &str) -> Vec<Vec<u8>> {
    let forms = [
        format!("key: |\n{}", text.lines().map(|line| format!("    {line}\n")).collect::<String>()),
        text.replace('\n', " "),
        text.replace('\n', ""),
        text.replace('\n', "\r"),
        text.replace([' ', '\n'], ""),
        format!("# alice\n{text}").replace('\n', r"\n"),
        format!("{{\n  \"key\": \"{}\"\n}}", text.replace('\n', r"\r\n\t").replace('/', r"\/")),
        text.replace('\n', "\u{a0}\n\n\t"),
        text.replace("BEGIN QTESLA", "Begin\n qtesla").replace("END QTESLA", "end qTESLA"),
        format!("Hi Zoë -- see #12\n----------\n-----BEGIN OTHER-----\n?\n-----END OTHER-----\nhere: {text}-- \nBye"),
    ];
    let latin1 = [b"Gr\xfc\xdfe\n", text.as_bytes()].concat();
    saved_forms(text).into_iter().chain(forms.map(String::into_bytes)).chain([latin1]).collect()
}

#[test]
fn keys_and_signatures_read_the_same_however_they_were_saved() {
    let s = Sandbox::new();
    for (file, command) in [
        ("k.pub", "qtesla verify -p saved a"),
        ("a.qsig", "qtesla verify -p k.pub -s saved a"),
        ("k.key", "qtesla pubkey -k saved | cmp - k.pub"),
    ] {
        for form in pasted_forms(&s.read(file)) {
            s.write("saved", form);
            s.ok(command);
        }
    }
}
