//! The file in which a prompt keeps its definitions, for `--resume`.
//!
//! Each prompt has a file of its own, and holds a lock beside it for as long as it lives.

use super::runner::{Ending, Runner};
use crate::eval::counted;
use etcetera::BaseStrategy;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The files of older prompts than this are removed.
const KEPT: usize = 100;
/// A variable that takes more work to write than this, about half a second, would make the prompt drag.
const STEPS_FOR_A_VARIABLE: i64 = 10_000_000;

/// The platform's usual folder for our data, made if need be.
pub fn data_folder() -> Option<PathBuf> {
    let folder = etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("upstar");
    fs::create_dir_all(folder.join("worksheets")).ok().map(|()| folder)
}

/// The saved worksheets, newest first, each with whether its prompt is still open.
fn saved() -> Vec<(PathBuf, bool)> {
    let entries =
        data_folder().and_then(|folder| fs::read_dir(folder.join("worksheets")).ok()).into_iter().flatten().flatten();
    let mut files: Vec<_> = entries
        .filter(|entry| entry.path().extension().is_some_and(|extension| extension == "cgs"))
        .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
        .collect();
    files.sort_by(|a, b| b.cmp(a));
    let is_open = |path: &Path| {
        File::open(path.with_extension("lock"))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    };
    files.into_iter().map(|(_, path)| (path.clone(), is_open(&path))).collect()
}

/// Runs the newest file whose prompt has ended, or failing that the newest.
pub fn resume(runner: &mut Runner) -> Ending {
    let files = saved();
    let Some((path, _)) = files.iter().find(|(_, is_open)| !is_open).or(files.first()) else {
        runner.console.note("there is nothing to resume: no prompt has saved a definition yet");
        return Ending::Finished;
    };
    let ending = runner.run_file(path);
    let names = counted(runner.worksheet.signatures().count(), "name");
    runner.console.note(&format!("resumed {names} from {}", path.display()));
    ending
}

#[derive(Default)]
pub struct Autosave {
    /// Made with the first definition, so that an idle prompt does not hide an earlier one's work.
    file: Option<(PathBuf, File)>,
    revision: u64,
    script: String,
    /// What the user was last told is wrong, so that it is said once.
    trouble: Option<String>,
}

impl Autosave {
    pub fn update(&mut self, runner: &mut Runner) {
        let calc = &mut runner.worksheet.interpreter;
        if calc.revision() == self.revision || self.file.is_none() && calc.globals.defined().next().is_none() {
            return;
        }
        calc.budget().restart();
        let trouble = match calc.saved_script(STEPS_FOR_A_VARIABLE) {
            Ok((script, left_out)) => {
                self.revision = calc.revision();
                let written = if script == self.script {
                    Ok(())
                } else {
                    self.path().and_then(|path| calc.host.save(&path, &script))
                };
                self.script = if written.is_ok() { script } else { String::new() };
                let partial = (!left_out.is_empty()).then(|| {
                    format!("--resume will not restore {}, being very large or out of date", left_out.join(", "))
                });
                written.err().map(|cause| format!("the definitions cannot be kept for --resume: {cause}")).or(partial)
            }
            Err(error) => calc
                .recover(error)
                .map(|failure| format!("the definitions were not kept for --resume this time: {}", failure.message)),
        };
        if let Some(new) = trouble.as_ref().filter(|_| trouble != self.trouble) {
            runner.console.note(new);
        }
        self.trouble = trouble;
    }

    fn path(&mut self) -> io::Result<PathBuf> {
        if let Some((path, _)) = &self.file {
            return Ok(path.clone());
        }
        for (old, _) in saved().into_iter().skip(KEPT - 1).filter(|(_, is_open)| !is_open) {
            let _ = (fs::remove_file(old.with_extension("lock")), fs::remove_file(old));
        }
        let folder =
            data_folder().ok_or_else(|| io::Error::other("there is no folder for data that can be written"))?;
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let path = folder.join(format!("worksheets/{seconds}-{:08x}.cgs", fastrand::u32(..)));
        let lock = File::create(path.with_extension("lock"))?;
        // Some network file systems have no locks. The file is still ours alone, by its name.
        let _ = lock.try_lock();
        self.file = Some((path.clone(), lock));
        Ok(path)
    }
}
