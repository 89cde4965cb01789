//! Checks that the Markdown in each published crate links only to what the crate's archive has.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, output};

pub fn run() -> Result {
    let metadata =
        output(Command::new("cargo").args(["metadata", "--no-deps", "--format-version=1"]))?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let mut broken = Vec::new();
    for package in packages.filter(|package| package["publish"].is_null()) {
        let manifest = package["manifest_path"].as_str().ok_or("a package has no manifest")?;
        let list = ["package", "--list", "--quiet", "--allow-dirty", "--manifest-path", manifest];
        let list = output(Command::new("cargo").args(list))?;
        let in_package = |file| Path::new(manifest).with_file_name(file);
        let files = Vec::from_iter(list.lines().map(in_package));
        let packed = Vec::from_iter(files.iter().filter_map(|file| file.canonicalize().ok()));
        let is_packed = |path: PathBuf| path.canonicalize().is_ok_and(|it| packed.contains(&it));
        for page in files.iter().filter(|file| file.extension().is_some_and(|it| it == "md")) {
            for link in relative_links(&std::fs::read_to_string(page)?) {
                if !is_packed(page.with_file_name(link)) {
                    broken.push(format!("{}: {link}", page.display()));
                }
            }
        }
    }
    match broken.is_empty() {
        true => Ok(()),
        false => {
            Err(format!("these links lead out of their archives:\n{}", broken.join("\n")).into())
        }
    }
}

/// The files that links and pictures name. Code is skipped, since a C++ lambda looks like a link.
fn relative_links(markdown: &str) -> impl Iterator<Item = &str> {
    let prose = markdown.split("```").step_by(2).flat_map(|text| text.split('`').step_by(2));
    let links = prose.flat_map(|text| text.split("](").skip(1));
    let files = links.filter_map(|link| link.split([')', '#']).next());
    files.filter(|file| !file.is_empty() && !file.contains(':'))
}
