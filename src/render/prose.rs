//! Sentences, broken into lines between their words.

/// `text` after `start`, in lines of fewer than `width` letters where its words allow.
pub fn wrapped(text: &str, start: &str, indent: usize, width: usize) -> String {
    let (mut out, mut column) = (start.to_string(), start.chars().count());
    for (index, word) in text.split_whitespace().enumerate() {
        let length = word.chars().count();
        if index > 0 && column + 1 + length >= width {
            column = indent;
            out += &format!("\n{:indent$}", "");
        } else if index > 0 {
            column += 1;
            out.push(' ');
        }
        column += length;
        out += word;
    }
    out
}

/// `text` with only those lines wrapped that are longer than `width`.
pub fn fitted(text: &str, width: Option<usize>) -> String {
    let fit = |line: &str| match width.filter(|&width| line.chars().count() > width) {
        Some(width) => wrapped(line, "", 2, width),
        None => line.into(),
    };
    text.split('\n').map(fit).collect::<Vec<_>>().join("\n")
}
