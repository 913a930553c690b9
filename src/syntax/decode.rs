//! Turns bytes into lines, whatever encoding and line endings they were saved with.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io::{self, ErrorKind, Read};

const CHUNK: usize = 1 << 14;

pub struct Decoder<R> {
    input: R,
    /// `None` until the first bytes are seen; then the decoder for UTF-16, if that is what they are.
    wide: Option<Option<encoding_rs::Decoder>>,
    /// Read, but not yet given out from `start` on.
    pending: Vec<u8>,
    start: usize,
    after_return: bool,
    ended: bool,
}

impl<R: Read> Decoder<R> {
    pub fn new(input: R) -> Decoder<R> {
        Decoder { input, wide: None, pending: Vec::new(), start: 0, after_return: false, ended: false }
    }

    /// The next line. `may_take` is asked before a long line takes more memory.
    pub fn line(&mut self, may_take: &mut dyn FnMut(usize) -> bool) -> io::Result<Option<String>> {
        let mut searched = 0;
        let end = loop {
            if self.after_return && self.start < self.pending.len() {
                self.start += usize::from(self.pending[self.start] == b'\n');
                self.after_return = false;
            }
            let rest = &self.pending[self.start..];
            if let Some(length) = rest[searched..].iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
                break self.start + searched + length;
            }
            searched = rest.len();
            match (self.ended, searched) {
                (true, 0) => return Ok(None),
                (true, _) => break self.pending.len(),
                _ if searched > CHUNK
                    && self.pending.capacity() - self.pending.len() < 3 * CHUNK
                    && !may_take(2 * searched) =>
                {
                    (self.ended, self.pending, self.start) = (true, Vec::new(), 0);
                    return Err(io::Error::other("a line is too long to read within the memory limit"));
                }
                _ => self.fill().inspect_err(|_| self.ended = true)?,
            }
        };
        let bytes = &self.pending[self.start..end];
        // What is not UTF-8 is taken as Latin-1, in the form that Windows writes it.
        let line = str::from_utf8(bytes)
            .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(), String::from);
        self.after_return = self.pending.get(end) == Some(&b'\r');
        self.start = (end + 1).min(self.pending.len());
        Ok(Some(line))
    }

    fn fill(&mut self) -> io::Result<()> {
        self.pending.drain(..std::mem::take(&mut self.start));
        let mut chunk = [0; CHUNK];
        let mut length = self.read(&mut chunk)?;
        if self.wide.is_none() {
            if matches!(chunk[..length], [0xFE | 0xFF]) {
                length += self.read(&mut chunk[1..])?;
            }
            self.wide = Some(sniff(&chunk[..length])?.map(Encoding::new_decoder));
        }
        self.ended = length == 0;
        match &mut self.wide {
            Some(Some(decoder)) => {
                let mut text = String::with_capacity(2 * CHUNK);
                let _ = decoder.decode_to_string(&chunk[..length], &mut text, self.ended);
                self.pending.extend(text.bytes());
            }
            _ => self.pending.extend(&chunk[..length]),
        }
        Ok(())
    }

    fn read(&mut self, chunk: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.input.read(chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

/// Which UTF-16 the first bytes are in, if either.
fn sniff(bytes: &[u8]) -> io::Result<Option<&'static Encoding>> {
    let refuse = |cause: &str| Err(io::Error::new(ErrorKind::InvalidData, cause));
    let zeros = [0, 1].map(|parity| bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count());
    let mostly =
        |parity: usize| zeros[parity] >= 2 && 3 * zeros[parity] > bytes.len() && 8 * zeros[1 - parity] < zeros[parity];
    let controls = bytes.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => refuse("it is UTF-32; save it as UTF-8"),
        [0xFF, 0xFE, ..] => Ok(Some(UTF_16LE)),
        [0xFE, 0xFF, ..] => Ok(Some(UTF_16BE)),
        _ if mostly(1) => Ok(Some(UTF_16LE)),
        _ if mostly(0) => Ok(Some(UTF_16BE)),
        _ if bytes.starts_with(b"{\\rtf") => refuse("it is rich text; save it as plain text"),
        _ if controls >= 8 && 32 * controls > bytes.len() => {
            refuse("it is a binary file, not text; save scripts as plain text")
        }
        _ => Ok(None),
    }
}
