//! What a launch has printed.

use super::format::{Arguments, format};

pub(super) const MAX_OUTPUT_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stream {
    Output,
    Error,
}

impl Stream {
    /// By the lowest bit of the word that starts each of HIP's messages.
    pub(super) fn of(control: u64) -> Stream {
        if control & 1 == 0 { Stream::Output } else { Stream::Error }
    }
}

/// Both streams, in the order in which they were written.
#[derive(Clone, Default)]
pub(super) struct Output {
    text: Vec<u8>,
    /// The latest message to standard error. It is held back, since a trap may follow and take it.
    last_error: Vec<u8>,
    /// Where in the text it belongs.
    last_error_at: usize,
    is_cut: bool,
}

impl Output {
    /// Gives the number of bytes, as `printf` does.
    pub(super) fn print(&mut self, stream: Stream, text: &[u8], arguments: Arguments<'_>) -> usize {
        let printed = format(text, arguments, MAX_OUTPUT_BYTES);
        let count = printed.len();
        match stream {
            Stream::Output => self.insert(self.text.len(), &printed),
            // Every lane that fails an assertion says the same.
            Stream::Error
                if printed == self.last_error && self.last_error_at == self.text.len() => {}
            Stream::Error => {
                self.release_last_error();
                self.last_error = printed;
                self.last_error_at = self.text.len();
            }
        }
        count
    }

    fn insert(&mut self, at: usize, bytes: &[u8]) {
        self.text.splice(at..at, bytes.iter().copied());
        self.is_cut |= self.text.len() > MAX_OUTPUT_BYTES;
        self.text.truncate(MAX_OUTPUT_BYTES);
    }

    fn release_last_error(&mut self) {
        let message = std::mem::take(&mut self.last_error);
        self.insert(self.last_error_at, &message);
    }

    /// Notes that some output was lost before it got here.
    pub(super) fn cut(&mut self) {
        self.is_cut = true;
    }

    pub(super) fn take_last_error(&mut self) -> Option<String> {
        let message = std::mem::take(&mut self.last_error);
        (!message.is_empty())
            .then(|| String::from_utf8_lossy(&message).trim_end().trim_end_matches('.').to_owned())
    }

    pub(super) fn finish(mut self) -> String {
        self.release_last_error();
        let mut text = String::from_utf8_lossy(&self.text).into_owned();
        if self.is_cut {
            let limit = MAX_OUTPUT_BYTES >> 20;
            text += &format!("\n[the rest is left out: a launch may print {limit} MiB]\n");
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_streams_keep_their_order() {
        let mut output = Output::default();
        // Capitals go to standard error.
        for letter in *b"AAbAcDe" {
            let stream = if letter.is_ascii_uppercase() { Stream::Error } else { Stream::Output };
            output.print(stream, &[letter], Arguments::Words(&[]));
        }
        assert_eq!(output.clone().finish(), "AbAcDe");
        assert_eq!(output.take_last_error().unwrap(), "D");
        assert_eq!(output.finish(), "AbAce");
    }

    #[test]
    fn output_beyond_the_limit_gives_way_to_a_note() {
        let mut output = Output::default();
        output.insert(0, &vec![b'.'; MAX_OUTPUT_BYTES - 2]);
        assert_eq!(output.print(Stream::Output, b"abcd", Arguments::Words(&[])), 4);
        output.print(Stream::Error, b"failed.\n", Arguments::Words(&[]));
        assert_eq!(output.take_last_error().unwrap(), "failed");
        assert!(
            output.finish().ends_with(".ab\n[the rest is left out: a launch may print 16 MiB]\n")
        );
    }
}
