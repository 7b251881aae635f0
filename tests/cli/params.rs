//! What `qtesla params` says of each set's security.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn claimed_security_is_the_authors_claim_and_their_hardness_has_its_own_name() {
    let s = Sandbox::empty();
    let (level_1, level_3) = ("95 bits, NIST category 1", "160 bits, NIST category 3");
    let expected = [
        ("qTESLA-I", level_1, 96),
        ("qTESLA-III-speed", level_3, 164),
        ("qTESLA-III-size", level_3, 166),
        ("qTESLA-p-I-2019", level_1, 123),
        ("qTESLA-p-III-2019", level_3, 247),
        ("qTESLA-p-I", level_1, 139),
        ("qTESLA-p-III", level_3, 279),
    ];
    let sets = s.ok("qtesla params --json").json();
    for (name, claim, hardness) in expected {
        let set = sets.iter().find(|set| set["algorithm"] == name).unwrap();
        assert!(set["security"] == claim && set["lattice_hardness"] == format!("{hardness} quantum bits"), "{set}");
        assert!(claim.ends_with(&format!("category {}", set["nist_category"])), "{set}");
        assert_eq!(name.parse::<qtesla::Algorithm>().unwrap().claimed_security(), claim);
    }
    assert!(s.ok("qtesla params -a p-III-929 --json").json()[0]["lattice_hardness"].is_null());

    let table = s.ok("qtesla params").never_shows("279").says("key recovery only").says("pessimistic").stdout;
    let default = table.lines().find(|line| line.starts_with("qTESLA-p-III ")).unwrap();
    assert!(default.contains(level_3) && default.ends_with(" 273/248"), "{table}");
    assert!(s.ok("qtesla params -a p-III").stdout.contains("\nlattice hardness: 279 quantum bits"));
}

#[test]
fn key_exchanges_have_their_sizes_and_the_estimates_of_their_paper() {
    let s = Sandbox::empty();
    let set = s.ok("qtesla params -a newhope --json").json().remove(0);
    let figures = ["offer_bytes", "answer_bytes", "core_svp_classical", "core_svp_quantum"].map(|key| &set[key]);
    assert_eq!(figures, [1824, 2048, 282, 256]);
    assert_eq!(set["parameters"], json!({"n": 1024, "q": 12289, "k": 16, "sigma": 8f64.sqrt()}));
    let shown = s.ok("qtesla params -a JarJar").never_shows("public key").stdout;
    for fact in ["offer: 928 bytes\n", "131 classical bits, 119 quantum bits", "sigma: 3.46\n"] {
        assert!(shown.contains(fact), "{shown}");
    }
    s.refuses("qtesla params -a Kyber", 2, "NewHope, NewHope-Tor and JarJar");
}

#[test]
fn tesla_and_tesla_sharp_show_their_sigma() {
    for (set, sigma) in [("TESLA-416", "114"), ("TESLA-768", "55"), ("TESLA#-I", "134.19"), ("TESLA#-II", "139.29")] {
        let shown = Sandbox::empty().ok(&format!("qtesla params -a {set}")).stdout;
        assert!(shown.contains(&format!("\nsigma: {sigma}\n")), "{shown}");
    }
}

#[test]
fn security_page_has_the_estimate_of_every_set() {
    let s = Sandbox::empty();
    let page = include_str!("../../docs/security.md");
    for set in
        s.ok("qtesla params --json; for set in NewHope{,-Tor} JarJar; do qtesla params --json -a $set; done").json()
    {
        let (name, classical, quantum) = (&set["algorithm"], &set["core_svp_classical"], &set["core_svp_quantum"]);
        let (start, end) = (format!("| {} ", name.as_str().unwrap()), format!("| {classical} | {quantum} |"));
        assert!(page.lines().any(|row| row.starts_with(&start) && row.ends_with(&end)), "{start}{end}");
    }
}

#[test]
fn params_shows_the_numbers_of_the_papers_table() {
    let s = Sandbox::empty();
    let expected = serde_json::json!({
        "n": 2048, "k": 5, "q": 856145921, "sigma": 8.5, "h": 40, "L_E": 901, "L_S": 901, "B": 2097151, "d": 24
    });
    assert_eq!(s.ok("qtesla params -a p-iii --json").json()[0]["parameters"], expected);
    assert!(s.ok("qtesla params --json").json().iter().all(|set| set["parameters"]["q"].is_u64()));
    let shown = s.ok("qtesla params -a I").stdout;
    assert!(
        ["sigma: 22.93\n", "q: 4205569\n", "withdrew", "authors' estimate"].iter().all(|fact| shown.contains(fact)),
        "{shown}"
    );
    s.ok("qtesla params").says("authors' estimate");
}
