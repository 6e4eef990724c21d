// Shows a function's machine code beside its text.

const vscode = require("vscode");
const { render } = require("./listing");

/** @import { LanguageClient, Position } from "vscode-languageclient/node" */
/** @import { Listing } from "./listing" */
/** @import { Choice, MachineCode } from "./protocol" */

const SCHEME = "rewave-code";

/**
 * The query of a listing's URI holds the document and the function that it shows.
 * @param {vscode.Uri} uri
 * @returns {{ source: string, symbol: string }}
 */
function subjectOf(uri) {
  return JSON.parse(uri.query);
}

/** @implements {vscode.TextDocumentContentProvider} */
class Listings {
  /** @type {vscode.EventEmitter<vscode.Uri>} */
  #changed = new vscode.EventEmitter();
  onDidChange = this.#changed.event;
  /** @type {Map<string, Listing>} By the query of the URI. */
  #open = new Map();
  #highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.wordHighlightStrongForeground"),
  });
  #client;

  /**
   * @param {LanguageClient} client
   * @param {vscode.ExtensionContext} context
   */
  constructor(client, context) {
    this.#client = client;
    context.subscriptions.push(
      this.#changed,
      this.#highlight,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.workspace.onDidCloseTextDocument((document) => {
        // This also comes when a document is given its language.
        if (document.isClosed) {
          this.#open.delete(document.uri.query);
        }
      }),
      vscode.commands.registerCommand("rewave.showMachineCode", this.#show, this),
      vscode.window.onDidChangeTextEditorSelection((event) => this.#follow(event.textEditor, event.kind !== undefined)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme === SCHEME) {
          this.#follow(vscode.window.activeTextEditor, false);
        }
      }),
    );
  }

  /**
   * @param {vscode.Uri} uri
   * @returns {Promise<string>}
   */
  async provideTextDocumentContent(uri) {
    const { source, symbol } = subjectOf(uri);
    try {
      this.#open.set(uri.query, render(await this.#code(source, symbol)));
    } catch (error) {
      // An edit has overtaken the request, and a refresh will follow it.
      if (!this.#open.has(uri.query)) {
        throw error;
      }
    }
    return this.#open.get(uri.query)?.text ?? "";
  }

  /** @param {vscode.Uri} source A document that has been compiled again. */
  refresh(source) {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === SCHEME && subjectOf(uri).source === source.toString()) {
        this.#changed.fire(uri);
      }
    }
  }

  /**
   * @param {string} uri
   * @param {string} symbol
   * @returns {Promise<MachineCode | null>}
   */
  #code(uri, symbol) {
    return this.#client.sendRequest("rewave/machineCode", { textDocument: { uri }, function: symbol });
  }

  /**
   * A lens gives both arguments. Without them, it is the cursor's place.
   * @param {string} [source]
   * @param {string | Position} [subject] A symbol, or a place.
   */
  async #show(source, subject) {
    if (source === undefined || subject === undefined) {
      const editor = vscode.window.activeTextEditor;
      if (!editor) {
        return;
      }
      source = editor.document.uri.toString();
      subject = this.#client.code2ProtocolConverter.asPosition(editor.selection.active);
    }
    const symbol = typeof subject === "string" ? subject : await this.#choose(source, subject);
    if (symbol === undefined) {
      return;
    }
    // The path is only the title of the tab.
    const name = (await this.#code(source, symbol))?.name ?? symbol;
    const path = `/${name.replace(/[/\\]/g, "_").slice(0, 60)}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: JSON.stringify({ source, symbol }) });
    const document = await vscode.languages.setTextDocumentLanguage(await vscode.workspace.openTextDocument(uri), "amdgpu");
    const shown = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.scheme === SCHEME);
    const viewColumn = shown?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(document, { viewColumn, preserveFocus: true });
    this.#follow(vscode.window.activeTextEditor, false);
  }

  /**
   * Asks the user only if several functions have the place.
   * @param {string} uri
   * @param {Position} position
   * @returns {Promise<string | undefined>} A symbol.
   */
  async #choose(uri, position) {
    /** @type {Choice[] | null} */
    const choices = await this.#client.sendRequest("rewave/functions", { textDocument: { uri }, position });
    if (!choices?.length) {
      void vscode.window.showInformationMessage("There is no compiled function here.");
      return undefined;
    }
    if (choices.length === 1) {
      return choices[0].function;
    }
    const items = choices.map((it) => ({ label: it.label, detail: it.figures, symbol: it.function }));
    const placeHolder = "Show the machine code of which? The worst figures come first.";
    return (await vscode.window.showQuickPick(items, { placeHolder }))?.symbol;
  }

  /**
   * Marks, on the other side, what belongs to the line at the cursor.
   * @param {vscode.TextEditor | undefined} active
   * @param {boolean} mayScroll
   */
  #follow(active, mayScroll) {
    if (!active || active !== vscode.window.activeTextEditor) {
      return;
    }
    const editors = vscode.window.visibleTextEditors;
    editors.forEach((editor) => editor.setDecorations(this.#highlight, []));
    const cursor = active.selection.active.line;
    for (const listing of editors.filter((editor) => editor.document.uri.scheme === SCHEME)) {
      const { uri } = listing.document;
      const source = editors.find((editor) => editor.document.uri.toString() === subjectOf(uri).source);
      const lines = this.#open.get(uri.query)?.lines ?? [];
      const line = lines[cursor];
      if (active === source) {
        const rows = lines.flatMap((it, row) => (it === cursor ? [row] : []));
        this.#mark(listing, rows, mayScroll);
      } else if (active === listing && source && typeof line === "number") {
        this.#mark(source, [line], mayScroll);
      }
    }
  }

  /**
   * @param {vscode.TextEditor} editor
   * @param {number[]} rows
   * @param {boolean} mayScroll
   */
  #mark(editor, rows, mayScroll) {
    const ranges = rows.map((row) => new vscode.Range(row, 0, row, 0));
    editor.setDecorations(this.#highlight, ranges);
    const isInSight = ranges.some((range) => editor.visibleRanges.some((visible) => visible.contains(range)));
    if (mayScroll && ranges.length > 0 && !isInSight) {
      editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenter);
    }
  }
}

module.exports = { Listings };
