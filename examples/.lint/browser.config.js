import globals from "globals";
import shared from "./eslint.config.js";

const withoutNode = Object.fromEntries(Object.keys(globals.nodeBuiltin).map((name) => [name, "off"]));

export default [
  ...shared,
  { files: ["internal/transport/web/static/*.js"], languageOptions: { globals: { ...withoutNode, ...globals.browser } } },
  // The tests hand functions to the page, to be run there.
  { files: ["test/browser/**/*.js"], languageOptions: { globals: globals.browser } },
];
