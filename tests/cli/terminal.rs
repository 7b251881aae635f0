//! The prompt and the progress bar, in a real pseudo-terminal.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::time::Duration;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, Winsize};

use crate::sandbox::Sandbox;

struct Terminal {
    keyboard: File,
    child: Child,
    screen: String,
}

impl Terminal {
    fn run(s: &Sandbox, script: &str) -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        pty::unlockpt(&master).unwrap();
        termios::tcsetwinsize(&master, Winsize { ws_row: 24, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let peer =
            pty::ioctl_tiocgptpeer(&master, OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        let mut command = s.command("exec timeout 60 setsid --ctty --wait bash -ec \"$SCRIPT\"");
        command.env("SCRIPT", script).env("TERM", "xterm").env("LANG", "C.UTF-8");
        let child =
            command.stdin(peer.try_clone().unwrap()).stdout(peer.try_clone().unwrap()).stderr(peer).spawn().unwrap();
        Self { keyboard: master.into(), child, screen: String::new() }
    }

    /// Returns false once the program has closed the terminal.
    fn read_more(&mut self) -> bool {
        let mut bytes = [0; 4096];
        let length = self.keyboard.read(&mut bytes).unwrap_or(0);
        self.screen += &String::from_utf8_lossy(&bytes[..length]);
        length > 0
    }

    fn wait_for(&mut self, text: &str) {
        while !self.screen.contains(text) {
            assert!(self.read_more(), "{text:?} never came: {:?}", self.screen);
        }
    }

    fn echoes(&self) -> bool {
        termios::tcgetattr(&self.keyboard).unwrap().local_modes.contains(LocalModes::ECHO)
    }

    fn wait_for_prompt(&mut self, prompt: &str) {
        self.wait_for(prompt);
        (0..2000).take_while(|_| self.echoes()).for_each(|_| std::thread::sleep(Duration::from_millis(5)));
    }

    fn answer(mut self, prompt: &str, line: impl AsRef<[u8]>) -> Self {
        self.wait_for_prompt(prompt);
        self.keyboard.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    /// For a prompt that comes again. It is replaced by `#` in the record of the screen.
    fn answer_next(self, prompt: &str, line: &str) -> Self {
        let mut answered = self.answer(prompt, line);
        answered.screen = answered.screen.replacen(prompt, "#", 1);
        answered
    }

    fn exits(mut self, status: i32) -> String {
        while self.read_more() {}
        assert_eq!(self.child.wait().unwrap().code(), Some(status), "{:?}", self.screen);
        self.screen
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn prompt_does_not_echo_and_asks_twice_for_a_new_passphrase() {
    let s = Sandbox::new();
    let keygen = |second: &str| {
        Terminal::run(&s, "qtesla keygen --encrypt -o e").answer("New passphrase", "sésame").answer("again", second)
    };
    assert!(keygen("barley").exits(3).contains("differ") && !s.path("e.key").exists());
    assert!(!keygen("sésame").exits(0).contains("sésame"));

    // The prompt reads the terminal, so a pipe can be signed at the same time.
    let sign =
        Terminal::run(&s, "cat a | qtesla sign -k e.key --name a -o a.qsig -").answer("Passphrase for e.key", "sésame");
    assert!(!sign.exits(0).contains("sésame"));
    let passwd = Terminal::run(&s, "qtesla passwd -k e.key").answer("Passphrase for", "sésame");
    passwd.answer("New passphrase", "barley").answer("again", "barley").exits(0);
    s.ok("qtesla verify -p e.pub a; QTESLA_PASSPHRASE=barley qtesla sign -k e.key a");
    assert!(Terminal::run(&s, "qtesla sign -k e.key a 2> log").exits(3).is_empty());
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn typed_passphrase_is_the_one_that_a_file_gives_or_is_refused() {
    let s = Sandbox::empty();
    let keygen =
        |typed: &[u8]| Terminal::run(&s, "qtesla keygen -a p-I --encrypt -o e").answer("New passphrase", typed);
    assert!(keygen(b"s\xe9same").exits(3).contains("UTF-8"));
    assert!(keygen(b"up\x1b[A").exits(3).contains("control character"));
    assert!(keygen(&[b'x'; 5000]).exits(3).contains("at most"));
    keygen("a\tbé\x7f".as_bytes()).answer("again", "a\tb").exits(0);
    s.ok(r"printf 'a\tb' | qtesla pubkey -k e.key --passphrase-file -");
    Terminal::run(&s, "qtesla pubkey -k e.key > out").answer("Passphrase", "a\tb").exits(0);
}

/// The first release's prompt dropped or changed these.
#[test]
#[ignore = "slow; .ci/run runs it"]
fn key_that_was_locked_with_a_tab_or_latin_1_still_opens() {
    let s = Sandbox::empty();
    for (typed, locked_with) in
        [(&b"a\tb\x1b[Ac"[..], "abc"), (b"s\xe9same", "s\u{fffd}me"), (b"caf\xe9", "caf\u{fffd}")]
    {
        s.write_locked_key("old.key", locked_with);
        Terminal::run(&s, "qtesla pubkey -k old.key > out").answer("Passphrase", typed).exits(0);
    }
}

#[test]
fn first_keygen_offers_a_passphrase_and_says_what_is_next() {
    let s = Sandbox::empty();
    let screen = Terminal::run(&s, "qtesla keygen -o release").answer("(empty for none)", "").exits(0);
    let line = format!("\n  qtesla verify --fingerprint {} FILE\r\n", s.fingerprint("release.pub"));
    assert!(screen.contains(&line) && screen.contains("release.key is all that you need to back up"), "{screen}");
    assert!(screen.lines().all(|line| line.len() <= 100), "{screen}");
    s.ok("qtesla pubkey -k release.key");

    Terminal::run(&s, "qtesla keygen -o locked")
        .answer("(empty for none)", "sesame")
        .answer("again", "sesame")
        .exits(0);
    s.refuses("qtesla pubkey -k locked.key", 3, "a passphrase is needed");
    Terminal::run(&s, "qtesla keygen -o ended").answer("(empty for none)", "\x04").exits(3);

    for (options, status) in
        [("-o release", 3), ("-o missing/k", 3), ("-o 1 --no-passphrase", 0), ("-o 2 > out", 0), ("-o 3 < out", 0)]
    {
        assert!(!Terminal::run(&s, &format!("qtesla keygen {options}")).exits(status).contains("New passphrase"));
    }
    let import =
        "qtesla keygen -a p-I --no-passphrase; qtesla export -o raw qtesla.key; qtesla import -a p-I -o in raw";
    Terminal::run(&s, import).answer("New passphrase for in.key", "").exits(0);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn wrong_passphrase_gets_two_more_tries() {
    let s = Sandbox::empty();
    s.write_locked_key("e.key", "sesame");
    for (third, status) in [("sesame", 0), ("three", 3)] {
        let terminal = Terminal::run(&s, "qtesla pubkey -k e.key > out").answer("Passphrase", "one");
        terminal.answer_next("Try again", "two").answer_next("Try again", third).exits(status);
    }
}

/// No job asks before all have started, since one that make is just starting would miss a Ctrl-C.
const PARALLEL_JOBS: &str = "\
SIGN = touch $@.on; until test -e 1.on -a -e 2.on -a -e 3.on; do sleep 0.01; done; exec qtesla sign -q -k e.key -o $@
all: 1 2 3
1 2: ; $(SIGN) e.key.txt
3: ; $(SIGN) e.key.txt 2> /dev/tty
";

fn with_parallel_jobs() -> Sandbox {
    let s = Sandbox::empty();
    s.write_locked_key("e.key", "sesame");
    s.write("e.key.txt", "text");
    s.write("Makefile", PARALLEL_JOBS);
    s
}

#[test]
#[ignore = "needs make; .ci/run runs it"]
fn prompts_of_parallel_jobs_take_turns() {
    let s = with_parallel_jobs();
    let mut terminal = Terminal::run(&s, "was=$(stty -g); make -s -j3; test $(stty -g) = $was");
    for _ in 0..3 {
        // Long enough for the other jobs to ask too, if they would.
        terminal.wait_for("Passphrase");
        std::thread::sleep(Duration::from_millis(300));
        terminal = terminal.answer_next("Passphrase", "sesame");
    }
    let screen = terminal.exits(0);
    assert_eq!(screen, "# for e.key: \r\n".repeat(3));
    s.ok("ls 1 2 3");
}

#[test]
#[ignore = "needs make; .ci/run runs it"]
fn ctrl_c_among_parallel_prompts_restores_the_echo() {
    for pause in [0, 5, 20, 100, 300] {
        let s = with_parallel_jobs();
        let mut terminal = Terminal::run(&s, "trap : INT; was=$(stty -g); ! make -s -j3; test $(stty -g) = $was");
        terminal.wait_for_prompt("Passphrase");
        std::thread::sleep(Duration::from_millis(pause));
        terminal.keyboard.write_all(b"sesa\x03").unwrap();
        assert!(!terminal.exits(0).contains("sesa"));
    }
}

#[test]
fn prompt_does_not_wait_for_a_stopped_job() {
    let s = Sandbox::empty();
    let script = "set -m; qtesla keygen --encrypt || true; status=0; qtesla keygen -o other || status=$?; kill -9 %1; exit $status";
    let mut terminal = Terminal::run(&s, script);
    terminal.wait_for_prompt("New passphrase");
    write!(terminal.keyboard, "\x1a").unwrap();
    assert!(terminal.exits(3).contains("another job on this terminal"));
}

#[test]
fn signal_at_the_prompt_restores_the_terminal() {
    let s = Sandbox::empty();
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129), ("QUIT", 131)] {
        let keygen = "sh -c 'echo $$ > pid; exec qtesla keygen --encrypt'";
        let mut terminal =
            Terminal::run(&s, &format!("was=$(stty -g); {keygen} || test $? = {status}; test $(stty -g) = $was"));
        terminal.wait_for_prompt("New passphrase");
        s.ok(&format!("kill -{signal} $(cat pid)"));
        terminal.exits(0);
    }
}

#[test]
fn prompt_that_is_stopped_echoes_until_it_goes_on() {
    let s = Sandbox::empty();
    let script = "set -m; qtesla keygen -a p-I --encrypt || echo paused; read; echo resuming; fg > /dev/null";
    let mut terminal = Terminal::run(&s, script);
    terminal.wait_for_prompt("New passphrase");
    write!(terminal.keyboard, "\x1a").unwrap();
    terminal.wait_for("paused");
    assert!(terminal.echoes());
    writeln!(terminal.keyboard).unwrap();
    assert!(!terminal.answer("resuming", "sesame").answer("again", "sesame").exits(0).contains("sesame"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn progress_shows_on_a_terminal_while_work_lasts() {
    let s = Sandbox::new();
    let slow_pipe =
        "(head -c 2097152 /dev/zero; while [ ! -e go ]; do sleep 0.05; done) | qtesla sign -k k.key --name x -o out -";
    let mut terminal = Terminal::run(&s, slow_pipe);
    terminal.wait_for("MiB ");
    s.write("go", "");
    assert!(terminal.exits(0).ends_with("\r\x1b[2KWrote out\r\n"), "the bar is cleared");

    File::create(s.path("huge")).unwrap().set_len(1 << 40).unwrap();
    let mut terminal = Terminal::run(&s, "qtesla sign -k k.key --threads 1 huge");
    terminal.wait_for("/1.00 TiB");
    write!(terminal.keyboard, "\x03").unwrap();
    terminal.child.wait().unwrap();
    assert!(terminal.screen.contains('░') && !s.path("huge.qsig").exists());

    let mut terminal = Terminal::run(&s, "mkdir dist; mv huge a dist; qtesla sign -k k.key dist");
    terminal.wait_for("░ 1/2 files");
    write!(terminal.keyboard, "\x03").unwrap();
    terminal.child.wait().unwrap();
    assert!(!s.path("dist.manifest").exists());

    assert_eq!(s.ok("(echo x; sleep 1.3) | qtesla sign -k k.key --name x -o out -").stderr, "");
}

#[test]
fn terminal_is_told_what_was_written_and_a_script_is_not() {
    let s = Sandbox::with_folder();
    let listed =
        format!("dist.manifest (5 entries, 23.35 KiB, SHA-256 {})", &s.ok("sha256sum dist.manifest").stdout[..64]);
    for (command, told) in [
        ("keygen -o new", "Keep it out of Git.\r\n"),
        ("sign -k k.key a", "Wrote a.qsig\r\n"),
        ("sign -k k.key a b", "Wrote 2 signatures (first: a.qsig)\r\n"),
        ("sign -k k.key dist", &format!("Wrote {listed} and dist.manifest.qsig\r\n")),
        ("sign -k k.key --append dist", &format!("Wrote dist.manifest.qsig for {listed}\r\n")),
        ("sign -k k.key dist.manifest", &format!("Wrote dist.manifest.qsig for {listed}\r\n")),
    ] {
        let screen = Terminal::run(&s, &format!("qtesla {command} > /dev/null")).exits(0);
        assert!(screen.ends_with(told), "{screen:?}");
        s.ok(&format!("rm -f new.*; qtesla {command}")).says_nothing();
    }
}

#[test]
fn signer_can_ask_for_a_pin_and_ctrl_c_ends_it() {
    let s = Sandbox::new();
    let sign = "mkdir -p tmp; TMPDIR=tmp qtesla sign -k k.pub --signer 'printf PIN: >&2; head -n 1 /dev/tty > pin' a b";
    let mut terminal = Terminal::run(&s, sign);
    terminal.wait_for("PIN:");
    terminal.keyboard.write_all(b"1234\n").unwrap();
    assert_eq!((terminal.exits(3).matches("PIN:").count(), &*s.read("pin")), (1, "1234\n"));

    let mut terminal = Terminal::run(&s, &format!("trap : INT; {sign}"));
    terminal.wait_for("PIN:");
    terminal.keyboard.write_all(b"\x03").unwrap();
    terminal.exits(130);
    s.ok("rmdir tmp");
}

/// The lines that `command` prints to a terminal, which must all fit 100 columns.
fn lines_on_terminal(s: &Sandbox, command: &str) -> Vec<String> {
    let screen = Terminal::run(s, &format!("{command} 2> log")).exits(0);
    assert!(screen.lines().all(|line| line.chars().count() <= 100), "{screen}");
    screen.lines().map(String::from).collect()
}

#[test]
fn bench_gives_a_terminal_one_row_for_each_set_with_the_default_first() {
    let s = Sandbox::empty();
    let lines = lines_on_terminal(&s, "qtesla bench -a I -a p-III --iterations 1");
    let top = lines.iter().position(|line| line.starts_with("set ")).unwrap();
    assert!(lines[top - 2].starts_with("Median (average) in thousands of ") && lines[top].contains(" keygen "));
    assert!(lines[top + 1].starts_with("qTESLA-p-III (default) ") && lines[top + 2].starts_with("qTESLA-I "));

    let lines = lines_on_terminal(&s, "qtesla bench -a I --iterations 1 --long");
    assert!(lines.iter().any(|line| line.starts_with("algorithm ") && line.contains(" per_second")));
    assert_eq!(lines.iter().filter(|line| line.starts_with("qTESLA-I ")).count(), 5);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn widest_tables_fit_a_terminal() {
    let s = Sandbox::empty();
    lines_on_terminal(&s, "qtesla params");
    for options in ["", "--kernels", "-a all --backend all", "-a all --backend all --kernels"] {
        let run = format!("qtesla bench --iterations 1 {options}");
        lines_on_terminal(&s, &format!("{run} --json > before 2> log; {run} --baseline before"));
        lines_on_terminal(&s, &format!("{run} --baseline before --long"));
    }
}
