//! `GET` and `PUT`, to one host, by a deadline.

use std::{
    io::{self, Read},
    panic::AssertUnwindSafe,
    sync::{OnceLock, mpsc},
    thread,
    time::{Duration, Instant},
};

use ureq::{
    Agent, Body, RequestBuilder,
    http::{Response, StatusCode, header::AUTHORIZATION},
    tls::{Certificate, RootCerts, TlsConfig},
};

use super::settings::Endpoint;

/// A connection is used again only if its last body was read, which is worth it for a short one.
const MAX_IGNORED_BODY: u64 = 16 << 10;
const MAX_IDLE_CONNECTIONS: usize = 64;

/// Why a server is of no use. None holds text from the server, which could repeat a credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("does not answer in time")]
    Timeout,
    #[error("cannot be reached ({0})")]
    Unreachable(io::ErrorKind),
    #[error("has a name that is not found")]
    UnknownHost,
    #[error("has no trusted certificate, or does not speak TLS")]
    Tls,
    #[error("does not speak HTTP")]
    Protocol,
    #[error("answers a read with status {0}")]
    ReadStatus(u16),
    #[error("answers a write with status {0}")]
    WriteStatus(u16),
    #[error("does not give back what was written")]
    Forgetful,
}

fn failure(error: ureq::Error) -> Failure {
    match error {
        ureq::Error::Timeout(_) => Failure::Timeout,
        ureq::Error::HostNotFound => Failure::UnknownHost,
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => Failure::Tls,
        ureq::Error::ConnectionFailed => Failure::Unreachable(io::ErrorKind::NotConnected),
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::InvalidData => Failure::Tls,
        ureq::Error::Io(error) => Failure::Unreachable(error.kind()),
        _ => Failure::Protocol,
    }
}

pub(super) struct Client {
    endpoint: Endpoint,
    timeout: Duration,
    /// Made on first use, since a build that finds everything on disk need not read certificates.
    agent: OnceLock<AssertUnwindSafe<Agent>>,
}

impl Client {
    pub(super) fn new(endpoint: Endpoint, timeout: Duration) -> Self {
        Self { endpoint, timeout, agent: OnceLock::new() }
    }

    pub(super) fn url(&self) -> &str {
        &self.endpoint.url
    }

    /// `None` if there is no such file, or `read` makes nothing of it.
    pub(super) fn get<T: Send + 'static>(
        &self,
        path: &str,
        read: impl FnOnce(&mut dyn Read) -> io::Result<Option<T>> + Send + 'static,
    ) -> Result<Option<T>, Failure> {
        let request = self.authorize(self.agent().get(format!("{}{path}", self.url())));
        let finish = |mut response: Response<Body>| match response.status() {
            StatusCode::OK => {
                read(&mut response.body_mut().as_reader()).map_err(|error| failure(error.into()))
            }
            StatusCode::NOT_FOUND => {
                drain(response);
                Ok(None)
            }
            status => Err(Failure::ReadStatus(status.as_u16())),
        };
        self.exchange(self.timeout / 5, || request.call(), finish)
    }

    pub(super) fn put(&self, path: &str, body: Vec<u8>) -> Result<(), Failure> {
        let request = self.authorize(self.agent().put(format!("{}{path}", self.url())));
        let send = move || request.content_type("application/octet-stream").send(&body[..]);
        self.exchange(self.timeout, send, |response| {
            let status = response.status();
            drain(response);
            if status.is_success() { Ok(()) } else { Err(Failure::WriteStatus(status.as_u16())) }
        })
    }

    /// The work is on a thread that can be left behind. A socket's timeout starts afresh with each
    /// byte, so only this holds a server to the deadlines at every stage.
    fn exchange<T: Send + 'static>(
        &self,
        time_to_answer: Duration,
        send: impl FnOnce() -> Result<Response<Body>, ureq::Error> + Send + 'static,
        finish: impl FnOnce(Response<Body>) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let start = Instant::now();
        let (answered, answer) = mpsc::channel();
        let (finished, result) = mpsc::channel();
        let work = move || {
            let response = send().map_err(failure);
            if answered.send(()).is_ok() {
                _ = finished.send(response.and_then(finish));
            }
        };
        thread::Builder::new().spawn(work).map_err(|error| Failure::Unreachable(error.kind()))?;
        answer.recv_timeout(time_to_answer).map_err(|_| Failure::Timeout)?;
        let time_left = self.timeout.saturating_sub(start.elapsed());
        result.recv_timeout(time_left).map_err(|_| Failure::Timeout)?
    }

    fn authorize<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match &self.endpoint.authorization {
            Some(value) => request.header(AUTHORIZATION, value),
            None => request,
        }
    }

    fn agent(&self) -> &Agent {
        self.agent.get_or_init(|| {
            let mut config = Agent::config_builder()
                // Either would take a request, and its credential, to a host that was not named.
                .max_redirects(0)
                .proxy(None)
                .http_status_as_error(false)
                .timeout_global(Some(self.timeout))
                .max_idle_connections(MAX_IDLE_CONNECTIONS)
                .max_idle_connections_per_host(MAX_IDLE_CONNECTIONS)
                .user_agent(concat!("rewave/", env!("CARGO_PKG_VERSION")));
            if self.url().starts_with("https:") {
                // The other provider is several times as large, which every start would pay for.
                #[expect(deprecated, reason = "it lacks only post-quantum key exchange")]
                let cryptography = rustls::crypto::ring::default_provider().into();
                let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography);
                config = config.tls_config(tls.root_certs(roots()).build());
            }
            AssertUnwindSafe(config.build().into())
        })
    }
}

/// The system's, where a company's own authority is found, or else Mozilla's.
fn roots() -> RootCerts {
    let found = rustls_native_certs::load_native_certs().certs;
    if found.is_empty() {
        return RootCerts::WebPki;
    }
    found.iter().map(|it| Certificate::from_der(it).to_owned()).into()
}

fn drain(mut response: Response<Body>) {
    _ = io::copy(&mut response.body_mut().as_reader().take(MAX_IGNORED_BODY), &mut io::sink());
}
