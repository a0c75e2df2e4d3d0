// The Python SDK's main test environment.
import { fileURLToPath } from "node:url";

const pathTo = (path) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

export const python = {
  path: pathTo(".cache/python-main/bin/python"),
  env: { ...process.env, PYTHONPATH: [pathTo("sdk/python/tests"), pathTo("sdk/python/src")].join(":") },
};
