import { test as base, expect } from "@playwright/test";
import { readFileSync } from "node:fs";

export { expect };

export function panes(page) {
  const [source, hex, fields, bits, problems, container] = ["source", "hex", "fields", "bits", "problems", "container"].map(
    (name) => page.getByTestId(name),
  );
  const editor = source.locator(".cm-content");
  return {
    source,
    hex,
    fields,
    bits,
    problems,
    container,
    editor,
    bit: (number) => bits.locator(`[data-bit="${number}"]`),
    field: (name) => fields.getByRole("row").filter({ has: page.getByRole("rowheader", { name, exact: true }) }),
    async open(arch, text, key = "src") {
      await page.goto(`./#v=1&arch=${arch}&${key}=${encodeURIComponent(text)}`);
      await expect(page.getByRole("status")).toContainText("instruction");
    },
    async paste(text) {
      await editor.click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.insertText(text);
    },
    async pick(name, buffer) {
      await page.getByLabel("Open file").setInputFiles({ name, mimeType: "application/octet-stream", buffer });
    },
    async download(click) {
      const [download] = await Promise.all([page.waitForEvent("download"), click()]);
      return readFileSync(await download.path());
    },
  };
}

/** Every test fails on an uncaught error or a refusal by the content security policy. */
export const test = base.extend({
  ui: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await use(panes(page));
    expect(errors).toEqual([]);
  },
});
