//! `install.sh`, and the Debian package.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use super::Release;
use crate::sandbox::Sandbox;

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
