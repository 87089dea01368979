// Starts `xetal lsp`, which does all the rest.

import { workspace } from "vscode";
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
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
