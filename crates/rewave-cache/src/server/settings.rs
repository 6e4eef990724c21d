//! What the user says of a server. Nothing here that holds a credential can be printed.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::percent_decode_str;
use ureq::http::{HeaderValue, Uri};

use super::seal::MIN_SECRET;

pub struct ServerSettings {
    /// `http[s]://[USER:PASSWORD@]HOST[:PORT][/PATH]`.
    pub url: String,
    /// Signs entries. All who share them know it, and the server does not.
    pub secret: String,
    /// A bearer token.
    pub token: Option<String>,
    pub layout: Layout,
    pub access: Access,
    /// For one whole request. A download must begin within a fifth of it.
    pub timeout: Duration,
}

impl ServerSettings {
    pub fn new(url: String, secret: String) -> Self {
        Self {
            url,
            secret,
            token: None,
            layout: Layout::Subdirs,
            access: Access::ReadWrite,
            timeout: Duration::from_secs(10),
        }
    }
}

/// Where an entry lies below the URL. The names and their meanings are ccache's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Subdirs,
    Flat,
    /// Bazel's action cache, whose names need not be hashes of the content.
    Bazel,
}

impl Layout {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Subdirs => "subdirs",
            Self::Flat => "flat",
            Self::Bazel => "bazel",
        }
    }

    pub(super) fn path(self, name: &str) -> String {
        match self {
            Self::Subdirs => format!("{}/{}", &name[..2], &name[2..]),
            Self::Flat => name.into(),
            Self::Bazel => format!("ac/{name}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    ReadWrite,
    ReadOnly,
    /// Read only, for someone who is typing: waits are short, and a run of misses ends the asking.
    Interactive,
}

/// None repeats what it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    #[error("expected http[s]://[USER:PASSWORD@]HOST[:PORT][/PATH], with `/?#` percent-encoded")]
    Url,
    #[error(
        "a shared cache needs a secret of at least {MIN_SECRET} bytes, to sign its entries with; \
         make one with `openssl rand -hex 32`, and give it to every machine but the server"
    )]
    Secret,
    #[error("a token is printable ASCII, without spaces")]
    Token,
    #[error("give a token, or a user in the URL, but not both")]
    TwoCredentials,
}

pub(super) struct Endpoint {
    /// Without user info, and with a final slash.
    pub(super) url: String,
    pub(super) authorization: Option<HeaderValue>,
}

impl Endpoint {
    pub(super) fn parse(url: &str, token: Option<&str>) -> Result<Self, SettingsError> {
        let Some((scheme @ ("http" | "https"), rest)) = url.split_once("://") else {
            return Err(SettingsError::Url);
        };
        let (user_info, place) = rest.rsplit_once('@').unwrap_or(("", rest));
        // After a bare slash in a password, it is unclear which part is the host.
        if user_info.contains('/') || rest.contains(['?', '#']) {
            return Err(SettingsError::Url);
        }
        let url = format!("{scheme}://{}/", place.trim_end_matches('/'));
        if !url.parse().is_ok_and(|uri| has_host_and_valid_port(&uri)) {
            return Err(SettingsError::Url);
        }
        let authorization = match (user_info, token) {
            ("", None) => None,
            ("", Some(token)) => Some(bearer(token)?),
            (_, None) => Some(basic(user_info)?),
            (_, Some(_)) => return Err(SettingsError::TwoCredentials),
        };
        Ok(Self { url, authorization })
    }
}

/// [`Uri`] takes any text after a colon, which may be a password whose host was left out.
fn has_host_and_valid_port(uri: &Uri) -> bool {
    let Some(authority) = uri.authority() else { return false };
    let is_host_alone = authority.as_str() == authority.host();
    !authority.host().is_empty() && (is_host_alone || authority.port().is_some())
}

fn bearer(token: &str) -> Result<HeaderValue, SettingsError> {
    if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err(SettingsError::Token);
    }
    sensitive(&format!("Bearer {token}"))
}

fn basic(user_info: &str) -> Result<HeaderValue, SettingsError> {
    let mut pair: Vec<u8> = percent_decode_str(user_info).collect();
    if !user_info.contains(':') {
        pair.push(b':');
    }
    sensitive(&format!("Basic {}", BASE64_STANDARD.encode(pair)))
}

fn sensitive(text: &str) -> Result<HeaderValue, SettingsError> {
    let mut value = HeaderValue::from_str(text).map_err(|_| SettingsError::Token)?;
    value.set_sensitive(true);
    Ok(value)
}
