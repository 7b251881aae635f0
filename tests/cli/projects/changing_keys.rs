//! Three years of one project, in which a key is rotated, one is lost and one is stolen.

use crate::sandbox::{Ran, Sandbox};

/// The maintainers' machine, on which `policy.toml` is what users have committed.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let project = Self(Sandbox::empty());
        project
            .0
            .ok("for name in alice alice2 bob bob2 carol build build2; do qtesla keygen -a p-I+Ed25519 -o $name; done");
        project.0.write("policy.toml", project.policy(["alice", "bob", "carol", "build"]));
        project
    }

    /// The keys of Alice, Bob, Carol and the build machine. A second key was retired at the end of 2021.
    fn policy(&self, keys: [&str; 4]) -> String {
        let mut policy = String::from("threshold = 3\nrequire = 'build'\n[signers]\n");
        for (signer, keys) in ["alice", "bob", "carol", "build"].into_iter().zip(keys) {
            let tables = keys.split(' ').zip(["", ", until = 2022-01-01"]).map(|(key, until)| {
                format!("{{ fingerprint = '{}'{until} }}", self.0.fingerprint(&format!("{key}.pub")))
            });
            policy += &format!("{signer} = [{}]\n", Vec::from_iter(tables).join(", "));
        }
        policy
    }

    fn release(&self, version: &str, year: u32, keys: &str) {
        self.0.ok(&format!("mkdir {version}; echo {version} > {version}/app"));
        self.sign(version, year, keys);
    }

    fn sign(&self, version: &str, year: u32, keys: &str) {
        self.0.ok(&format!(
            "for key in {keys}; do qtesla sign -k $key.key --time {year}-06-01 --comment {version} {version}; done"
        ));
    }

    /// The `approvers` sign the next policy. A user takes it if it verifies under the old one.
    fn change_policy(&self, number: u32, keys: [&str; 4], approvers: &str) -> Ran {
        self.0.write("next.toml", self.policy(keys));
        self.0.run(&format!(
            "rm -f next.toml.qsig
             for key in {approvers}; do qtesla sign -k $key.key --comment 'app policy {number}' next.toml; done
             qtesla verify --policy policy.toml --comment 'app policy {number}' next.toml; cp next.toml policy.toml"
        ))
    }

    #[track_caller]
    fn expect(&self, verdicts: &[(&str, &str)]) {
        let versions = Vec::from_iter(verdicts.iter().map(|(version, _)| *version)).join(" ");
        let ran = self.0.run(&format!("qtesla verify --json --policy policy.toml {versions}"));
        let expected = Vec::from_iter(verdicts.iter().map(|(version, code)| format!("{version}:{code}")));
        assert_eq!(ran.codes(), expected, "{ran:#?}");
        ran.exits(verdicts.iter().any(|(_, code)| *code != PASSES).into());
    }
}

/// The code of a release that verifies.
const PASSES: &str = "null";

#[test]
#[ignore = "slow; .ci/run runs it"]
fn after_each_change_of_keys_the_right_releases_verify() {
    let project = Project::new();
    let s = &project.0;
    project.release("v1", 2021, "build alice bob");
    project.release("v2", 2021, "build alice carol");
    project.release("unbuilt", 2021, "alice bob carol");
    project.release("unreviewed", 2021, "build alice");
    project.expect(&[("v1", PASSES), ("v2", PASSES), ("unbuilt", "threshold"), ("unreviewed", "threshold")]);

    // Alice rotates her key. Her old and her new key are not two maintainers.
    let rotated = ["alice2 alice", "bob", "carol", "build"];
    project.change_policy(2, rotated, "build alice alice2").exits(1).says("only 2 of the 3");
    project.change_policy(2, rotated, "build bob carol").exits(0);
    project.release("v3", 2022, "build alice2 carol");
    project.release("retired", 2022, "build alice carol");
    project.release("only-retired", 2022, "alice");
    project.release("alone", 2021, "build alice alice2");
    project.expect(&[("v1", PASSES), ("v2", PASSES), ("v3", PASSES)]);
    project.expect(&[("retired", "threshold"), ("only-retired", "time"), ("alone", "threshold")]);

    // The build key is lost. The old policy can no longer be met, so users get the new one as they got the first.
    let rebuilt = ["alice2 alice", "bob", "carol", "build2"];
    project.change_policy(3, rebuilt, "build2 alice2 bob carol").exits(1).says("build is required");
    s.write("policy.toml", project.policy(rebuilt));
    project.expect(&[("v1", "threshold"), ("v2", "threshold"), ("v3", "threshold")]);
    s.ok("for version in v1 v3; do qtesla sign -k build2.key --require build.pub --keep-time $version; done");
    project.release("v4", 2023, "build2 bob carol");
    project.release("found", 2021, "build bob carol");
    project.expect(&[("v1", PASSES), ("v2", "threshold"), ("v3", PASSES), ("v4", PASSES), ("found", "threshold")]);
    s.refuses("qtesla verify --policy policy.toml --since 2023-01-01 v1", 1, "before 2023-01-01");

    // Bob's key is stolen. The thief can neither change the policy nor backdate a release.
    project.change_policy(4, ["alice", "bob", "bob2", "build"], "bob").exits(1).says("only 1 of the 3");
    project.change_policy(4, ["alice2 alice", "bob2", "carol", "build2"], "build2 alice2 carol").exits(0);
    project.release("forged", 2021, "bob");
    project.release("v5", 2023, "build2 bob2 alice2");
    project.expect(&[("v1", "threshold"), ("v3", PASSES), ("v4", "threshold"), ("v5", PASSES), ("forged", "unpinned")]);
    project.sign("v4", 2023, "bob2");
    project.expect(&[("v4", PASSES)]);
}
