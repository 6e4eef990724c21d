//! A server changes how much is computed, and never what comes out.

mod mock;

use std::{
    cell::Cell,
    fs,
    time::{Duration, SystemTime},
};

use rewave_cache::{
    Access, Cache, Failure, Layout, Server, ServerSettings, SettingsError, memoize,
};

use self::mock::{Manner, Mock};

const SECRET: &str = "sixteen or more bytes";
const OK: &[u8] = b"HTTP/1.1 200 OK\r\ncontent-length: 1000000000000\r\n\r\n";

/// A process on a machine whose folder is empty.
struct Machine {
    cache: Cache,
    folder: tempfile::TempDir,
}

fn settings(url: &str) -> ServerSettings {
    ServerSettings::new(url.into(), SECRET.into())
}

fn impatient(mock: &Mock) -> ServerSettings {
    ServerSettings { timeout: Duration::from_secs(2), ..settings(&mock.url) }
}

impl Machine {
    fn new(mock: &Mock) -> Self {
        Self::with(settings(&mock.url))
    }

    fn with(settings: ServerSettings) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path(), 1 << 32).with_server(Server::new(settings).unwrap());
        Self { cache, folder }
    }

    /// How many of the first `count` results it has to compute.
    fn computes(&self, count: u32) -> u32 {
        computes(&self.cache, count)
    }

    fn probe(&self) -> Result<(), Failure> {
        self.cache.server().unwrap().probe()
    }
}

fn computes(cache: &Cache, count: u32) -> u32 {
    let computed = Cell::new(0);
    for number in 0..count {
        let expected = format!("result {number}");
        let compute = || {
            computed.update(|it| it + 1);
            expected.clone()
        };
        assert_eq!(memoize(cache, number, |_| true, compute), expected);
    }
    computed.get()
}

#[test]
fn machines_share_results_in_each_layout() {
    let digits = |count| "#".repeat(count);
    let layouts = [
        (Layout::Subdirs, "/cache/", format!("##/{}", digits(62))),
        (Layout::Flat, "/cache/", digits(64)),
        (Layout::Bazel, "/cache/ac/", digits(64)),
    ];
    for (layout, prefix, shape) in layouts {
        let mock = Mock::new(Manner::Honest);
        let machine = || Machine::with(ServerSettings { layout, ..settings(&mock.url) });
        assert_eq!(machine().computes(2), 2);
        assert_eq!(mock.methods(), ["GET", "PUT", "GET", "PUT"]);
        let second = machine();
        assert_eq!(second.computes(2) + second.computes(2), 0);
        assert_eq!(mock.methods(), ["GET", "GET"], "a hit is kept in the folder");
        assert_eq!(mock.state().connections, 2);
        for path in mock.state().files.keys() {
            let name = path.strip_prefix(prefix).unwrap();
            assert_eq!(name.replace(|it| matches!(it, '0'..='9' | 'a'..='f'), "#"), shape);
        }
    }
}

#[test]
fn a_large_result_is_shared() {
    let mock = Mock::new(Manner::Honest);
    let large = "x".repeat(50 << 20);
    memoize(&Machine::new(&mock).cache, (), |_| true, || large.clone());
    assert!(memoize(&Machine::new(&mock).cache, (), |_| true, String::new) == large);
}

#[test]
fn a_local_cache_shares_the_folder_and_sends_nothing() {
    let mock = Mock::new(Manner::Honest);
    let machine = Machine::new(&mock);
    assert_eq!(computes(&machine.cache.local(), 3), 3);
    assert_eq!(machine.computes(3), 0);
    assert_eq!(mock.state().connections, 0);
}

#[test]
fn a_reader_writes_nothing_and_an_editor_soon_stops_asking() {
    let mock = Mock::new(Manner::Honest);
    Machine::new(&mock).computes(10);
    for (access, requests) in [(Access::ReadOnly, 30), (Access::Interactive, 14)] {
        mock.methods();
        let machine = Machine::with(ServerSettings { access, ..settings(&mock.url) });
        assert_eq!(machine.computes(30), 20);
        assert_eq!(mock.methods(), vec!["GET"; requests]);
        assert_eq!(machine.probe(), Ok(()));
        assert_eq!(mock.methods(), ["GET"]);
    }
}

