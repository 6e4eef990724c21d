// Starts `rewave lsp`, and joins it to the extension's parts.

const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { Cursor, SOURCES } = require("./cursor");
const { Listings } = require("./listings");
const { Status } = require("./status");

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const settings = vscode.workspace.getConfiguration("rewave");
  const command = settings.get("path", "rewave");
  try {
    await promisify(execFile)(command, ["--version"]);
  } catch {
    void askForPath(command);
    return;
  }
  client = new LanguageClient(
    "rewave",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        SOURCES,
        { scheme: "file", pattern: "**/*.{ll,llir,amdgcn,s}" },
        { scheme: "untitled", language: "llvm" },
      ],
      initializationOptions: JSON.parse(JSON.stringify(settings)),
      synchronize: { configurationSection: "rewave" },
      middleware: {
        async didOpen(document, next) {
          await next(document);
          cursor.opened(document);
        },
        // The server publishes diagnostics whenever a document has been compiled again.
        handleDiagnostics(uri, diagnostics, next) {
          next(uri, diagnostics);
          listings.refresh(uri);
          void status.refresh();
        },
      },
    },
  );
  const cursor = new Cursor(client, context);
  const listings = new Listings(client, context);
  const status = new Status(client, context);
  await client.start();
}

/** @param {string} command */
async function askForPath(command) {
  const message = `Cannot run "${command}". Install rewave or set rewave.path, and then reload the window.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "rewave.path");
  }
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
