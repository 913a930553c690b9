//! Ways to run upstar, and to read what it prints.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use upstar::Session;

/// Blockbusting as people paste it, with no indentation.
pub const BLOCKBUSTING: &str = "\
LL(0) := 1;
LL(n_) := { seq(LL(k)+LL(n-k-1), k=0..n-1)
| seq(LR(k)+LR(n-k-1), k=0..n-1) };
LR(n_) := { seq(LL(k)+LR(n-k-1), k=0..n-1)
| seq(LR(k)+RR(n-k-1), k=0..n-1) };
RR(n_) := { seq(LR(k)+LR(n-k-1), k=0..n-1)
| seq(RR(k)+RR(n-k-1), k=0..n-1) };
";

/// The value of `LL(20)`, computed by CGSuite 0.6.1.
pub const LL_20: &str = "{7*|6*||5|||4*}";

/// A session whose failures fail the test.
pub struct Sheet(pub Session);

impl Sheet {
    pub fn new(definitions: &str) -> Sheet {
        let mut sheet = Sheet(Session::new());
        sheet.run(definitions);
        sheet
    }

    #[track_caller]
    pub fn run(&mut self, text: &str) -> String {
        match self.0.run(text) {
            Ok(printed) => printed,
            Err(error) => panic!("{text}\n{error}"),
        }
    }

    #[track_caller]
    pub fn holds(&mut self, claim: &str) -> bool {
        self.run(claim).parse().expect("a claim is true or false")
    }

    #[track_caller]
    pub fn check(&mut self, claim: &str) {
        assert!(self.holds(claim), "{claim}");
    }

    /// Each item of a list, as it prints.
    #[track_caller]
    pub fn items(&mut self, list: &str) -> Vec<String> {
        self.run(&format!("for each in {list} do each >> out; od")).lines().map(String::from).collect()
    }

    /// The message of the error that `text` must end in.
    #[track_caller]
    pub fn error(&mut self, text: &str) -> String {
        self.0.run(text).expect_err(text).message().into()
    }
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a folder of the project that have an extension, in order.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(in_project(folder)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!paths.is_empty(), "no .{extension} file in {folder}");
    paths.sort();
    paths
}

/// A path as a string of the language.
pub fn quoted(path: &Path) -> String {
    format!("\"{}\"", path.display().to_string().replace('\\', "\\\\"))
}

pub fn upstar(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_upstar"));
    command.args(arguments);
    command
}

/// Standard output and standard error as one stream, and the exit status. It runs in a scratch folder.
pub fn transcript(mut command: Command, input: impl AsRef<[u8]>) -> (String, i32) {
    let (folder, (mut reader, writer)) = (tempfile::tempdir().unwrap(), io::pipe().unwrap());
    if command.get_current_dir().is_none() {
        command.current_dir(&folder);
    }
    let mut child = command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let (mut stdin, input, mut printed) = (child.stdin.take().unwrap(), input.as_ref(), String::new());
    std::thread::scope(|scope| {
        // It may rightly end before it has read everything.
        scope.spawn(move || stdin.write_all(input).is_ok());
        reader.read_to_string(&mut printed).unwrap();
    });
    let status = child.wait().unwrap();
    let code = status.code().unwrap_or_else(|| panic!("{status}\n{printed}"));
    (printed, code)
}

/// What the command prints for a piped input.
pub fn piped(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    transcript(upstar(arguments), input).0
}

pub fn errors(printed: &str) -> Vec<&str> {
    printed.lines().filter(|line| line.starts_with("error:")).collect()
}
