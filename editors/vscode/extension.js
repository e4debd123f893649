const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { activationEvents } = require("./package.json");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("spawnlint").get("path");
  const documentSelector = activationEvents.flatMap((event) =>
    ["file", "untitled"].map((scheme) => ({ scheme, language: event.replace("onLanguage:", "") })),
  );
  // No `transport`: naming one makes the client add `--stdio` to the arguments.
  client = new LanguageClient("spawnlint", { command, args: ["--lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
