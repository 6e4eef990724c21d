//! The language server, as editors use it.

mod client;

use std::{fs, process::Command};

use serde_json::{Value, json};

use self::client::{Client, range};
use crate::{MODULE, folder::Folder};

/// A server with one open document.
struct Editor {
    client: Client,
    folder: tempfile::TempDir,
    uri: String,
    text: String,
}

fn rewave() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rewave"));
    command.env_remove("REWAVE_REMOTE_URL");
    command
}

fn all(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).unwrap().clone()).collect()
}

impl Editor {
    fn open(name: &str, text: &str, capabilities: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut client =
            Client::start(rewave().env("REWAVE_CACHE_DIR", folder.path()), capabilities);
        let uri = format!("file://{}/{name}", folder.path().display());
        assert_eq!(client.open(&uri, text), json!([]));
        Self { client, folder, uri, text: text.into() }
    }

    fn ir() -> Self {
        Self::open("a%20b.ll", MODULE, json!({}))
    }

    /// Where some text first is, in UTF-16.
    fn place(&self, part: &str) -> [usize; 2] {
        let before = &self.text[..self.text.find(part).unwrap()];
        [before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count()]
    }

    /// Gives the diagnostics.
    fn replace(&mut self, old: &str, new: &str) -> Value {
        let [line, column] = self.place(old);
        self.client.edit(&self.uri, [line, column], [line, column + old.len()], new);
        self.text = self.text.replacen(old, new, 1);
        self.client.diagnostics()
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri});
        self.client.request(method, params).unwrap()
    }

    fn at(&mut self, method: &str, part: &str) -> Value {
        let position = range(self.place(part), [0, 0])["start"].take();
        self.ask(method, json!({"position": position, "context": {"includeDeclaration": true}}))
    }

    fn lenses(&mut self) -> Value {
        all(&self.ask("textDocument/codeLens", json!({})), "/command/title")
    }

    #[track_caller]
    fn expect_lens(&mut self, index: usize, parts: &[&str]) {
        let title = self.lenses()[index].take();
        assert!(parts.iter().all(|part| title.as_str().unwrap().contains(part)), "{title}");
    }

    fn hover(&mut self, part: &str) -> String {
        self.at("textDocument/hover", part)["contents"]["value"].as_str().unwrap().into()
    }

    fn calls(&mut self, part: &str, direction: &str) -> Value {
        let item = self.at("textDocument/prepareCallHierarchy", part)[0].take();
        self.client
            .request(&format!("callHierarchy/{direction}Calls"), json!({"item": item}))
            .unwrap()
    }
}

#[test]
fn figures_show_how_an_edit_moved_them_and_outlast_a_half_typed_callee() {
    let mut editor = Editor::ir();
    editor.expect_lens(1, &["VGPR 71,", "waves 7"]);
    assert_eq!(editor.replace("v70", "v100"), json!([]));
    editor.expect_lens(0, &["VGPR 71 -> 101"]);
    editor.expect_lens(1, &["VGPR 71 -> 101", "waves 7 -> 4"]);

    let found = editor.replace("mul", "mu");
    assert_eq!(all(&found, "/range"), json!([range([4, 7], [4, 9])]));
    assert_eq!(all(&found, "/code"), json!(["unreadable-ir"]));
    editor.expect_lens(1, &["VGPR 101,", "waves 4 (before the errors)"]);
    assert_eq!(editor.at("textDocument/definition", "%y\n")["range"], range([4, 2], [4, 4]));
    editor.replace("v100", "v70");
    assert_eq!(editor.replace("mu ", "mul "), json!([]));
    editor.expect_lens(1, &["VGPR 101 -> 71", "waves 4 -> 7"]);
}

