// Tells the server where the user is in a source file.

const vscode = require("vscode");

/** @import { LanguageClient } from "vscode-languageclient/node" */

const SOURCES = { scheme: "file", pattern: "**/*.{hip,cu,cl,c,cc,cpp,cxx}" };
/** How long the cursor must rest, in milliseconds. */
const DELAY = 150;

class Cursor {
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #client;

  /**
   * @param {LanguageClient} client
   * @param {vscode.ExtensionContext} context
   */
  constructor(client, context) {
    this.#client = client;
    context.subscriptions.push(
      vscode.window.onDidChangeTextEditorSelection(this.#moved, this),
      vscode.window.onDidChangeActiveTextEditor(this.#moved, this),
      { dispose: () => clearTimeout(this.#timer) },
    );
  }

  /**
   * One that has no editor yet is told of when it gets one.
   * @param {vscode.TextDocument} document One that the server has just been given.
   */
  opened(document) {
    this.#send(vscode.window.visibleTextEditors.find((editor) => editor.document === document));
  }

  #moved() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(vscode.window.activeTextEditor), DELAY);
  }

  /** @param {vscode.TextEditor | undefined} editor */
  #send(editor) {
    if (editor && vscode.languages.match(SOURCES, editor.document) && this.#client.isRunning()) {
      const converter = this.#client.code2ProtocolConverter;
      const params = converter.asTextDocumentPositionParams(editor.document, editor.selection.active);
      void this.#client.sendNotification("rewave/cursor", params);
    }
  }
}

module.exports = { Cursor, SOURCES };
