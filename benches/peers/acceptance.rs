//! How often attempts pass, beside what the papers report.

use crate::core::engine::Engine;
use crate::core::qtesla::params::{self, Params};
use crate::core::qtesla::{hashes, secrets, sign};
use crate::core::scheme::{Scheme, Signer};
use crate::core::testing::Random;
use crate::core::{tesla, tesla_sharp};

/// δw, δz, δsign and δkeygen in Table 2 of the qTESLA paper, which predates the final sets.
const TABLE_2: [[f64; 4]; 5] = [
    [0.31, 0.49, 0.15, 0.64],
    [0.43, 0.54, 0.23, 0.57],
    [0.27, 0.42, 0.11, 0.96],
    [0.36, 0.80, 0.29, 0.57],
    [0.32, 0.81, 0.26, 0.44],
];
const TRIALS: usize = 40_000;

pub fn print() {
    let (engine, mut random) = (Engine::default(), Random(1));
    println!("measured (paper), over {TRIALS} attempts or draws");
    println!("{:20}{:15}{:15}{:15}one draw of e", "algorithm", "w", "z", "signing");
    for (i, p) in params::ALL.into_iter().enumerate() {
        print!("{:20}", p.about.name);
        for (j, rate) in qtesla_rates(p, &engine, &mut random).into_iter().enumerate() {
            print!(
                "{:15}",
                format!("{rate:.3}{}", TABLE_2.get(i).map_or(String::new(), |row| format!(" ({:.2})", row[j])))
            );
        }
        println!();
    }

    let mut report = |name: &str, signer: &dyn Signer, paper: &str| {
        let (mut signatures, mut attempts) = (0, 0);
        while attempts < TRIALS {
            attempts += signer.sign(&engine, &random.seed(), &random.seed()).attempts;
            signatures += 1;
        }
        println!("{name:50}{:.3}{paper}", f64::from(signatures) / attempts as f64);
    };
    for p in tesla_sharp::params::ALL {
        let secret = p.generate(&engine, &[1; 32]).secret;
        let signer = || tesla_sharp::sign::SigningKey::new(p, engine.kernels, &secret);
        report(p.about.name, &signer(), "");
        report(&format!("{}, unguarded", p.about.name), &signer().without_guard(), " (0.75)");
    }
    for (p, paper) in tesla::params::ALL.into_iter().zip([" (0.357)", " (0.217)"]) {
        report(p.about.name, &*p.signer(&engine, &p.generate(&engine, &[1; 32]).secret), paper);
    }
}

fn qtesla_rates(p: &'static Params, engine: &Engine, random: &mut Random) -> [f64; 4] {
    let kernels = engine.kernels;
    let key = sign::SigningKey::new(p, kernels, &p.generate(engine, &random.seed()).secret);
    let (mut passes, mut e) = ([0; 4], vec![0; p.n()]);
    for _ in 0..TRIALS {
        let mut attempt = [key.attempt(b"")];
        attempt[0].start(&mut key.first_nonce(kernels, b"", &random.seed()), p, kernels);
        key.commit(kernels, &mut attempt);
        let c = hashes::encode(p, kernels, &attempt[0].hash);
        let (z, w) = (key.test_z(kernels, &mut attempt[0], &c), key.test_w(kernels, &mut attempt[0], c));
        kernels.gaussian(&random.bytes(p.n() * p.gaussian.sample_bytes()), p.gaussian, &mut e);
        for (passes, flaws) in passes.iter_mut().zip([w, z, w | z, secrets::check(p, kernels, &e, p.l_e)]) {
            *passes += u32::from(flaws.declassify_none());
        }
    }
    passes.map(|passes| f64::from(passes) / TRIALS as f64)
}
