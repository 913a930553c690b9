//! All that each example prints, and each kind of error. `cargo insta review` accepts a change.

use crate::support::{errors, files, in_project, piped, transcript, upstar};

#[test]
fn examples() {
    for path in files("examples", "cgs") {
        let (printed, status) = transcript(upstar(&[path.to_str().unwrap()]), "");
        assert_eq!(status, 0, "{printed}");
        insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), printed);
    }
}

/// Each paragraph of the file holds one mistake, after which the worksheet must go on.
#[test]
fn each_kind_of_error() {
    let mut shown = String::new();
    for mistake in std::fs::read_to_string(in_project("tests/mistakes.txt")).unwrap().trim_end().split("\n\n") {
        let printed = piped(&["--max-depth", "1000"], format!("kept := 42;\n{mistake}\nkept\n"));
        assert!(errors(&printed).len() == 1 && printed.ends_with("\n42\n"), "{mistake}\n{printed}");
        shown += &printed.replace("\n42\n", "\n\n");
    }
    insta::assert_snapshot!("errors", shown);
}
