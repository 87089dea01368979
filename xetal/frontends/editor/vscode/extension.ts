// Starts `xetal lsp`, which does all the rest.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("xetal").get("command", "xetal");
  client = new LanguageClient(
    "xetal",
    "X_eTaL",
    { command, args: ["lsp", "--stdio"] },
    { documentSelector: [{ language: "xetal" }] },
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
