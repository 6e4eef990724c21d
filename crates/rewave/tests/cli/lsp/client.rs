//! A client of the language server over its real standard streams, for tests and benchmarks.

use std::{
    collections::VecDeque,
    io::{BufReader, BufWriter},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::{Value, json};

pub(crate) struct Client {
    pub(crate) server: Child,
    input: BufWriter<ChildStdin>,
    output: Receiver<Message>,
    /// What came while something else was awaited.
    pub(crate) notifications: VecDeque<Notification>,
    count: i32,
}

impl Client {
    pub(crate) fn start(command: &mut Command, capabilities: Value) -> Self {
        let mut server =
            command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut stdout).ok()?)
                .try_for_each(|it| sender.send(it).ok())
        });
        let input = BufWriter::new(server.stdin.take().unwrap());
        let mut client = Self { server, input, output, notifications: VecDeque::new(), count: 0 };
        client.request("initialize", json!({"capabilities": capabilities})).unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification { method: method.into(), params })
            .write(&mut self.input)
            .unwrap();
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.ask(method, params);
        self.answer()
    }

    pub(crate) fn ask(&mut self, method: &str, params: Value) -> i32 {
        self.count += 1;
        let request = Request { id: self.count.into(), method: method.into(), params };
        Message::from(request).write(&mut self.input).unwrap();
        self.count
    }

    /// That to the last request.
    pub(crate) fn answer(&mut self) -> Result<Value, ResponseError> {
        let response = std::iter::repeat_with(|| self.receive()).find_map(|it| it).unwrap();
        assert_eq!(response.id, self.count.into());
        response.response_result
    }

    fn receive(&mut self) -> Option<Response> {
        match self.output.recv_timeout(Duration::from_secs(300)).expect("the server is silent") {
            Message::Response(response) => return Some(response),
            Message::Notification(notification) => self.notifications.push_back(notification),
            Message::Request(it) => {
                Message::from(Response::new_ok(it.id, ())).write(&mut self.input).unwrap()
            }
        }
        None
    }

    /// The parameters of the next notification of a kind.
    pub(crate) fn wait_for(&mut self, method: &str) -> Value {
        loop {
            if let Some(at) = self.notifications.iter().position(|it| it.method == method) {
                return self.notifications.remove(at).unwrap().params;
            }
            assert!(self.receive().is_none(), "a response that nothing asked for");
        }
    }

    /// Gives the diagnostics.
    pub(crate) fn open(&mut self, uri: &str, text: &str) -> Value {
        let document = json!({"uri": uri, "languageId": "", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
        self.diagnostics()
    }

    pub(crate) fn diagnostics(&mut self) -> Value {
        self.wait_for("textDocument/publishDiagnostics")["diagnostics"].take()
    }

    /// Replaces what lies between two places, each a line and a column.
    pub(crate) fn edit(&mut self, uri: &str, from: [usize; 2], to: [usize; 2], text: &str) {
        self.count += 1;
        let change = json!({"range": range(from, to), "text": text});
        let document = json!({"uri": uri, "version": self.count});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }
}

pub(crate) fn range(from: [usize; 2], to: [usize; 2]) -> Value {
    let [start, end] =
        [from, to].map(|[line, character]| json!({"line": line, "character": character}));
    json!({"start": start, "end": end})
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = (self.server.kill(), self.server.wait());
    }
}
