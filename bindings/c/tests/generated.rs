//! Holds the generated files to the source, and the interface to what it has promised.
//!
//! With `GOAP_UPDATE=1`, the tests write those files instead.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// Each function that takes a callback, and that callback's type.
const CALLBACKS: [(&str, &str); 4] = [
    ("goap_loader_add_candidates", "GoapSupplier"),
    ("goap_loader_add_function", "GoapFunction"),
    ("goap_role_add_sensor", "GoapSensor"),
    ("goap_role_set_behavior", "GoapBehavior"),
];

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn check(file: &str, expected: &str) {
    if env::var_os("GOAP_UPDATE").is_some() {
        fs::write(path(file), expected).unwrap();
    }
    let is_current = fs::read_to_string(path(file)).unwrap().lines().eq(expected.lines());
    assert!(is_current, "{file} is out of date; run `GOAP_UPDATE=1 cargo test -p goap-c`");
}

fn header() -> String {
    let config = cbindgen::Config::from_file(path("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(path("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

/// The structs whose memory the caller provides, so that their sizes can never change.
fn sizes() -> Vec<String> {
    macro_rules! sizes {
        ($($name:ident)+) => {
            vec![$(format!("sizeof({}) = {}", stringify!($name), size_of::<goap_c::$name>())),+]
        };
    }
    sizes!(GoapAgentInfo GoapBelief GoapEvent GoapFact GoapSearch GoapStep GoapTickStats GoapValue)
}

/// A struct's members with their positions. `reserved` is left out, so new members can replace it.
fn members(declaration: &str) -> Option<Vec<String>> {
    let (name, rest) = declaration.strip_prefix("typedef struct ")?.split_once(" { ")?;
    let members = rest.split_once("; }")?.0.split("; ").filter(|it| !it.contains(" reserved["));
    Some(members.enumerate().map(|(index, it)| format!("{name} member {index}: {it}")).collect())
}

/// Each function, type, member and enum constant of the header, on one line.
fn declarations(header: &str) -> Vec<String> {
    let code = header.lines().filter_map(|line| line.split("//").next());
    let code = code.filter(|line| !line.starts_with('#') && !line.starts_with("extern"));
    let (mut found, mut text) = (Vec::new(), String::new());
    for line in code.filter(|line| line.trim_end() != "}") {
        text += line;
        text.push(' ');
        if line.trim_start().starts_with("GOAP_") {
            found.push(line.trim().trim_end_matches(',').to_owned());
        } else if line.ends_with(';') && text.matches('{').count() == text.matches('}').count() {
            let declaration = Vec::from_iter(text.split_whitespace()).join(" ");
            if !declaration.contains("enum ") {
                found.extend(members(&declaration).unwrap_or_else(|| vec![declaration]));
            }
            text.clear();
        }
    }
    found
}

#[test]
fn the_header_is_current() {
    check("include/goap.h", &header());
}

#[test]
fn the_csharp_declarations_are_current() {
    let mut sources = Vec::from_iter(path("src").read_dir().unwrap().map(|it| it.unwrap().path()));
    sources.sort();
    let config = cbindgen::Config::from_file(path("cbindgen.toml")).unwrap();
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Native.g.cs");
    (sources.iter().fold(csbindgen::Builder::new(), csbindgen::Builder::input_extern_file))
        .always_included_types(config.export.include)
        .csharp_namespace("GoapKit")
        .csharp_class_name("Native")
        .csharp_dll_name("goap_c")
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("GOAP_"))
        .generate_csharp_file(&file)
        .unwrap();
    // The package's own API uses the enums, except two for which it has methods.
    let mut declarations = fs::read_to_string(file)
        .unwrap()
        .replace("internal enum", "public enum")
        .replace("public enum GoapCommand", "internal enum GoapCommand")
        .replace("public enum GoapPhase", "internal enum GoapPhase")
        .replace("Astar", "AStar");
    // csbindgen declares a delegate for each parameter, where the header has one for each type.
    let release = "        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]\n        \
        internal delegate void GoapRelease(void* user);\n\n";
    for (function, callback) in CALLBACKS {
        declarations = declarations
            .replace(&format!("{function}_callback_delegate"), callback)
            .replace(release, "")
            .replace(&format!("{function}_release_delegate"), "GoapRelease");
    }
    check("../dotnet/GoapKit/Native.g.cs", &declarations);
}

/// `interface.txt` lists what each version has added. An update only ever appends to it.
#[test]
fn the_interface_only_grows() {
    let (today, mut promised) = (
        [declarations(&header()), sizes()].concat(),
        fs::read_to_string(path("interface.txt")).unwrap(),
    );
    for line in promised.lines().filter(|line| !line.starts_with('#')) {
        assert!(today.iter().any(|it| it == line), "this is changed or gone: {line}");
    }
    let heading = format!("# Version {}", goap_c::GOAP_INTERFACE_VERSION);
    for line in [heading].into_iter().chain(today) {
        if !promised.lines().any(|it| it == line) {
            promised += &format!("{line}\n");
        }
    }
    check("interface.txt", &promised);
}