#[test]
fn recursion_unknown_callees_and_spills_are_diagnosed() {
    let mut editor = Editor::ir();
    let mut expect = |old, new, part| {
        let found = editor.replace(old, new).to_string();
        assert!(found.contains(part), "{found}");
    };
    expect("mul i32 %x, 3", "call i32 @_Z6scaledi(i32 %x)", "reaches recursion");
    expect("attributes", "declare i32 @far(i32) attributes", "reaches recursion");
    expect("@_Z6scaledi(i32 %old", "@far(i32 %old", "`@far`, whose code is not in the input");
    let wide = "%w = load volatile <200 x i32>, ptr addrspace(1) %at \
        store volatile <200 x i32> %w, ptr addrspace(1) %at ret void";
    expect("ret void", wide, "VGPRs spilled");
}

#[test]
fn budgets_come_from_the_nearest_configuration() {
    let mut editor = Editor::ir();
    let file = editor.folder.path().join("rewave.toml");
    fs::write(&file, "[[budget]]\nname = 'scale'\nvgprs = 64\n").unwrap();
    let found = editor.client.diagnostics();
    assert_eq!(all(&found, "/range"), json!([range([9, 26], [9, 32])]));
    assert!(found[0]["message"].as_str().unwrap().contains("64"), "{found}");
    assert_eq!(editor.replace("v70", "v60"), json!([]));
}

#[test]
fn hover_explains_functions_and_values() {
    let mut editor = Editor::ir();
    let why = editor.hover("@scale(");
    assert!(why.contains("Occupancy") && why.contains("scaled(int)"), "{why}");
    assert_eq!(editor.hover("%id\n"), "i32 %id\nDivergent: it may differ between lanes.");
    assert_eq!(
        editor.hover("%data,"),
        "ptr addrspace(1) %data\nUniform: equal in all active lanes."
    );
    assert!(editor.hover("%x, 3").contains("Divergent"));
    assert!(editor.hover("#0").starts_with("attributes #0"));
    editor.replace("i32 %id\n", "i32 4\n");
    assert!(editor.hover("%at =").contains("Uniform"));
}

#[test]
fn live_registers_and_machine_code_are_mapped_to_lines() {
    let mut editor = Editor::ir();
    let hints = editor.ask("textDocument/inlayHint", json!({"range": range([9, 0], [17, 0])}));
    assert_eq!(hints.to_string().matches("peak").count(), 1, "{hints}");
    assert!(
        all(&hints, "/position")
            .as_array()
            .unwrap()
            .contains(&json!({"line": 12, "character": 39}))
    );

    let code = editor.at("rewave/machineCode", "%old =");
    let is_load = |it: &&Value| it["text"].as_str().unwrap().starts_with("global_load_dword");
    let load = code["instructions"].as_array().unwrap().iter().find(is_load).unwrap();
    assert_eq!((&code["function"], &load["line"]), (&json!("scale"), &json!(12)));
    assert_eq!(editor.ask("rewave/machineCode", json!({"function": "absent"})), Value::Null);
}

#[test]
fn navigation_in_ir() {
    let mut editor = Editor::ir();
    let lines = |found: Value| all(&found, "/range/start/line");
    assert_eq!(
        editor.at("textDocument/definition", "@_Z6scaledi(i32 %old")["range"],
        range([3, 18], [3, 29])
    );
    assert_eq!(lines(editor.at("textDocument/references", "%at\n")), json!([11, 12, 14]));
    assert_eq!(lines(editor.at("textDocument/references", "#0")), json!([3, 9, 18]));
    let symbols = editor.ask("textDocument/documentSymbol", json!({}));
    assert_eq!(all(&symbols, "/name"), json!(["scaled(int)", "scale"]));
    assert_eq!(
        all(&editor.ask("workspace/symbol", json!({"query": "Sd(i"})), "/name"),
        json!(["scaled(int)"])
    );
    let callers = editor.calls("@_Z6", "incoming");
    assert_eq!(callers[0]["fromRanges"], json!([range([13, 18], [13, 29])]));
    assert_eq!(all(&editor.calls("%old", "outgoing"), "/to/name"), json!(["scaled(int)"]));
}

