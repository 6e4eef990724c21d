//! Runs a program, gives it its input and collects what it prints.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    path::PathBuf,
    process::{ChildStdout, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use crate::cleanup::Running;

/// How long a program is waited for before the caller is asked whether it is still wanted.
const POLL: Duration = Duration::from_millis(10);
/// A program that has closed its output is about to end.
const EXIT_POLL: Duration = Duration::from_micros(100);

/// What a program left when it ended.
pub struct Output {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot run {}: {cause}", program.display())]
pub struct CannotRun {
    program: PathBuf,
    cause: io::Error,
}

/// Runs a program to its end.
pub fn run(command: &mut Command, input: &[u8]) -> Result<Output, CannotRun> {
    run_polling(command, input, &|| {})
}

/// [`run`], with a call every few milliseconds that may unwind, which ends the program.
pub fn run_polling(
    command: &mut Command,
    input: &[u8],
    poll: &dyn Fn(),
) -> Result<Output, CannotRun> {
    let mut process = Process::start(command, input)?;
    loop {
        match process.wait_briefly()? {
            Some(output) => return Ok(output),
            None => poll(),
        }
    }
}

/// A program at work. It is ended when this is dropped, or when a signal ends rewave.
pub struct Process {
    program: PathBuf,
    running: Running,
    /// Gets the whole of standard output. That wakes us as the program ends, with no need to handle
    /// `SIGCHLD` in a process that may be a host's.
    reader: Receiver<io::Result<Vec<u8>>>,
    stdout: Option<Vec<u8>>,
    stderr: File,
}

impl Process {
    pub fn start(command: &mut Command, input: &[u8]) -> Result<Process, CannotRun> {
        let started = Self::try_start(command, input);
        started.map_err(|cause| CannotRun { program: command.get_program().into(), cause })
    }

    /// Input and standard error go through files, so that no full pipe can stall either side.
    fn try_start(command: &mut Command, input: &[u8]) -> io::Result<Process> {
        let stderr = tempfile::tempfile()?;
        command.stdin(file_holding(input)?).stdout(Stdio::piped()).stderr(stderr.try_clone()?);
        let running = Running::start(command)?;
        let reader = read_in_background(running.take_stdout().expect("it is piped"))?;
        Ok(Process { program: command.get_program().into(), running, reader, stdout: None, stderr })
    }

    /// `None` if it has not ended within a few milliseconds.
    pub fn wait_briefly(&mut self) -> Result<Option<Output>, CannotRun> {
        self.try_wait_briefly().map_err(|cause| CannotRun { program: self.program.clone(), cause })
    }

    fn try_wait_briefly(&mut self) -> io::Result<Option<Output>> {
        if self.stdout.is_none() {
            match self.reader.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                received => self.stdout = Some(received.map_err(io::Error::other)??),
            }
        }
        let Some(status) = self.running.try_wait()? else {
            thread::sleep(EXIT_POLL);
            return Ok(None);
        };
        let mut stderr = Vec::new();
        self.stderr.rewind()?;
        self.stderr.read_to_end(&mut stderr)?;
        let stderr = String::from_utf8_lossy(&stderr).into_owned();
        Ok(Some(Output { status, stdout: self.stdout.take().unwrap_or_default(), stderr }))
    }
}

fn file_holding(input: &[u8]) -> io::Result<Stdio> {
    if input.is_empty() {
        return Ok(Stdio::null());
    }
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

fn read_in_background(mut pipe: ChildStdout) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let read = pipe.read_to_end(&mut bytes);
        // Nobody listens for a program that was ended.
        _ = sender.send(read.map(|_| bytes));
    })?;
    Ok(receiver)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn more_than_a_pipe_holds_passes_through_every_stream() {
        let input = vec![b'x'; 1 << 20];
        let script = r#"text=$(cat); printf %s "$text" >&2; printf %s "$text"; exit 3"#;
        let output = run(&mut shell(script), &input).unwrap();
        assert_eq!(output.status.code(), Some(3));
        assert!(output.stdout == input && output.stderr.as_bytes() == input);
    }

    #[test]
    fn a_program_that_has_closed_its_output_can_still_be_given_up() {
        let mut process = Process::start(&mut shell("exec sleep 600 >&-"), b"").unwrap();
        while process.stdout.is_none() {
            assert!(process.wait_briefly().unwrap().is_none());
        }
        assert!(process.wait_briefly().unwrap().is_none());
    }
}