#[test]
fn a_stale_result_is_replaced_in_both_tiers() {
    let mock = Mock::new(Manner::Honest);
    let [first, second] = [(); 2].map(|()| Machine::new(&mock));
    assert_eq!(memoize(&first.cache, (), |&it| it == 1, || 1), 1);
    assert_eq!(memoize(&second.cache, (), |&it| it == 2, || 2), 2);
    assert_eq!(memoize(&first.cache, (), |&it| it == 2, || 0), 2);
    assert_eq!(memoize(&first.cache.local(), (), |&it| it == 2, || 0), 2);
    assert_eq!(memoize(&first.cache, (), |&it| it == 3, || 0), 0);
    assert_eq!(memoize(&Machine::new(&mock).cache, (), |_| true, || 0), 2, "0 was not usable");
}

#[test]
fn a_changed_entry_is_a_miss_and_is_mended() {
    let mock = Mock::new(Manner::Honest);
    Machine::new(&mock).computes(1);
    let (path, entry) = mock.state().files.pop_first().unwrap();
    Machine::new(&mock).computes(2);
    mock.state().files.remove(&path);
    let (_, other_entry) = mock.state().files.pop_first().unwrap();

    // Another payload, with a checksum that fits it.
    let mut forged = entry.clone();
    *forged.last_mut().unwrap() = b'7';
    let checksum = blake3::hash(&forged[80..]);
    assert_eq!(blake3::hash(&entry[80..]), entry[16..48]);
    forged[16..48].copy_from_slice(checksum.as_bytes());

    let mut lies = vec![forged, other_entry, [&entry[..], b"more"].concat()];
    for place in 0..entry.len() {
        let mut flipped = entry.clone();
        flipped[place] ^= 1;
        lies.extend([flipped, entry[..place].to_vec()]);
    }
    for lie in lies {
        mock.state().files.insert(path.clone(), lie);
        assert_eq!(Machine::new(&mock).computes(1), 1);
        assert_eq!(Machine::new(&mock).computes(1), 0);
    }
}

#[test]
fn another_secret_signs_nothing() {
    let mock = Mock::new(Manner::Honest);
    let stranger = Machine::with(ServerSettings::new(mock.url.clone(), SECRET.to_uppercase()));
    memoize(&stranger.cache, 0_u32, |_| true, || String::from("wrong"));
    let (_, forged) = mock.state().files.pop_first().unwrap();
    Machine::new(&mock).computes(1);
    mock.state().files.values_mut().for_each(|file| file.clone_from(&forged));
    assert_eq!(Machine::new(&mock).computes(1), 1);
}

#[test]
fn an_endless_body_is_dropped_unread() {
    let mock = Mock::new(Manner::Honest);
    Machine::new(&mock).computes(1);
    let (_, entry) = mock.state().files.pop_first().unwrap();
    let not_found = b"HTTP/1.1 404 X\r\n\r\n".to_vec();
    for start in [OK.to_vec(), [OK, &entry].concat(), not_found] {
        mock.state().manner =
            Manner::Endless { start, filler: vec![0; 1 << 16], pause: Duration::from_millis(1) };
        mock.methods();
        assert_eq!(Machine::new(&mock).computes(1), 1);
        assert_eq!(mock.methods(), ["GET", "PUT"], "a miss, and no timeout");
    }
}

#[test]
fn a_server_that_fails_is_asked_once() {
    let dribble = |start: &[u8]| Manner::Endless {
        start: start.into(),
        filler: b"x".into(),
        pause: Duration::from_millis(100),
    };
    let failures = [
        Manner::Silent,
        dribble(b"HTTP/1.1 200 OK\r\nx: "),
        dribble(OK),
        Manner::Saying(Vec::new()),
        Manner::Saying(b"not HTTP\r\n\r\n".into()),
        Manner::Saying(OK.into()),
        Manner::Saying(b"HTTP/1.1 503 X\r\n\r\n".into()),
    ];
    for manner in failures {
        let mock = Mock::new(manner.clone());
        assert_eq!(Machine::with(impatient(&mock)).computes(200), 200);
        assert_eq!(mock.methods(), ["GET"], "{manner:?}");
    }
}

#[test]
fn a_slow_server_is_asked_a_few_times() {
    let mock = Mock::new(Manner::Slow(Duration::from_millis(300)));
    assert_eq!(Machine::new(&mock).computes(200), 200);
    assert!((2..=4).contains(&mock.methods().len()));
}