#[test]
fn assembly_has_figures_and_navigation() {
    let input = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test_data/cli/scale.ll");
    let built = rewave().args(["llc", input, "-o", "-", "--no-cache"]).output().unwrap();
    let mut editor = Editor::open("k.s", &String::from_utf8(built.stdout).unwrap(), json!({}));
    editor.expect_lens(1, &["waves 7"]);
    let label = editor.place("_Z6scaledi:");
    assert_eq!(
        editor.at("textDocument/definition", "_Z6scaledi@rel32@lo")["range"],
        range(label, [label[0], 10])
    );
    assert_eq!(all(&editor.calls("_Z6scaledi:", "incoming"), "/from/name"), json!(["scale"]));
    let line = editor.place("s_endpgm")[0];
    assert_eq!(all(&editor.replace("s_endpgm", "s_end"), "/range/start/line"), json!([line]));
}

#[test]
fn assembly_is_audited_as_it_is_typed() {
    let text =
        ".type k,@function\nk:\nds_read_b32 v0, v1\ns_waitcnt 0\nv_rcp_f32 v2, v0\ns_endpgm\n";
    let mut editor = Editor::open("k.s", text, json!({}));
    let found = editor.replace("s_waitcnt 0", "");
    assert_eq!(all(&found, "/code"), json!(["wait"]));
    assert_eq!(all(&found, "/range"), json!([range([4, 0], [4, 9])]));

    let waiver = "waiver = [{ name = 'k', rules = ['read-before-wait'], reason = 'Meant.' }]";
    fs::write(editor.folder.path().join("rewave.toml"), waiver).unwrap();
    assert_eq!(editor.client.diagnostics(), json!([]));
    let found = editor.replace("s_endpgm", "v_mov_b32 v3, v2\ns_endpgm");
    assert_eq!(all(&found, "/code"), json!(["hazard"]));
}

#[test]
fn columns_are_counted_in_the_agreed_encoding() {
    let text = format!(
        "\u{feff}{}",
        MODULE.replace("  %y =", "  /*\u{1f600}*/ %y =").replace('\n', "\r\n")
    );
    for (encoding, column) in [("utf-8", 16), ("utf-16", 14), ("utf-32", 13)] {
        let mut editor =
            Editor::open("k.ll", &text, json!({"general": {"positionEncodings": [encoding]}}));
        editor.client.edit(&editor.uri, [4, column], [4, column + 3], "mu");
        assert_eq!(
            all(&editor.client.diagnostics(), "/range"),
            json!([range([4, column], [4, column + 2])])
        );
    }
}

#[test]
fn settings_apply_at_once_and_bad_ones_are_refused() {
    let mut editor = Editor::ir();
    let mut set = |settings: Value| {
        editor
            .client
            .notify("workspace/didChangeConfiguration", json!({"settings": {"rewave": settings}}));
    };
    set(json!({"mcpu": "gfx1"}));
    set(json!({"mcpu": "gfx90a", "figuresAsHints": true}));
    assert!(
        editor.client.wait_for("window/showMessage")["message"].as_str().unwrap().contains("gfx1")
    );
    assert!(editor.client.diagnostics().to_string().contains("is compiled for gfx90a"));
    assert_eq!(editor.lenses(), json!([]));
}

#[test]
fn bad_and_cancelled_requests_get_one_answer_each_and_the_server_carries_on() {
    let Editor { client, uri, .. } = &mut Editor::ir();
    let document = json!({"textDocument": {"uri": uri}});
    assert_eq!(client.request("textDocument/rename", json!({})).unwrap_err().code, -32601);
    assert_eq!(client.request("textDocument/hover", document.clone()).unwrap_err().code, -32602);
    let closed = json!({"textDocument": {"uri": "file:///closed.ll"}});
    assert_eq!(client.request("textDocument/codeLens", closed).unwrap(), Value::Null);
    client.edit(uri, [5, 0], [4, 0], "backwards");
    assert_eq!(client.wait_for("window/showMessage")["type"], 1);

    let id = client.ask("textDocument/codeLens", document.clone());
    client.notify("$/cancelRequest", json!({"id": id}));
    assert!(client.answer().err().is_none_or(|error| error.code == -32800));
    assert_eq!(client.request("shutdown", Value::Null).unwrap(), Value::Null);
    assert_eq!(client.request("textDocument/codeLens", document).unwrap_err().code, -32600);
    client.notify("exit", Value::Null);
    assert!(client.server.wait().unwrap().success());
}

