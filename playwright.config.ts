import { defineConfig } from "@playwright/test";

const port = 8731;

export default defineConfig({
  testDir: "tests/browser",
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  expect: { timeout: 20_000 },
  timeout: 60_000,
  use: {
    // A sub-path, as GitHub Pages has.
    baseURL: `http://127.0.0.1:${port}/some/where/`,
    viewport: { width: 1440, height: 900 },
    launchOptions: process.env["CHROMIUM"] ? { executablePath: process.env["CHROMIUM"] } : {},
  },
  webServer: { command: `node tests/browser/serve.js ${port}`, port },
});
