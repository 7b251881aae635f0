//! The install script and the action's step, against a server of the test's own.

use std::io::{BufRead, BufReader};

use std::process::{Child, Stdio};

use crate::sandbox::{Sandbox, program};
use crate::server::serve;

/// A signed folder `dist`, and a server with a release in `v1.2.3/`, whose program runs the one under test.
struct Release {
    s: Sandbox,
    server: String,
}

impl Release {
    fn new() -> Self {
        Self::of_version("1.2.3")
    }

    fn of_version(version: &str) -> Self {
        let s = Sandbox::with_folder();
        s.write("program", format!("#!/bin/sh\nexec '{}' \"$@\"\n", program()));
        s.ok(&format!(
            "mkdir -p served/v{version} runner
             for name in qtesla-{version}-{{x86_64,aarch64}}-{{linux,macos}}; do
               install -D program $name/qtesla
               tar czf served/v{version}/$name.tar.gz $name
             done
             cd served/v{version}; sha256sum * > ../SHA256SUMS; mv ../SHA256SUMS ."
        ));
        let server = serve(s.path("served"));
        Self { s, server }
    }

    fn digest(&self) -> String {
        self.s.ok("sha256sum served/v1.2.3/SHA256SUMS").stdout[..64].into()
    }

    fn install(&self, folder: &str, options: &str) -> String {
        format!("sh $ROOT/packaging/install.sh --from {}/{folder} --to bin {options}", self.server)
    }

    /// The same from the disk, which needs no digest.
    fn install_locally(&self, folder: &str, options: &str) -> String {
        format!("sh $ROOT/packaging/install.sh --from file://$PWD/served/{folder} --to bin {options}")
    }