/// The llc here never ends, so only a cancellation can answer.
#[cfg(unix)]
#[test]
fn slow_work_shows_progress_and_gives_way() {
    let mut editor = Editor::open("k.ll", MODULE, json!({"window": {"workDoneProgress": true}}));
    let llc = editor.folder.path().join("llc");
    rewave_fixtures::write_script(&llc, "[ \"$1\" = --version ] || exec sleep 600");
    let (client, document) = (&mut editor.client, json!({"textDocument": {"uri": editor.uri}}));
    let configure = |settings| json!({"settings": {"rewave": settings}});
    client.notifications.clear();
    client.notify(
        "workspace/didChangeConfiguration",
        configure(json!({"engine": "llvm", "llc": llc})),
    );
    while client.wait_for("$/progress")["value"]["kind"] != "begin" {}

    let id = client.ask("textDocument/codeLens", document.clone());
    client.notify("$/cancelRequest", json!({"id": id}));
    assert_eq!(client.answer().unwrap_err().code, -32800);
    client.ask("textDocument/codeLens", document);
    client.notify("workspace/didChangeConfiguration", configure(json!({})));
    assert_eq!(client.answer().unwrap_err().code, -32801);
    while client.wait_for("$/progress")["value"]["kind"] != "end" {}
}

/// The llc here always fails, so it has no figures to show.
#[cfg(unix)]
#[test]
fn figures_name_their_engine_and_never_pass_for_the_others() {
    let mut editor = Editor::ir();
    editor.expect_lens(1, &["native: VGPR 71,"]);
    let origin = |engine| json!({"engine": engine, "target": "gfx942"});
    assert_eq!(editor.ask("rewave/origin", json!({})), origin("native"));

    let llc = editor.folder.path().join("llc");
    rewave_fixtures::write_script(&llc, "[ \"$1\" = --version ]");
    let mut set = |engine| {
        let settings = json!({"settings": {"rewave": {"engine": engine, "llc": llc}}});
        editor.client.notify("workspace/didChangeConfiguration", settings);
        editor.client.diagnostics();
        (editor.ask("rewave/origin", json!({})), editor.lenses().as_array().unwrap().len())
    };
    assert_eq!(set("llvm"), (origin("llvm"), 0));
    assert_eq!(set("auto"), (origin("native"), 2));
}

#[test]
fn a_client_can_list_the_functions_at_a_place_and_tell_of_its_cursor() {
    let mut editor = Editor::ir();
    let position = json!({"line": 4, "character": 3});
    let cursor = json!({"textDocument": {"uri": editor.uri}, "position": position});
    editor.client.notify("rewave/cursor", cursor);
    let found = editor.ask("rewave/functions", json!({"position": position}));
    assert_eq!(all(&found, "/function"), json!(["_Z6scaledi"]));
    assert_eq!(all(&found, "/label"), json!(["scaled(int)"]));
    let code = editor.ask("rewave/machineCode", json!({"function": "_Z6scaledi"}));
    assert_eq!((&code["figures"], &code["engine"]), (&found[0]["figures"], &json!("native")));
    assert!(editor.client.notifications.iter().all(|it| it.method != "window/showMessage"));
}

#[test]
fn spirv_has_diagnostics() {
    let module = include_str!("../../../../../test_data/spirv/small.ll");
    let mut editor = Editor::open("k.ll", module, json!({}));
    let found = editor.replace("@_Z13get_global_idj(i32 0)", "@llvm.amdgcn.dispatch.id()");
    let message = "SPIR-V cannot express the AMDGPU intrinsic `llvm.amdgcn.dispatch.id`";
    assert_eq!(all(&found, "/message"), json!([message]));
    assert_eq!(found[0]["range"]["start"]["line"], editor.place("%id =")[0]);
}

