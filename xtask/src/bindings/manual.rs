//! The programs of the manual, as projects.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, output, root};

/// Each file must be shorter than this.
const MOST_LINES: usize = 40;

/// The block that shows what a program prints.
const OUTPUT: &str = "output.txt";

/// Writes each block of a page whose fence has a path after its language.
pub fn write_files(page: &str, folder: &Path) -> Result {
    let text = fs::read_to_string(root().join(page))?.replace('\r', "");
    for block in text.split("\n```").skip(1).step_by(2) {
        let (fence, contents) = block.split_once('\n').unwrap_or((block, ""));
        let Some((_, name)) = fence.split_once(' ') else { continue };
        if contents.lines().count() >= MOST_LINES {
            return Err(format!("{name} in {page} must have under {MOST_LINES} lines").into());
        }
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, format!("{contents}\n"))?;
    }
    Ok(())
}

/// Runs a program in its project's folder, and compares what it prints with the page.
pub fn check_output(program: &mut Command, folder: &Path) -> Result {
    let printed = output(program.current_dir(folder))?;
    if !printed.lines().eq(fs::read_to_string(folder.join(OUTPUT))?.lines()) {
        return Err(
            format!("{program:?} does not print what the manual shows, but:\n{printed}").into()
        );
    }
    Ok(())
}
