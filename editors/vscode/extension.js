const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { activationEvents } = require("./package.json");

const documentSelector = activationEvents.flatMap((event) =>
  ["file", "untitled"].map((scheme) => ({ scheme, language: event.replace("onLanguage:", "") })),
);

let client;
let restarted = Promise.resolve();

async function stop() {
  if (client?.isRunning()) await client.dispose();
}

function start() {
  const command = workspace.getConfiguration("spawnlint").get("path");
  // No `transport`: naming one makes the client add `--stdio` to the arguments.
  client = new LanguageClient("spawnlint", { command, args: ["--lsp"] }, { documentSelector });
  return client.start();
}

function restart() {
  // The client shows a failed start itself, and a corrected path must get another try.
  restarted = restarted.then(stop).then(start).catch(console.error);
}

exports.activate = (context) => {
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("spawnlint.path") && restart()),
  );
  restart();
};

exports.deactivate = () => restarted.then(stop);