#[test]
fn a_cpp_file_is_taken_up_while_its_flags_name_a_gpu() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = rewave();
    command.env("REWAVE_CACHE_DIR", folder.path()).env("CLANG", folder.path().join("absent"));
    let mut client = Client::start(&mut command, json!({}));
    let uri = format!("file://{}/k.cpp", folder.path().display());
    let document = json!({"uri": uri, "languageId": "cpp", "version": 0, "text": ""});
    client.notify("textDocument/didOpen", json!({"textDocument": document}));
    let lenses = client.request("textDocument/codeLens", json!({"textDocument": {"uri": uri}}));
    assert_eq!((lenses.unwrap(), client.notifications.len()), (Value::Null, 0));

    let database = folder.path().join("build/compile_commands.json");
    fs::create_dir(database.parent().unwrap()).unwrap();
    let entry = r#"[{"directory": "..", "file": "k.cpp", "command": "hipcc -c k.cpp"}]"#;
    fs::write(&database, entry).unwrap();
    assert!(client.diagnostics()[0]["message"].as_str().unwrap().contains("needs clang"));
    fs::write(&database, entry.replace("hipcc", "g++")).unwrap();
    while client.diagnostics() != json!([]) {}
}

#[test]
fn a_client_may_send_more_or_less_than_the_protocol_asks() {
    // Lua cannot tell an empty object from an empty list.
    let general = json!({"positionEncodings": ["utf-7", "utf-8"], "markdown": []});
    let hover = json!({"contentFormat": ["markdown"], "dynamicRegistration": "no"});
    let capabilities = json!({"general": general, "textDocument": {"hover": hover}, "window": []});
    let mut editor = Editor::open("k.ll", MODULE, capabilities);
    assert!(editor.hover("#0").starts_with("```text"));

    let position = json!({"line": 4, "character": 3});
    let uses = editor.ask("textDocument/references", json!({"position": position, "more": 1}));
    assert_eq!(all(&uses, "/range/start/line"), json!([6]));
    let hints_up_to = |editor: &mut Editor, end: Value| {
        let range = json!({"start": position, "end": {"line": end, "character": end}});
        editor.ask("textDocument/inlayHint", json!({"range": range}))
    };
    assert_eq!(hints_up_to(&mut editor, json!(f64::MAX)), hints_up_to(&mut editor, json!(100)));
    editor.client.notify("workspace/didChangeConfiguration", Value::Null);
    editor.expect_lens(0, &["VGPR 71"]);
    assert!(editor.client.notifications.iter().all(|it| it.method != "window/showMessage"));
}

#[test]
fn a_change_with_a_malformed_range_leaves_the_text_alone() {
    let mut editor = Editor::ir();
    let change = json!({"range": {"start": {"line": -1}}, "text": "x"});
    let document = json!({"uri": editor.uri, "version": 1});
    let params = json!({"textDocument": document, "contentChanges": [change]});
    editor.client.notify("textDocument/didChange", params);
    let message = editor.client.wait_for("window/showMessage")["message"].to_string();
    assert!(message.contains("`textDocument/didChange` is ignored"), "{message}");
    editor.expect_lens(0, &["VGPR 71"]);
}

#[test]
fn a_message_that_is_not_json_gets_an_error_and_the_next_an_answer() {
    let messages = [
        r#"{"jsonrpc": "2.0", "id": 1, "method": "initialize"}"#,
        r#"{"jsonrpc": "2.0", "id": 2, "meth"#,
        r#"{"jsonrpc": "2.0", "id": 3, "method": "textDocument/references", "params": 7}"#,
        r#"{"jsonrpc": "2.0", "id": 4, "method": "shutdown"}"#,
    ];
    let folder = Folder::new();
    let framed = messages.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    folder.write("messages", framed.concat());
    let input = fs::File::open(folder.path("messages")).unwrap();
    let output = folder.command("lsp").stdin(input).output().unwrap();
    assert!(output.status.success());

    let said = String::from_utf8(output.stdout).unwrap();
    for reply in [
        r#""id":null,"error":{"code":-32700"#,
        r#""id":3,"error":{"code":-32602"#,
        r#""id":4,"result":null"#,
    ] {
        assert!(said.contains(reply), "{said}");
    }
}
