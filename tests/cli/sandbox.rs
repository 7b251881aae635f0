//! A scratch folder in which to run shell commands with `qtesla` on the path.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use qtesla::files::{Claims, FileDigest, FileSigner};
use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The command under test: this build's, or the whole path of another that is named `qtesla`.
pub fn program() -> String {
    std::env::var("QTESLA_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_qtesla").into())
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the key pair `k.key` and `k.pub`, and the signed files `a` and `b`.
    pub fn new() -> Self {
        let sandbox = Self::empty();
        sandbox.ok("qtesla keygen -a p-III -o k; echo alpha > a; echo beta > b; qtesla sign -k k.key a b");
        sandbox
    }

    /// Also with the signed folder `dist`.
    pub fn with_folder() -> Self {
        let sandbox = Self::new();
        sandbox
            .ok("mkdir -p dist/{amd64,arm64}; cd dist; echo x86 > amd64/app; echo arm > arm64/app; echo notes > .notes
                    seq 5000 > app.tgz; ln -s app.tgz latest; cd ..; qtesla sign -k k.key dist");
        sandbox
    }

    /// With the signed folder, and the key pairs `bob` and `carol`.
    pub fn with_colleagues() -> Self {
        let sandbox = Self::with_folder();
        sandbox.ok("for name in bob carol; do qtesla keygen -a p-I -o $name; done");
        sandbox
    }

    /// With four more key pairs, whose public keys are also in the folder `keys`.
    pub fn with_maintainers() -> Self {
        let sandbox = Self::new();
        sandbox.ok(
            "mkdir keys; for name in alice bob carol dave; do qtesla keygen -a p-I -o $name; cp $name.pub keys; done",
        );
        sandbox
    }

    pub fn command(&self, script: &str) -> Command {
        let path = format!("{}:{}", Path::new(&program()).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new("bash");
        command.args(["-ec", script]).current_dir(&self.0).env_clear().env("PATH", path).env("ROOT", ROOT);
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(script));
        let output = command.timeout(std::time::Duration::from_secs(100)).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran = Ran {
            script: script.into(),
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        };
        assert!(!ran.stderr.contains("panicked"), "{ran:#?}");
        assert_eq!(crate::help::option_that_a_hint_hides(script, &ran.stderr), None, "{ran:#?}");
        ran
    }

    #[track_caller]
    pub fn ok(&self, script: &str) -> Ran {
        self.run(script).exits(0)
    }

    /// Runs the copy of the program in `locked/work`, as a user who cannot search `locked`.
    pub fn run_below_locked_folder(&self, arguments: &str) -> Ran {
        let as_user = if rustix::process::geteuid().is_root() { "setpriv --reuid 1234" } else { "" };
        let enter = "top=$PWD; trap 'chmod 755 $top/locked' EXIT; cd locked/work; chmod 0 ..";
        self.run(&format!("{enter}; {as_user} ./qtesla {arguments}"))
    }

    /// Asserts that `script` fails with `status` and this text, and changes no file.
    #[track_caller]
    pub fn refuses(&self, script: &str, status: i32, cause: &str) -> Ran {
        let before = self.files();
        let ran = self.run(script).exits(status).says(cause);
        assert!(before == self.files(), "files changed: {ran:#?}");
        ran
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    /// A key that is locked with exactly these bytes.
    pub fn write_locked_key(&self, name: &str, passphrase: &str) {
        let key = qtesla::SigningKey::from_seed("p-I".parse().unwrap(), &[1; 32]);
        self.write(name, key.to_armor(Some(passphrase)).unwrap());
    }

    /// Signs with `k.key` what the command would refuse to sign, as an earlier release or a forger could.
    pub fn sign_unchecked(&self, name: &str, time: u64) {
        let key = qtesla::SigningKey::from_armor(self.read("k.key"), None).unwrap();
        let digest = FileDigest::of_bytes(&fs::read(self.path(name)).unwrap());
        let claims = Claims::at(time).unwrap().with_name(name.as_bytes()).unwrap();
        let signature = FileSigner::new(&key, qtesla::Randomness::Fresh).sign(&digest, &claims).unwrap();
        self.write(&format!("{name}.qsig"), signature.to_armor());
    }

    pub fn fingerprint(&self, name: &str) -> String {
        self.ok(&format!("qtesla inspect --json {name}")).json()[0]["fingerprint"].as_str().unwrap().into()
    }

    /// Writes `to`: `from`, with the body of its first block changed by `edit`.
    pub fn edit_body(&self, from: &str, to: &str, edit: impl FnOnce(&mut Vec<u8>)) {
        let text = self.read(from);
        let (block, rest) = text.split_at(text.find("-----END").expect("the file has a block"));
        let (begin, digits) = block.split_once('\n').unwrap();
        let mut body = STANDARD.decode(digits.replace('\n', "")).unwrap();
        edit(&mut body);
        self.write(to, format!("{begin}\n{}\n{rest}", STANDARD.encode(body)));
    }

    /// All that is in the folder and below it: a small file with its content, and the rest described.
    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let content = |entry: walkdir::DirEntry| {
            let (path, metadata) = (entry.path(), entry.path().symlink_metadata().unwrap());
            let content = match fs::read_link(path) {
                Ok(target) => format!("a link to {target:?}").into(),
                _ if metadata.is_file() && metadata.len() < 1 << 23 => fs::read(path).unwrap_or_default(),
                _ if metadata.is_file() => format!("{} bytes", metadata.len()).into(),
                _ => format!("{:?}", metadata.is_dir()).into(),
            };
            (path.into(), content)
        };
        // Some tests nest folders deeper than a path can reach.
        walkdir::WalkDir::new(&self.0).max_depth(8).into_iter().flatten().map(content).collect()
    }
}

