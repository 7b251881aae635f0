//! The order of imports that the tables of `docs/architecture.md` lay down.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The code of each module, without comments or tests, by its path under `src/`.
type Modules = BTreeMap<String, String>;

fn modules() -> Modules {
    let (root, mut found) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Modules::new());
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file()) {
        let name = entry.path().strip_prefix(&root).unwrap().with_extension("").to_str().unwrap().replace('\\', "/");
        let text = fs::read_to_string(entry.path()).unwrap();
        let code = text.split("mod tests {").next().unwrap().lines().map(|line| line.split("//").next().unwrap());
        if !["/tests", "/testing", "/experiments", "/every_value", "cli/manual"].iter().any(|end| name.ends_with(end))
            && !["files/tests/", "core/constant_time/", "core/vector/proofs/"]
                .iter()
                .any(|start| name.starts_with(start))
        {
            found.insert(name.trim_end_matches("/mod").into(), Vec::from_iter(code).join("\n"));
        }
    }
    found
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn parent(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// The paths that `text` starts with, where braces make several.
fn paths(text: &str) -> Vec<Vec<&str>> {
    if let Some(inner) = text.trim_start().strip_prefix('{') {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, c) in inner.char_indices() {
            match c {
                '{' => depth += 1,
                '}' if depth == 0 => break,
                '}' => depth -= 1,
                ',' if depth == 0 => starts.push(at + 1),
                _ => {}
            }
        }
        return starts.into_iter().flat_map(|start| paths(&inner[start..])).collect();
    }
    let text = text.trim_start();
    let (first, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let tails = rest.strip_prefix("::").map_or(vec![vec![]], paths);
    tails.into_iter().map(|tail| [vec![first], tail].concat()).collect()
}

/// The module that `path` leads to from `module`. What the crate or `files` passes on is traced to its room.
fn resolve(module: &str, path: &[&str], modules: &Modules) -> String {
    let Some((&first, rest)) = path.split_first() else { return module.into() };
    let child = format!("{module}/{first}");
    match (first, child.trim_start_matches('/')) {
        ("super", _) => resolve(parent(module), rest, modules),
        ("crate", _) => resolve("", rest, modules),
        (_, child) if modules.contains_key(child) => resolve(child, rest, modules),
        _ if matches!(module, "" | "files") => {
            let passed_on = modules[if module.is_empty() { "lib" } else { module }].split("pub use ").skip(1);
            let source = passed_on.flat_map(paths).find(|source| source.len() > 1 && source.last() == Some(&first));
            source.map_or(module.into(), |source| resolve(module, &source[..source.len() - 1], modules))
        }
        _ => module.into(),
    }
}

/// The paths in `code` that start with `crate` or `super`.
fn named_paths(code: &str) -> Vec<Vec<&str>> {
    let starts = ["crate::", "super::"].into_iter().flat_map(|start| code.match_indices(start));
    starts.filter(|&(at, _)| !code[..at].ends_with("::")).flat_map(|(at, _)| paths(&code[at..])).collect()
}

fn imports(name: &str, modules: &Modules) -> BTreeSet<String> {
    let code = modules[name].replace("(in crate::", "(in ");
    named_paths(&code).iter().map(|path| resolve(name, path, modules)).collect()
}

/// The places in each row of the page's table of layers, from the top.
fn layers() -> Vec<Vec<String>> {
    let rows = include_str!("../docs/architecture.md").lines().filter(|line| line.starts_with("| `src/"));
    let places = |row: &str| {
        let mut found = Vec::new();
        for place in row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2) {
            let place = place.trim_start_matches("src/").trim_end_matches(".rs").trim_end_matches('/');
            let (start, choices) = place.trim_end_matches('}').split_once('{').unwrap_or(("", place));
            found.extend(choices.split(',').map(|choice| format!("{start}{choice}")));
        }
        found
    };
    rows.map(places).collect()
}

