//! Three years of one project, in which a key is rotated, one is lost and one is stolen.

use crate::manual::install_trust;
use crate::sandbox::Sandbox;

const JUNE_2021: u64 = 1_622_505_600;
const YEAR: u64 = 365 * 24 * 3600;

/// The maintainers' machine, on which `trust` is what users have installed.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let s = Sandbox::empty();
        s.ok("mkdir -p trust/keys; echo 1 > trust/edition; touch trust/revoked.txt
              for name in alice alice2 bob bob2 carol build build2; do qtesla keygen -a p-I --hybrid -o $name; done
              cp *.pub trust/keys");
        let maintainers = "alice = 'keys/alice.pub'\nbob = 'keys/bob.pub'\ncarol = 'keys/carol.pub'\n";
        let signers = format!("revoked = 'revoked.txt'\n[signers]\n{maintainers}");
        s.write("trust/root.toml", format!("threshold = 2\n{signers}"));
        s.write("trust/policy.toml", format!("threshold = 3\nrequire = 'build'\n{signers}build = 'keys/build.pub'\n"));
        Self(s)
    }

    /// The first key signs the folder, and each of the others adds a signature.
    fn release(&self, version: &str, year: u64, keys: &str) {
        self.0.ok(&format!("mkdir {version}; echo {version} > {version}/app"));
        self.sign(version, year, keys);
    }

    fn sign(&self, version: &str, year: u64, keys: &str) {
        let time = JUNE_2021 + (year - 2021) * YEAR;
        self.0.ok(&format!(
            "for key in {keys}; do SOURCE_DATE_EPOCH={time} qtesla sign -k $key.key --append --comment {version} {version}; done"
        ));
    }

    /// Prepares the next edition of `trust` with `change`, and returns the script that installs it.
    fn edition(&self, change: &str, approvers: &str) -> String {
        self.0.ok(&format!(
            "rm -rf next next.manifest*; cp -R trust next; edition=$(($(cat trust/edition) + 1))
             (cd next; echo $edition > edition; {change})
             for key in {approvers}; do qtesla sign -k $key.key --append --comment \"trust $edition\" next; done"
        ));
        format!("{}install_trust next", install_trust())
    }

    fn revoke(&self, key: &str) -> String {
        format!("echo {} >> revoked.txt", self.0.fingerprint(&format!("{key}.pub")))
    }

    #[track_caller]
    fn expect(&self, verdicts: &[(&str, &str)]) {
        let versions = Vec::from_iter(verdicts.iter().map(|(version, _)| *version)).join(" ");
        let ran = self.0.run(&format!("qtesla verify --json --policy trust/policy.toml {versions}"));
        let expected = Vec::from_iter(verdicts.iter().map(|(version, code)| format!("{version}:{code}")));
        assert_eq!(ran.codes(), expected, "{ran:#?}");
        ran.exits(verdicts.iter().any(|(_, code)| *code != PASSES).into());
    }
}

/// The code of a release that verifies.
const PASSES: &str = "null";

#[test]
fn after_each_change_of_keys_the_right_releases_verify() {
    let project = Project::new();
    let s = &project.0;
    project.release("v1", 2021, "build alice bob");
    project.release("v2", 2021, "build alice carol");
    project.release("unbuilt", 2021, "alice bob carol");
    project.release("unreviewed", 2021, "build alice");
    project.expect(&[("v1", PASSES), ("v2", PASSES), ("unbuilt", "threshold"), ("unreviewed", "threshold")]);

    // Alice rotates her key. Faulty editions are not installed.
    let rotate = "sed -i s/alice.pub/alice2.pub/ root.toml
        sed -i \"s|^alice.*|alice = ['keys/alice2.pub', { public-key = 'keys/alice.pub', until = 2022-01-01 }]|\" policy.toml";
    for (mistake, cause) in [("s/until/untill/", "line 5"), ("s/threshold = 3/threshold = 5/", "cannot be met")] {
        s.refuses(&project.edition(&format!("{rotate}; sed -i '{mistake}' policy.toml"), "bob carol"), 1, cause);
    }
    // Her old and her new key are not two maintainers.
    s.refuses(&project.edition(rotate, "alice alice2"), 1, "only 1 of the 2");
    s.ok(&project.edition(rotate, "bob carol"));
    project.release("v3", 2022, "build alice2 carol");
    project.release("retired", 2022, "build alice carol");
    project.release("only-retired", 2022, "alice");
    project.release("alone", 2021, "build alice alice2");
    project.expect(&[("v1", PASSES), ("v2", PASSES), ("v3", PASSES)]);
    project.expect(&[("retired", "threshold"), ("only-retired", "time"), ("alone", "threshold")]);

    // The build key is lost. Every release needed it, so those still in use are signed again.
    let replace_build = format!("{}; sed -i s/build.pub/build2.pub/ policy.toml", project.revoke("build"));
    s.refuses(&project.edition(&replace_build, "alice bob"), 1, "only 1 of the 2");
    s.ok(&project.edition(&replace_build, "alice2 bob"));
    project.expect(&[("v1", "threshold"), ("v2", "threshold"), ("v3", "threshold")]);
    project.sign("v1", 2021, "build2");
    project.sign("v3", 2022, "build2");
    project.release("v4", 2023, "build2 bob carol");
    project.release("found", 2021, "build bob carol");
    project.expect(&[("v1", PASSES), ("v2", "threshold"), ("v3", PASSES), ("v4", PASSES), ("found", "threshold")]);
    s.refuses("qtesla verify --policy trust/policy.toml --since 2023-01-01 v1", 1, "before 2023-01-01");

    // Bob's key is stolen. The thief can neither change the policy nor backdate a release.
    s.refuses(&project.edition("sed -i 's/threshold = ./threshold = 1/' *.toml", "bob"), 1, "only 1 of the 2");
    let replace_bob = format!("{}; sed -i s/bob.pub/bob2.pub/ *.toml", project.revoke("bob"));
    s.ok(&project.edition(&replace_bob, "alice2 carol"));
    project.release("forged", 2021, "bob");
    project.release("v5", 2023, "build2 bob2 alice2");
    project.expect(&[("v1", "threshold"), ("v3", PASSES), ("v4", "threshold"), ("v5", PASSES), ("forged", "revoked")]);
    project.sign("v4", 2023, "bob2");
    project.expect(&[("v4", PASSES)]);
    assert_eq!(s.read("trust/edition"), "4\n");
}
