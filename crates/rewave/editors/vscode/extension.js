// Starts `rewave lsp`, and shows a function's machine code beside its text.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { render } = require("./listing");

const SCHEME = "rewave-code";

let client;

/** The open listings. The query of each URI holds the document and the function that it shows. */
class Listings {
  changed = new vscode.EventEmitter();
  onDidChange = this.changed.event;
  lines = new Map();
  highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightBackground"),
  });

  async provideTextDocumentContent(uri) {
    const [source, name] = JSON.parse(uri.query);
    const code = await client.sendRequest("rewave/machineCode", { textDocument: { uri: source }, function: name });
    const { text, lines } = render(code);
    this.lines.set(uri.query, lines);
    return text;
  }

  /** A lens gives both arguments. Without them, it shows the function at the cursor. */
  async show(source, name) {
    const editor = vscode.window.activeTextEditor;
    if (name === undefined && editor) {
      const params = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
      [source, name] = [params.textDocument.uri, (await client.sendRequest("rewave/machineCode", params))?.function];
    }
    if (name === undefined) {
      return vscode.window.showInformationMessage("There is no compiled function here.");
    }
    const path = `/${name.replace(/[^\w.]/g, "_").slice(0, 60)}.amdgcn`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify([source, name]) });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  /** The server publishes diagnostics whenever a document has been compiled again. */
  refresh(source) {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME && JSON.parse(uri.query)[0] === source.toString()) {
        this.changed.fire(uri);
      }
    }
  }

  /** Marks, on the other side, what belongs to the line at the cursor. */
  follow(active) {
    const editors = vscode.window.visibleTextEditors;
    editors.forEach((editor) => editor.setDecorations(this.highlight, []));
    for (const listing of editors.filter((editor) => editor.document.uri.scheme === SCHEME)) {
      const { query } = listing.document.uri;
      const source = editors.find((editor) => editor.document.uri.toString() === JSON.parse(query)[0]);
      const [lines, cursor] = [this.lines.get(query) ?? [], active.selection.active.line];
      if (active === source) {
        this.mark(listing, lines.flatMap((line, row) => (line === cursor ? [row] : [])));
      } else if (active === listing && source && typeof lines[cursor] === "number") {
        this.mark(source, [lines[cursor]]);
      }
    }
  }

  mark(editor, rows) {
    const ranges = rows.map((row) => new vscode.Range(row, 0, row, 0));
    editor.setDecorations(this.highlight, ranges);
    if (ranges.length > 0) {
      editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}

async function activate(context) {
  const [settings, listings] = [vscode.workspace.getConfiguration("rewave"), new Listings()];
  client = new LanguageClient(
    "rewave",
    { command: settings.get("path"), args: ["lsp"] },
    {
      documentSelector: [
        { scheme: "file", pattern: "**/*.{ll,llir,amdgcn,hip,cu,cl,c,cc,cpp,cxx,s}" },
        { scheme: "untitled", language: "llvm" },
      ],
      initializationOptions: JSON.parse(JSON.stringify(settings)),
      synchronize: { configurationSection: "rewave" },
      middleware: {
        handleDiagnostics(uri, diagnostics, next) {
          next(uri, diagnostics);
          listings.refresh(uri);
        },
      },
    },
  );
  context.subscriptions.push(
    listings.changed,
    listings.highlight,
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, listings),
    vscode.commands.registerCommand("rewave.showMachineCode", (source, name) => listings.show(source, name)),
    vscode.window.onDidChangeTextEditorSelection((event) => listings.follow(event.textEditor)),
  );
  await client.start();
}

function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
