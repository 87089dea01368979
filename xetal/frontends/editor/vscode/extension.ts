// Starts `xetal lsp`, which does all the rest.

import { basename, resolve } from "node:path";
import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const setting = workspace.getConfiguration("xetal").get("command", "xetal");
  const workingFolder = workspace.workspaceFolders?.[0]?.uri.fsPath;
  const isPath = basename(setting) !== setting;
  const command = isPath && workingFolder && workspace.isTrusted ? resolve(workingFolder, setting) : setting;
  client = new LanguageClient(
    "xetal",
    "X_eTaL",
    // Windows looks for a command in the starting folder first, so that must not be the workspace.
    { command, args: ["lsp", "--stdio"], options: { cwd: context.extensionPath } },
    { documentSelector: [{ language: "xetal" }], initializationOptions: { workingFolder } },
  );
  await client.start().catch(() => {
    const remedy = "Install xetal with its editor extra, and give its path in the setting xetal.command.";
    void window.showErrorMessage(`X_eTaL's language server did not start. ${remedy}`);
  });
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
}