    /// The action's step, with these variables and the defaults of the other inputs.
    fn action(&self, inputs: &str) -> String {
        format!(
            "# The hints are those of verify.
             export INPUT_{{SHA256,BASE_URL,FILES,PUBLIC_KEY,FINGERPRINT,MANIFEST,THRESHOLD}}=unset INPUT_VERSION=v1.2.3
             export RELEASES=file://{} RUNNER_TEMP=runner GITHUB_PATH=runner/path
             {inputs} bash $ROOT/packaging/action.sh",
            self.s.path("served").display()
        )
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn script_takes_a_digest_in_any_usual_form() {
    let release = Release::new();
    let digest = release.digest();
    let of_archive = "\"$(grep $(uname -m)-linux served/v1.2.3/SHA256SUMS)\"";
    for pin in
        [&digest, &digest.to_uppercase(), &format!("sha256:{digest}"), &format!("$' {digest}\\r\\n'"), of_archive]
    {
        let install = release.install("v1.2.3/", &format!("--version 1.2.3 --sha256 {pin}"));
        release.s.ok(&format!("rm -rf bin; {install}; bin/qtesla verify -p k.pub a")).never_shows("is trusted");
    }
    release.s.ok(&release.install_locally("v1.2.3", "")).says("no digest is pinned").says(&digest);
}

#[test]
#[ignore = "needs BusyBox; .ci/run runs it"]
fn script_needs_nothing_but_busybox() {
    let release = Release::new();
    release.s.ok("mkdir applets; busybox --install -s applets");
    let pinned = format!("--sha256 {}", release.digest());
    let install = |folder| format!("PATH=$PWD/applets {}", release.install(folder, &pinned));
    release.s.refuses(&install("cut/v1.2.3"), 3, "could not be downloaded");
    release.s.ok(&format!("test ! -e bin; {}; bin/qtesla verify -p k.pub a", install("v1.2.3")));
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn script_reads_a_list_that_a_mirror_saved_again() {
    let release = Release::new();
    let clean = release.s.read("served/v1.2.3/SHA256SUMS");
    let lists = [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("# our mirror\n\n{}", clean.replace("  ", " *").replace('\n', "\n\n\t")),
        clean.to_uppercase().trim_end().into(),
    ];
    for list in lists {
        release.s.write("served/v1.2.3/SHA256SUMS", list);
        release.s.ok(&format!("rm -rf bin; {}; bin/qtesla --version", release.install_locally("v1.2.3", "")));
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn failed_installation_installs_nothing_and_keeps_the_earlier_one() {
    let release = Release::new();
    release.s.ok("cd served; cp -R v1.2.3 changed; for file in changed/*.gz; do echo >> $file; done
                  mkdir page; echo '<html>Log in</html>' > page/SHA256SUMS");
    let pinned = format!("--sha256 {}", release.digest());
    let failures = [
        (release.install("v1.2.3", &format!("--sha256 {}", "0".repeat(64))), 1, "the pinned digest matches neither"),
        (release.install("changed", &pinned), 1, "does not match its digest"),
        (release.install_locally("v1.2.3", "--version 1.2.4"), 1, "not version 1.2.4"),
        (release.install("v1.2.3", ""), 2, "http:// does not authenticate"),
        (release.install("v1.2.3", "--sha256 ''"), 2, "64 hexadecimal digits"),
        (release.install("v1.2.3", "--sha256"), 2, "64 hexadecimal digits"),
        (release.install("v1.2.3", "--version ''"), 2, "is empty"),
        (release.install("v1.2.3", "--version v"), 2, "is empty"),
        (release.install("v1.2.3", "--to=~somebody/bin"), 2, "full path"),
        (release.install("cut/v1.2.3", &pinned), 3, ".tar.gz could not be downloaded"),
        (release.install("v9", &pinned), 3, "SHA256SUMS could not be downloaded"),
        (release.install("page", &pinned), 3, "lists no archive"),
    ];
    for (install, status, cause) in failures {
        release.s.run(&format!("rm -rf bin; TMPDIR=runner {install}")).exits(status).says(cause);
        assert!(!release.s.path("bin").exists());
        release.s.run(&format!("mkdir bin; echo earlier > bin/qtesla; {install}")).exits(status);
        release.s.ok("ls -A bin; cat bin/qtesla; ls -A runner").prints("qtesla\nearlier\n");
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_installs_and_verifies_in_one_step() {
    let release = Release::new();
    let s = &release.s;
    let inputs = format!(
        "INPUT_SHA256={} INPUT_PUBLIC_KEY=k.pub INPUT_FINGERPRINT={} INPUT_FILES=$' dist\\r\\n\\n[ab]\\n'",
        release.digest(),
        s.fingerprint("k.pub")
    );
    assert!(s.ok(&release.action(&inputs)).stdout.ends_with("dist: OK\na: OK\nb: OK\n"));
    assert_eq!(s.read("runner/path"), "runner/qtesla\n");

    let mirror = format!("RELEASES=file:///nowhere INPUT_BASE_URL={}/v1.2.3", release.server);
    s.ok(&release.action(&format!("{mirror} {inputs} INPUT_MANIFEST=dist.manifest INPUT_FILES=dist/app.tgz")));
    s.run(&release.action(&format!("{inputs} INPUT_THRESHOLD=2"))).exits(1);
    s.run(&format!("echo >> b; {}", release.action(&inputs))).exits(1);
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_fails_closed_and_takes_its_inputs_as_text() {
    let release = Release::new();
    let s = &release.s;
    for input in
        ["SHA256", "FILES", "FINGERPRINT", "THRESHOLD", "POLICY", "COMMENT", "CHECKSUMS", "EXCLUDE", "REVOKED", "SINCE"]
    {
        s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES=a INPUT_{input}=")))
            .exits(2)
            .says("is empty");
    }
    s.run(&release.action("INPUT_FILES=a")).exits(2).says("no trusted key was given");
    s.run(&release.action("INPUT_PUBLIC_KEY=k.pub")).exits(2).says("nothing to verify");
    s.run(&release.action(&format!("INPUT_SHA256={}", "0".repeat(64)))).exits(1);
    s.ok("ls -A runner").prints("");

    for files in ["'*.zip'", "--help", "'$(touch ran); touch ran'"] {
        s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES={files}"))).exits(3);
    }
    assert!(!s.path("ran").exists());
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_takes_a_policy_a_comment_and_a_checksum_list() {
    let release = Release::new();
    let s = &release.s;
    s.ok(
        "echo 'public-key = \"k.pub\"' > policy.toml; sha256sum a b > SUMS; qtesla sign -k k.key --comment 'v 1' SUMS",
    );
    let action = |inputs: &str| s.run(&release.action(&format!("INPUT_POLICY=policy.toml {inputs}")));
    assert!(action("INPUT_CHECKSUMS=SUMS INPUT_COMMENT='v 1'").exits(0).stdout.ends_with("a: OK\nb: OK\n"));
    action("INPUT_CHECKSUMS=SUMS INPUT_COMMENT=v2").exits(1);
    action("INPUT_CHECKSUMS=SUMS INPUT_FILES=k.pub").exits(1);
    action("INPUT_FILES=dist").exits(0);
    action("").exits(2);
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_verifies_with_a_fingerprint_alone() {
    let release = Release::new();
    let s = &release.s;
    let action = release.action(&format!("INPUT_FINGERPRINT={} INPUT_FILES=$'a\\ndist'", s.fingerprint("k.pub")));
    assert!(s.ok(&format!("rm k.pub; {action}")).stdout.ends_with("a: OK\ndist: OK\n"));
    s.run(&format!("qtesla keygen -o other; qtesla sign -k other.key --replace a; {action}")).exits(1);
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_skips_files_only_if_it_is_told_to() {
    let release = Release::new();
    let s = &release.s;
    s.ok("mkdir alone; cp dist.manifest* alone; rm dist/app.tgz");
    for (files, input, status) in [("alone/dist.manifest", "LIST_ONLY", 3), ("dist", "IGNORE_MISSING", 1)] {
        let action = |value: &str| {
            s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES={files} INPUT_{input}={value}")))
        };
        action("true").exits(0);
        action("unset").exits(status);
        action("false").exits(status);
        action("no").exits(2).says("must be true or false");
    }
}

/// A folder of BusyBox's tools, less these.
fn busybox_without(s: &Sandbox, tools: &str) -> &'static str {
    s.ok(&format!("rm -rf bin applets; mkdir applets; busybox --install -s applets; cd applets; rm -f {tools}"));
    // BusyBox's own shell would find the tools that are gone.
    s.ok("ln -sf $(which dash) applets/sh");
    "PATH=$PWD/applets"
}

#[test]
#[ignore = "needs BusyBox; .ci/run runs it"]
fn script_needs_no_awk_and_a_missing_tool_or_folder_is_status_3() {
    let release = Release::new();
    let (s, install) = (&release.s, release.install("v1.2.3", &format!("--sha256 {}", release.digest())));
    s.ok(&format!("{} {install}", busybox_without(s, "awk cut sed")));
    for tool in ["sha256sum", "tar", "gzip", "mktemp", "tr", "grep", "uname", "wget", "cp", "chmod", "mv", "mkdir"] {
        s.refuses(&format!("{} {install}", busybox_without(s, tool)), 3, tool);
    }
    s.refuses(&format!("TMPDIR=nowhere {install}"), 3, "cannot create a temporary folder");
    s.ok("ln -s $(which mkdir) applets; rm applets/sha256sum; ln -s $(which false) applets/sha256sum");
    s.refuses(&format!("PATH=$PWD/applets {install}"), 3, "could not be computed");
}

#[test]
#[ignore = "needs BusyBox and curl; .ci/run runs it"]
fn script_tries_again_and_reads_any_local_path_with_either_client() {
    let release = Release::new();
    let s = &release.s;
    s.ok("cp -R served/v1.2.3 'my #1 100%? é'");
    for tools in ["", busybox_without(s, "")] {
        let install = release.install("v1.2.3", &format!("--sha256 {}", release.digest()));
        s.ok(&format!("touch served/fail; {tools} {install}; test ! -e served/fail"));
        for path in ["'my #1 100%? é'", "my%20%231%20100%25%3F%20%C3%A9"] {
            s.ok(&format!("HOME=$PWD/home {tools} sh $ROOT/packaging/install.sh --from file://$PWD/{path} --to=~/bin"));
            s.ok("rm home/bin/qtesla; test ! -e '~'");
        }
    }
}

/// OpenSSL's server, with the certificate `server.pem`. Each file in `https/` is a whole response.
struct HttpsServer {
    process: Child,
    address: String,
}

impl HttpsServer {
    fn start(s: &Sandbox) -> Self {
        s.ok("openssl req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.pem \
                -subj /CN=test -addext subjectAltName=IP:127.0.0.1");
        let serve = "cd https; exec openssl s_server -HTTP -accept 127.0.0.1:0 -key ../server.key -cert ../server.pem";
        let mut process = s.command(serve).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let address = lines.find_map(|line| Some(format!("https://{}", line.strip_prefix("ACCEPT ")?))).unwrap();
        Self { process, address }
    }
}

impl Drop for HttpsServer {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

#[test]
#[ignore = "needs BusyBox, curl, wget and OpenSSL; .ci/run runs it"]
fn without_a_digest_only_a_checked_https_connection_is_trusted() {
    let release = Release::new();
    let s = &release.s;
    s.ok("mkdir -p https/{direct,moved,relative,downgraded}");
    let server = HttpsServer::start(s);
    s.ok(&format!(
        r"redirect() {{ printf 'HTTP/1.0 302 Found\r\nLocation: %s\r\n\r\n' $2/$name > https/$1/$name; }}
          for name in $(ls served/v1.2.3); do
            (printf 'HTTP/1.0 200 OK\r\nContent-Length: %s\r\n\r\n' $(wc -c < served/v1.2.3/$name)
             cat served/v1.2.3/$name) > https/direct/$name
            redirect moved {}/relative; redirect relative /direct; redirect downgraded {}/v1.2.3
          done
          mkdir trusting careless; echo insecure > careless/.curlrc; echo check_certificate=off > careless/.wgetrc
          echo cacert=$PWD/server.pem > trusting/.curlrc; echo ca_certificate=$PWD/server.pem > trusting/.wgetrc",
        server.address, release.server
    ));
    let install = |home: &str, folder: &str| {
        let script = format!("sh $ROOT/packaging/install.sh --from {}/{folder} --to bin", server.address);
        format!("HOME=$PWD/{home} PATH=$PWD/applets {script}")
    };
    busybox_without(s, "sleep");
    s.refuses(&install("trusting", "direct"), 2, "may not check certificates");
    for client in ["curl", "wget"] {
        busybox_without(s, "wget sleep");
        s.ok(&format!("ln -s $(which {client}) applets; ln -s /bin/true applets/sleep"));
        s.refuses(&install("careless", "direct"), 3, "could not be downloaded");
        s.refuses(&install("trusting", "downgraded"), 3, "could not be downloaded");
        s.ok(&format!("{}; bin/qtesla --version", install("trusting", "moved"))).says("no digest is pinned");
    }
}

/// Git Bash rewrites an argument as a Windows path, unless it starts with one of the prefixes in this variable.
#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_keeps_git_bash_from_rewriting_text_but_not_paths() {
    let release = Release::new();
    let s = &release.s;
    s.write("program", "#!/bin/sh\necho \"$MSYS2_ARG_CONV_EXCL\"; printf '%s\\n' \"$@\"\n");
    s.ok("name=qtesla-1.2.3-$(uname -m)-linux; install program $name/qtesla; tar czf served/v1.2.3/$name.tar.gz $name
          cd served/v1.2.3; sha256sum *.gz > SHA256SUMS");
    let inputs = r"INPUT_PUBLIC_KEY=/c/k.pub INPUT_FILES=dist INPUT_EXCLUDE=$'/.git\n!/keep' INPUT_COMMENT=/v1";
    let printed = s.ok(&release.action(inputs)).stdout;
    let (prefixes, arguments) = printed.split_once("\nverify\n").unwrap();
    let prefixes = prefixes.lines().last().unwrap();
    let is_kept = |argument: &&str| prefixes.split(';').any(|prefix| argument.starts_with(prefix));
    assert_eq!(
        Vec::from_iter(arguments.lines().filter(is_kept)),
        ["--exclude=/.git", "--exclude=!/keep", "--comment=/v1"]
    );
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_patterns_reach_any_depth_and_hidden_names() {
    let release = Release::new();
    let s = &release.s;
    let files = ["out/one.tgz", "out/.two.tgz", "out/a/b c/three.tgz", "out/.d/four.tgz"];
    s.ok("mkdir -p out/{'a/b c',.d,e.tgz}; ln -s .. out/a/up; touch out/e.tgz/inner.tgz");
    let sign = |file: &str| drop(s.ok(&format!("echo good > '{file}'; qtesla sign -k k.key '{file}' out/e.tgz")));
    files.into_iter().for_each(sign);
    for pattern in ["out/**/*.tgz", "out/**.tgz", "$PWD/o*/**/*.tgz"] {
        let action = release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES=\"{pattern}\""));
        assert!(s.ok(&action).stdout.contains("out/e.tgz: OK"));
        for file in files {
            s.run(&format!("echo changed > '{file}'; {action}")).exits(1).says(file);
            sign(file);
        }
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_lets_no_name_give_the_runner_a_command() {
    let release = Release::new();
    release.s.ok(
        "mkdir odd; cd odd; touch -- ::stop-commands::x ' ::error::x' 'a##[error]x' ./-; qtesla sign -k ../k.key ./*",
    );
    let action =
        release.action("RUNNER_TEMP=../runner GITHUB_PATH=../runner/path INPUT_PUBLIC_KEY=../k.pub INPUT_FILES='*'");
    let ran = release.s.ok(&format!("cd odd; {action}")).never_shows("##[");
    assert_eq!(ran.stdout.matches(": OK\n").count(), 4);
    assert!(ran.stdout.lines().chain(ran.stderr.lines()).all(|line| !line.trim_start().starts_with("::")), "{ran:?}");
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_takes_exclusions_revocations_and_an_earliest_time() {
    let release = Release::new();
    let s = &release.s;
    let action = |inputs: &str| s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES=dist {inputs}")));
    s.ok(&format!("qtesla keygen -a p-I -o other > others; echo {} > ours", s.fingerprint("k.pub")));
    action("INPUT_REVOKED=others INPUT_SINCE=1d").exits(0);
    action(r"INPUT_REVOKED=$'others\r\n\n  ours\n'").exits(1).says("revoked");
    action("INPUT_REVOKED=missing").exits(3);
    action("INPUT_REVOKED=-").exits(3).says("./-");
    action("INPUT_SINCE=2999-01-01").exits(1);
    action(r"INPUT_SINCE=$'2999-01-01\n1d'").exits(2).says("only one value");

    s.ok("touch dist/build.log dist/-x");
    action("INPUT_EXCLUDE='*.log'").exits(1);
    action(r"INPUT_EXCLUDE=$'*.log\r\n-x\n'").exits(0);
    action(r"INPUT_EXCLUDE=$'*.log\n-x\n  !build.log'").exits(1).says("build.log");
    for input in ["EXCLUDE", "REVOKED", "SINCE"] {
        s.run(&release.action(&format!("INPUT_{input}=1d"))).exits(2).says("nothing to verify");
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_passes_on_every_input_that_it_declares_and_refuses_any_other() {
    let release = Release::new();
    let (declarations, step) = include_str!("../../action.yml").split_once("\nruns:").unwrap();
    let names = declarations.lines().filter_map(|line| line.strip_prefix("  ")?.strip_suffix(':'));
    let mut json = serde_json::Map::new();
    for name in names {
        let variable = format!("INPUT_{}", name.to_uppercase().replace('-', "_"));
        assert!(step.contains(&format!("{variable}: ${{{{ inputs.{name} }}}}\n")), "{name}");
        release.s.run(&release.action(&format!("{variable}=' '"))).exits(2).says(&format!("{name} is empty"));
        json.insert(name.to_uppercase(), "a\n  \"line\": b".into());
    }
    assert_eq!(json.len(), 16);

    let with_inputs = |json: &serde_json::Map<_, _>| {
        release.s.write("inputs.json", serde_json::to_string_pretty(json).unwrap());
        release.s.run(&release.action("ALL_INPUTS=$(cat inputs.json)"))
    };
    with_inputs(&json).exits(0);
    json.insert("fingerprints".into(), "x".into());
    with_inputs(&json).exits(2).says("unknown input fingerprints");
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_lets_nothing_hide_a_file_from_a_pattern() {
    let release = Release::new();
    let s = &release.s;
    let action = |files: &str| release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES='{files}'"));
    s.ok("for folder in 'out/*' 'out/[x]' out/y; do mkdir -p \"$folder\"; cp a a.qsig \"$folder\"; done");
    assert_eq!(s.ok(&action("out/*/a")).stdout.matches(": OK\n").count(), 3);
    assert!(s.ok(&action("out/[x]/a")).stdout.ends_with("out/[x]/a: OK\n"));
    s.run(&format!("echo changed > out/y/a; {}", action("out/*/a"))).exits(1).says("out/y/a");

    // Without its capabilities, root must obey a folder's mode too.
    let as_user = if rustix::process::geteuid().is_root() { "setpriv --bounding-set=-all " } else { "" };
    for (mode, pattern) in [("000", "out/*/a"), ("100", "out/*/?"), ("100", "out/**/a")] {
        let action = action(pattern).replace("bash $ROOT", &format!("{as_user}bash $ROOT"));
        s.run(&format!("chmod {mode} out/y; trap 'chmod 700 out/y' EXIT; {action}"))
            .exits(2)
            .says("out/y/ cannot be read");
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_fails_if_a_pattern_matches_only_the_list_and_its_signature() {
    let release = Release::new();
    release.s.ok("mkdir got; sha256sum a > got/SUMS; qtesla sign -k k.key got/SUMS; cp dist.manifest* got");
    for inputs in
        ["INPUT_CHECKSUMS=got/SUMS INPUT_FILES='got/S*'", "INPUT_MANIFEST=got/dist.manifest INPUT_FILES='got/d*'"]
    {
        release.s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub {inputs}"))).exits(3);
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn pre_release_is_installed_and_is_not_taken_for_the_release() {
    for version in ["0.2.0-rc.1", "0.2.0-RC-1+build.5"] {
        let release = Release::of_version(version);
        release.s.ok(&release.action(&format!("INPUT_VERSION=v{version} INPUT_PUBLIC_KEY=k.pub INPUT_FILES=a")));
        release
            .s
            .run(&release.install_locally(&format!("v{version}"), "--version 0.2.0"))
            .exits(1)
            .says("not version 0.2.0");
    }
}

#[test]
#[ignore = "needs dpkg; .ci/run runs it"]
fn debian_package_of_a_pre_release_sorts_before_the_release() {
    let s = Sandbox::empty();
    s.ok("mkdir completions docs notices man; cp $ROOT/{LICENSE-*,README.md,CHANGELOG.md,SECURITY.md} .
          touch qtesla man/qtesla.1 completions/{qtesla.bash,_qtesla,qtesla.fish}");
    let mut earlier = "0.1.0";
    for (version, expected) in [
        ("0.2.0-alpha-2", "0.2.0~alpha.2"),
        ("0.2.0-rc.1", "0.2.0~rc.1"),
        ("0.2.0", "0.2.0"),
        ("0.2.0+build-5", "0.2.0+build.5"),
    ] {
        s.ok(&format!("SOURCE_DATE_EPOCH=1 $ROOT/packaging/deb.sh . {version} q.deb; dpkg-deb --field q.deb Version"))
            .prints(&format!("{expected}\n"));
        s.ok(&format!("dpkg --compare-versions {earlier} lt {expected}"));
        earlier = expected;
    }
}