#[test]
fn later_processes_leave_a_silent_server_alone_for_a_while() {
    let mock = Mock::new(Manner::Silent);
    let first = Machine::with(impatient(&mock));
    first.computes(1);
    mock.state().manner = Manner::Honest;
    let next = || first.cache.local().with_server(Server::new(settings(&mock.url)).unwrap());
    computes(&next(), 2);
    assert_eq!(mock.methods(), ["GET"]);

    let mut paths = fs::read_dir(&first.folder).unwrap().map(|it| it.unwrap().path());
    let marker = fs::File::create(paths.find(|it| it.is_file()).unwrap()).unwrap();
    marker.set_modified(SystemTime::now() - Duration::from_secs(61)).unwrap();
    computes(&next(), 3);
    assert_eq!(mock.methods(), ["GET", "PUT"]);
}

#[test]
fn later_processes_also_leave_a_server_that_hangs_on_writes() {
    let mock = Mock::new(Manner::SilentToWrites);
    let first = Machine::with(impatient(&mock));
    first.computes(1);
    computes(&first.cache.local().with_server(Server::new(settings(&mock.url)).unwrap()), 2);
    assert_eq!(mock.methods(), ["GET", "PUT"]);
}

#[test]
fn a_refused_write_stops_only_writes_and_a_large_one_nothing() {
    for (status, methods) in [(403, "GET PUT GET"), (413, "GET PUT GET PUT")] {
        let mock = Mock::new(Manner::Refusing(status));
        let machine = Machine::new(&mock);
        machine.computes(2);
        assert_eq!(mock.methods().join(" "), methods);
        assert_eq!(machine.probe(), Err(Failure::WriteStatus(status)));
    }
    assert_eq!(Machine::new(&Mock::new(Manner::Refusing(200))).probe(), Err(Failure::Forgetful));
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Mock::new(Manner::Honest);
    for status in [301, 302, 307] {
        let answer = format!("HTTP/1.1 {status} X\r\nlocation: {}\r\n\r\n", elsewhere.url);
        let machine = Machine::new(&Mock::new(Manner::Saying(answer.into())));
        assert_eq!(machine.computes(1), 1);
        assert_eq!(machine.probe(), Err(Failure::ReadStatus(status)));
    }
    assert_eq!(elsewhere.state().connections, 0);
}

#[test]
fn credentials_are_sent_and_never_printed() {
    let mock = Mock::new(Manner::Honest);
    let bearer = ServerSettings { token: Some("hidden".into()), ..settings(&mock.url) };
    let basic = settings(&mock.url.replace("//", "//hidden:a%2Fb@"));
    for (settings, header) in [(bearer, "Bearer hidden"), (basic, "Basic aGlkZGVuOmEvYg==")] {
        let machine = Machine::with(settings);
        assert_eq!(machine.probe(), Ok(()));
        assert_eq!(mock.state().authorization.as_deref(), Some(header));
        let shown = format!("{}/ (subdirs, read and write)", mock.url);
        assert_eq!(machine.cache.server().unwrap().to_string(), shown);
        assert!(format!("{:?}", machine.cache).ends_with(&format!("server: Some({shown}) }}")));
    }
}

/// Making a server sends nothing.
#[test]
fn bad_settings_are_refused() {
    let error = |settings| Server::new(settings).err();
    for url in [
        "localhost/cache",
        "ftp://localhost",
        "http://",
        "http://:80",
        "http://local host",
        "http://localhost:password",
        "http://localhost:1/2@localhost",
        "http://localhost/?token=hidden",
    ] {
        assert_eq!(error(settings(url)), Some(SettingsError::Url), "{url}");
    }
    assert_eq!(error(settings("https://[::1]:8080")), None);
    let with = |url, token: &str| ServerSettings { token: Some(token.into()), ..settings(url) };
    assert_eq!(error(with("http://localhost", "a\r\nb: c")), Some(SettingsError::Token));
    assert_eq!(error(with("http://a:b@localhost", "c")), Some(SettingsError::TwoCredentials));
    let short = ServerSettings::new("http://localhost".into(), "short".into());
    assert_eq!(error(short), Some(SettingsError::Secret));
}