#[derive(Debug)]
pub struct Ran {
    #[allow(dead_code, reason = "shown when an assertion fails")]
    script: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn prints(self, stdout: &str) -> Self {
        assert_eq!(self.stdout, stdout, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is missing from {self:#?}");
        self
    }

    #[track_caller]
    pub fn never_shows(self, text: &str) -> Self {
        assert!(!self.stderr.contains(text) && !self.stdout.contains(text), "{text:?} is in {self:#?}");
        self
    }

    /// Asserts that standard error has just one line with this text.
    #[track_caller]
    pub fn says_once(self, text: &str) -> Self {
        assert_eq!(self.stderr.lines().filter(|line| line.contains(text)).count(), 1, "{text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn says_nothing(self) -> Self {
        assert_eq!(self.stderr, "", "{self:#?}");
        self
    }

    /// The `file` and `code` of each object, as `file:code`.
    pub fn codes(&self) -> Vec<String> {
        let text = |value: &Value| value.as_str().unwrap_or("null").to_string();
        self.json().iter().map(|object| format!("{}:{}", text(&object["file"]), text(&object["code"]))).collect()
    }

    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn vectors(name: &str) -> Value {
    serde_json::from_slice(&fs::read(Path::new(ROOT).join("tests/vectors").join(name)).unwrap()).unwrap()
}

/// The forms in which people and their tools save a text file.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| format!("\u{feff}{crlf}").encode_utf16().flat_map(order).collect();
    vec![
        format!("\u{feff}{text}").into(),
        text.trim_end_matches('\n').into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        crlf.into(),
    ]
}

/// Where the fields of a body with the default algorithm are.
pub mod at {
    pub const ALGORITHM: usize = 5;
    pub const FINGERPRINT: usize = ALGORITHM + "qTESLA-p-III".len();
    pub const AFTER_FINGERPRINT: usize = FINGERPRINT + 32;
    /// In the signature of a file with a one-byte name.
    pub const COMMENT_LENGTH: usize = AFTER_FINGERPRINT + 8 + 4 + 1;
}

/// Caps the data segment in MiB and the processor time in seconds.
pub fn capped(mebibytes: u32, seconds: u32, script: &str) -> String {
    format!("ulimit -d {} -t {seconds}; {script}", mebibytes << 10)
}