#[test]
fn imports_run_down_the_table_of_layers() {
    let (modules, layers) = (modules(), layers());
    let layer_of = |name: &str| {
        let places = layers.iter().enumerate().flat_map(|(row, places)| places.iter().map(move |place| (place, row)));
        places.filter(|(place, _)| format!("{name}/").starts_with(&format!("{place}/"))).max().map(|(_, row)| row)
    };
    assert!(layers.iter().flatten().all(|place| modules.contains_key(place)), "{layers:?}");
    assert!(imports("files/sign/folder", &modules).is_superset(&["error".into(), "files/disk".into()].into()));

    let mut upward = Vec::new();
    // These three only name their parts.
    for name in modules.keys().filter(|name| !["lib", "core", "files"].contains(&name.as_str())) {
        let own = layer_of(name).unwrap_or_else(|| panic!("{name} is in no row"));
        let above = imports(name, &modules).into_iter().filter(|import| layer_of(import).is_some_and(|row| row < own));
        upward.extend(above.map(|import| format!("{name} imports {import}")));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

/// The modules under `room` that are on a circle of imports, or import one.
fn circle_in(room: &str, modules: &Modules) -> Vec<String> {
    let uses = |name: &String| {
        let children = modules.keys().filter(|other| parent(other) == name).cloned();
        (name.clone(), BTreeSet::from_iter(imports(name, modules).into_iter().chain(children)))
    };
    let mut left: BTreeMap<_, _> = modules.keys().filter(|name| name.starts_with(room)).map(uses).collect();
    // Without a circle, there is always a module that imports none of those that are left.
    while let Some(leaf) = left.keys().find(|name| left[*name].iter().all(|other| !left.contains_key(other))) {
        left.remove(&leaf.clone());
    }
    left.into_keys().collect()
}

fn with_planted(module: &str, import: &str) -> Modules {
    let mut modules = modules();
    modules.get_mut(module).unwrap().push_str(import);
    modules
}

#[test]
fn command_and_trust_have_no_circle_of_imports() {
    for room in ["cli", "files/trust"] {
        assert_eq!(circle_in(room, &modules()), [""; 0]);
    }
    let planted = with_planted("cli/failure", "use super::terminal::print;");
    assert!(circle_in("cli", &planted).contains(&"cli/failure".into()));
    let planted = with_planted("files/trust/keys", "use super::signers::Signer;");
    assert!(circle_in("files/trust", &planted).contains(&"files/trust/keys".into()));
}

/// All that the command may take from `core`, `secret` and `encoding`, besides what the crate's root exports.
const OPEN_TO_THE_COMMAND: [&str; 3] = ["core::scheme::Lwe", "encoding::form", "encoding::text"];

fn internals_in_the_command(modules: &Modules) -> Vec<String> {
    let mut found = Vec::new();
    for (name, code) in modules.iter().filter(|(name, _)| name.starts_with("cli")) {
        for path in named_paths(&code.replace("(in crate::", "(in ")) {
            let inner = Vec::from_iter(path.into_iter().skip_while(|step| ["crate", "super"].contains(step)));
            let is_internal = inner.first().is_some_and(|room| ["core", "secret", "encoding"].contains(room));
            let inner = inner.join("::");
            if is_internal
                && !OPEN_TO_THE_COMMAND.iter().any(|open| format!("{inner}::").starts_with(&format!("{open}::")))
            {
                found.push(format!("{name} imports {inner}"));
            }
        }
    }
    found
}

#[test]
fn command_takes_only_the_listed_internals() {
    assert_eq!(internals_in_the_command(&modules()), [""; 0]);
    for import in
        ["use crate::core::qtesla::sign;", "use crate::{Error, secret::declassify};", "super::super::core::ring"]
    {
        assert_eq!(internals_in_the_command(&with_planted("cli/failure", &format!(" {import}"))).len(), 1, "{import}");
    }
}

#[test]
fn keys_call_nothing_that_files_adds_to_them() {
    let modules = modules();
    let code_in = |room: &'static str| modules.iter().filter(move |(name, _)| name.starts_with(room));
    let methods_of_keys: Vec<_> = code_in("files")
        .flat_map(|(_, code)| {
            code.split("\nimpl ").filter(|block| block.starts_with("SigningKey") || block.starts_with("VerifyingKey"))
        })
        .flat_map(|block| block.split("\n}").next().unwrap().split("fn ").skip(1))
        .map(|function| words(function).next().unwrap())
        .collect();
    assert!(methods_of_keys.contains(&"to_armor"));
    for (name, code) in code_in("keys") {
        assert_eq!(words(code).find(|word| methods_of_keys.contains(word)), None, "in {name}");
    }
}

#[test]
fn one_file_knows_where_a_signature_or_manifest_lies_and_the_command_opens_none() {
    let modules = modules();
    let with = |room: &str, marks: &[&str]| {
        let found =
            modules.iter().filter(|(name, code)| name.starts_with(room) && marks.iter().any(|it| code.contains(it)));
        Vec::from_iter(found.map(|(name, _)| name.as_str()))
    };
    assert_eq!(
        with("", &["\"qsig\"", "\".qsig\"", "\"sig\"", "\".sig\"", "\".manifest\"", "}.qsig", "}.manifest"]),
        ["files/disk/place"]
    );
    let opening = ["File::open", "File::options", "fs::read(", "fs::read_to_string"];
    // A terminal, the processor's name and a signer's message are no files of the user's.
    assert_eq!(
        with("cli", &opening),
        ["cli/commands/bench/machine", "cli/terminal/child", "cli/terminal/processes", "cli/terminal/prompt"]
    );
    assert!(
        with("files", &opening)
            .iter()
            .all(|name| *name == "files/disk/input" || name.starts_with("files/disk/output/"))
    );
}
