//! Runs the commands and loads the files that the manual shows.
//!
//! A block headed `toml guard.toml` is saved under that name for the commands of its page. In a
//! command's output, `...` stands for any text, and timings are not compared.

use std::fs;
use std::path::{Path, PathBuf};

use crate::command;

struct Block<'a> {
    language: &'a str,
    file_name: Option<&'a str>,
    text: &'a str,
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn blocks(page: &str) -> Vec<Block<'_>> {
    Vec::from_iter(page.split("\n```").skip(1).step_by(2).map(|block| {
        let (heading, text) = block.split_once('\n').unwrap_or((block, ""));
        let mut words = heading.split(' ');
        Block { language: words.next().unwrap(), file_name: words.next(), text }
    }))
}

/// A folder that looks like the repository's root, where commands may write.
fn playground() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual");
    let _ = fs::remove_dir_all(&folder);
    for part in ["bench", "cases", "format1", "pddl", "pddl/small"] {
        let part = Path::new("testdata").join(part);
        fs::create_dir_all(folder.join(&part)).unwrap();
        for entry in root().join(&part).read_dir().unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                fs::copy(entry.path(), folder.join(&part).join(entry.file_name())).unwrap();
            }
        }
    }
    folder
}

/// The arguments as a shell splits them, up to any pipe, redirection or comment.
fn arguments(line: &str) -> Vec<String> {
    let mut quote = None;
    let words = line.split(|c| {
        quote = match (quote, c) {
            (None, '\'' | '"') => Some(c),
            _ => quote.filter(|&open| open != c),
        };
        c == ' ' && quote.is_none()
    });
    let words = words.filter(|word| !word.is_empty()).take_while(|w| !["|", ">", "#"].contains(w));
    let unquoted = |word: &str| match word.chars().find(|c| "'\"".contains(*c)) {
        Some(quote) => word.replace(quote, ""),
        None => word.into(),
    };
    words.map(unquoted).collect()
}

/// Whether it exited without an error, and all that it printed.
fn run(line: &str, folder: &Path) -> (bool, String) {
    let output = command(&[]).args(arguments(line)).current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (matches!(output.status.code(), Some(0 | 1)), text)
}

fn is_shown(shown: &str, printed: &str) -> bool {
    let untimed = |text: &str| {
        let lines = text.trim_end().lines().filter(|line| !line.contains(" expanded in "));
        Vec::from_iter(lines).join("\n")
    };
    let (shown, printed) = (untimed(shown), untimed(printed));
    let Some((first, later)) = shown.split_once("...") else { return shown == printed };
    let (middle, last) = later.rsplit_once("...").unwrap_or(("", later));
    let inside = printed.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    let after = |rest: &str, part: &str| Some(rest.split_once(part)?.1.to_owned());
    inside
        .and_then(|rest| middle.split("...").try_fold(rest.into(), |r: String, p| after(&r, p)))
        .is_some()
}

#[test]
fn commands_print_what_is_shown() {
    let mut pages =
        Vec::from_iter(root().join("docs").read_dir().unwrap().map(|e| e.unwrap().path()));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(root().join("README.md"));
    let mut compared = 0;
    for path in pages {
        let (page, folder) = (fs::read_to_string(&path).unwrap().replace('\r', ""), playground());
        for Block { language, file_name, text } in blocks(&page) {
            if let Some(name) = file_name {
                let file = folder.join(name);
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, text).unwrap();
            } else if language == "sh" {
                for line in text.lines().filter_map(|line| line.strip_prefix("goap ")) {
                    let (succeeded, printed) = run(line, &folder);
                    assert!(succeeded, "{path:?}: goap {line}\n{printed}");
                }
            } else if ["console", "text"].contains(&language) {
                let text = format!("\n{text}");
                for session in text.split("\n$ ").filter_map(|part| part.strip_prefix("goap ")) {
                    let (line, shown) = session.split_once('\n').unwrap_or((session, ""));
                    let (succeeded, printed) = run(line, &folder);
                    let is_right =
                        if shown.is_empty() { succeeded } else { is_shown(shown, &printed) };
                    assert!(is_right, "{path:?}: goap {line}\n{printed}");
                    compared += 1;
                }
            }
        }
    }
    assert!(compared >= 8, "only {compared} commands were found");
}

#[test]
fn domains_load() {
    let read = |name| fs::read_to_string(root().join(name)).unwrap().replace('\r', "");
    let page = read("docs/domain-files.md") + &read("docs/perception.md");
    // Those with a name are for the page's commands, which may show a mistake in them.
    let loaded = blocks(&page).into_iter().filter(|block| block.file_name.is_none());
    let loaded = loaded.filter_map(|block| match block.language {
        "toml" => Some(goap_files::from_toml(block.text).unwrap()),
        "json" => Some(goap_files::from_json(block.text).unwrap()),
        _ => None,
    });
    assert!(loaded.count() >= 4);
}
