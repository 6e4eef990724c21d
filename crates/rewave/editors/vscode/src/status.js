// Says in the status bar whose figures are shown, and lets the user choose.

const vscode = require("vscode");

/** @import { LanguageClient } from "vscode-languageclient/node" */
/** @import { Origin } from "./protocol" */

const ENGINES = [
  { label: "auto", detail: "llvm for source files, and native for IR" },
  { label: "llvm", detail: "LLVM's code generator, whose code your build ships" },
  { label: "native", detail: "rewave's own back end, which is faster and has other figures" },
];

class Status {
  #item = vscode.window.createStatusBarItem("rewave.engine", vscode.StatusBarAlignment.Right, 101);
  #client;

  /**
   * @param {LanguageClient} client
   * @param {vscode.ExtensionContext} context
   */
  constructor(client, context) {
    this.#client = client;
    this.#item.name = "rewave's engine";
    this.#item.tooltip = "Whose code the figures describe. Click to choose the engine.";
    this.#item.command = "rewave.chooseEngine";
    context.subscriptions.push(
      this.#item,
      vscode.commands.registerCommand("rewave.chooseEngine", chooseEngine),
      vscode.window.onDidChangeActiveTextEditor(() => {
        this.#item.hide();
        void this.refresh();
      }),
    );
  }

  /** The server is asked, since the setting may be `auto`, or may have been refused. */
  async refresh() {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !this.#client.isRunning()) {
      return;
    }
    /** @type {Origin | null} */
    let origin;
    try {
      origin = await this.#client.sendRequest("rewave/origin", { textDocument: { uri: document.uri.toString() } });
    } catch {
      // An edit has overtaken the request, and a refresh will follow it.
      return;
    }
    if (document !== vscode.window.activeTextEditor?.document) {
      return;
    }
    if (origin?.engine) {
      this.#item.text = `rewave: ${[origin.engine, origin.target].filter(Boolean).join(", ")}`;
      this.#item.show();
    } else {
      this.#item.hide();
    }
  }
}

async function chooseEngine() {
  const settings = vscode.workspace.getConfiguration("rewave");
  const items = ENGINES.map((it) => ({ ...it, description: it.label === settings.get("engine") ? "current" : "" }));
  const chosen = await vscode.window.showQuickPick(items, { placeHolder: "Whose figures are to be shown?" });
  if (chosen) {
    // A workspace's setting would hide the user's.
    const { Global, Workspace } = vscode.ConfigurationTarget;
    await settings.update("engine", chosen.label, settings.inspect("engine")?.workspaceValue ? Workspace : Global);
  }
}

module.exports = { Status };
