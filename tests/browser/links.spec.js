import { readFileSync } from "node:fs";
import { expect, panes, test } from "./playground.js";

test("a copied link shows the same in a fresh profile", async ({ page, context, browser, ui }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await ui.open("sm_61", "");
  await ui.paste(`${"// a+b & 100% of a long comment\n".repeat(12)}NOP\nIDP.4A.S8.S8 R0, R1, R2, R3`);
  await expect(ui.fields).toContainText("IDP");
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("button", { name: "Link copied" })).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(page.url());
  expect(link).toContain("z=");

  const fresh = await (await browser.newContext()).newPage();
  await fresh.goto(link);
  for (const pane of ["hex", "bits"]) await expect(panes(fresh)[pane]).toHaveText(await ui[pane].textContent());
  await expect(panes(fresh).editor).toContainText("a+b & 100%");
});

test("a draft survives a reload, a link, and an edit of that link", async ({ page, ui }) => {
  await page.goto("./");
  await ui.paste("MOV R42, RZ");
  await expect(ui.hex).toContainText("5c9807800ff7002a");
  await page.reload();
  await expect(ui.editor).toHaveText("MOV R42, RZ");

  await ui.open("sm_50", "EXIT");
  await expect(ui.editor).toHaveText("EXIT");
  await page.goto("./");
  await expect(ui.editor).toHaveText("MOV R42, RZ");

  await ui.open("sm_50", "EXIT");
  await ui.paste("RET");
  await page.getByLabel("Drafts").selectOption({ label: "sm_52: MOV R42, RZ" });
  await expect(ui.editor).toHaveText("MOV R42, RZ");
});

for (const damage of ["v=1&arch=sm_52&z=c3NT", "v=1&arch=sm_52&src=%E2%88", "v=9&arch=sm_52&src=NOP", "v=1&arch=sm_99&src=NOP"]) {
  test(`the damaged link ${damage} says so and loses no draft`, async ({ page, ui }) => {
    await page.goto("./");
    await ui.paste("MOV R42, RZ");
    await expect(ui.hex).toContainText("5c9807800ff7002a");
    await page.goto(`./#${damage}`);
    await expect(ui.problems).toContainText("damaged");
    await page.goto("about:blank");
    await page.goto(`./#${damage}`);
    await expect(ui.hex).toContainText("5c9807800ff7002a");
    await expect(ui.problems).toContainText("damaged");
  });
}

test("every saved link opens", async ({ page, ui }) => {
  const saved = readFileSync("tests/links.tsv", "utf8").split("\n").filter((line) => /^\w/.test(line));
  for (const [bytes, fragment] of saved.map((line) => line.split("\t"))) {
    await page.goto("about:blank");
    await page.goto(`./#${fragment}`);
    await expect(page.getByRole("status")).toContainText(`${bytes.length / 2} bytes`);
    await expect(ui.bit(0)).toBeVisible();
  }
});

test("markup in a link stays text", async ({ page, ui }) => {
  await ui.open("sm_52", "<img src=x onerror=alert(1)>");
  await expect(ui.problems).toContainText("<img src=x");
  await expect(page.locator("main img:not(.cm-widgetBuffer)")).toHaveCount(0);
});
