//! A small HTTP server on loopback, which can be told to misbehave.

use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex, MutexGuard},
    thread,
    time::Duration,
};

#[derive(Clone, Debug, Default)]
pub(crate) enum Manner {
    #[default]
    Honest,
    /// Honest, after a wait.
    Slow(Duration),
    Silent,
    /// Never answers a `PUT`.
    SilentToWrites,
    /// Answers each `PUT` with this status.
    Refusing(u16),
    /// Answers everything with these bytes, and hangs up.
    Saying(Vec<u8>),
    /// Answers everything with `start`, and then `filler` for ever.
    Endless {
        start: Vec<u8>,
        filler: Vec<u8>,
        pause: Duration,
    },
}

#[derive(Default)]
pub(crate) struct State {
    pub(crate) manner: Manner,
    pub(crate) files: BTreeMap<String, Vec<u8>>,
    pub(crate) methods: Vec<String>,
    pub(crate) authorization: Option<String>,
    pub(crate) connections: usize,
}

pub(crate) struct Mock {
    pub(crate) url: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    pub(crate) fn new(manner: Manner) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/cache", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { manner, ..State::default() }));
        let mock = Self { url, state: state.clone() };
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                state.lock().unwrap().connections += 1;
                thread::spawn(move || serve(&stream, &state));
            }
        });
        mock
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Of the requests since the last call.
    pub(crate) fn methods(&self) -> Vec<String> {
        std::mem::take(&mut self.state().methods)
    }
}

fn serve(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    loop {
        let lines = (&mut reader).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
        let Some(first) = head.first() else { return Ok(()) };
        let words: Vec<&str> = first.split(' ').collect();
        let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
        let mut body = vec![0; header("content-length: ").map_or(0, |it| it.parse().unwrap())];
        reader.read_exact(&mut body)?;

        let manner = {
            let mut state = state.lock().unwrap();
            state.methods.push(words[0].into());
            state.authorization = header("authorization: ").map(Into::into);
            state.manner.clone()
        };
        match manner {
            Manner::Silent => return io::copy(&mut reader, &mut io::sink()).map(drop),
            Manner::SilentToWrites if words[0] == "PUT" => {
                return io::copy(&mut reader, &mut io::sink()).map(drop);
            }
            Manner::Saying(bytes) => return stream.write_all(&bytes),
            Manner::Endless { start, filler, pause } => {
                stream.write_all(&start)?;
                loop {
                    stream.write_all(&filler)?;
                    thread::sleep(pause);
                }
            }
            Manner::Slow(pause) => thread::sleep(pause),
            Manner::Honest | Manner::SilentToWrites | Manner::Refusing(_) => {}
        }
        let files = &mut state.lock().unwrap().files;
        let (status, body) = match (words[0], manner) {
            ("PUT", Manner::Refusing(status)) => (status, &b"no"[..]),
            ("PUT", _) => {
                files.insert(words[1].into(), body);
                (201, &b""[..])
            }
            _ => files.get(words[1]).map_or((404, &b"not found"[..]), |file| (200, file)),
        };
        let head = format!("HTTP/1.1 {status} X\r\ncontent-length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.as_bytes(), body].concat())?;
    }
}
