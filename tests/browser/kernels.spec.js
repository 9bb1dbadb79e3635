import { expect, panes, test } from "./playground.js";

// The service worker would fetch the whole site.
test.use({ serviceWorkers: "block" });

const BEND = "def bend(x, y):\n    if x < 0:\n        y = -x\n    else:\n        y = x * 0.15625\n";
const outputs = (page) => page.getByTestId("results").locator("td.output");

test("pasted Python is compiled, and a line lights its IR, instructions and bits", async ({ page, ui }) => {
  const [stage, instructions] = ["stage", "instructions"].map((name) => page.getByTestId(name));
  await ui.open("sm_52", "NOP");
  await ui.paste(BEND);
  await ui.editor.getByText("0.15625").click();
  await expect(stage.locator(".kin").filter({ hasText: "multiply" })).toBeInViewport();
  await expect(instructions.locator(".kin").filter({ hasText: "mul" })).toBeInViewport();
  await instructions.locator(".kin").getByText("mul").click();
  await expect(ui.hex.locator(".selected.kin")).toContainText("3e200000");
  await expect(ui.fields.locator("header")).toContainText("0.15625");
  await expect(ui.bits.locator("[data-bit]")).toHaveCount(128);
  await ui.bit(100).click();
  await expect(ui.problems).toContainText("The compiler wrote this instruction");

  await page.getByLabel("Stage", { exact: true }).selectOption("registers");
  await expect(stage.locator(".kin").filter({ hasText: "multiply" })).toContainText(/r\d+:f32/);
  await stage.getByText("cmp_less_than").click();
  await expect(ui.editor.locator(".selected")).toContainText("if x < 0");

  await page.getByLabel("Target", { exact: true }).selectOption("avx2");
  await expect(stage.locator(".kin").filter({ hasText: "//>>>" }).first()).toContainText("if x < 0");
  await expect(ui.hex).toHaveCount(0);
  expect(String(await ui.download(() => page.getByLabel("Download").selectOption("build.sh")))).toContain("-mavx2");
});

test("inputs give a table and a plot, steps show the lanes, and a link carries it all", async ({ page, context, ui }) => {
  const lanes = page.getByTestId("lanes");
  await ui.open("gen9&lang=python", BEND);
  await page.getByLabel("Elements").fill("4");
  await page.getByLabel("Input x").fill("-2, −1 32,64");
  await expect(outputs(page)).toHaveText(["2", "1", "5", "10"]);
  await page.getByLabel("Plot against").selectOption("x");
  await expect(page.getByTestId("plot").locator("polyline")).toHaveAttribute("points", "0 889 15 1000 515 556 1000 0");
  await page.getByRole("button", { name: "Gen9 simulator" }).click();
  await expect(page.getByTestId("results")).toHaveAttribute("aria-busy", "false");
  await expect(outputs(page)).toHaveText(["2", "1", "5", "10"]);

  await expect(async () => {
    await page.getByLabel("Next step").click();
    expect(await page.getByTestId("step").textContent()).toContain("0.15625");
  }).toPass({ intervals: [0] });
  await expect(lanes.locator("thead .on")).toHaveText(["2 on", "3 on"]);
  await expect(lanes.locator(".written .on")).toHaveText(["5", "10"]);
  await expect(ui.editor.locator(".selected")).toContainText("0.15625");

  const other = await context.newPage();
  await other.goto(page.url());
  for (const pane of ["results", "lanes", "bits"]) {
    await expect(other.getByTestId(pane)).toHaveText(await page.getByTestId(pane).textContent());
  }
  await expect(panes(other).editor.locator(".selected")).toContainText("0.15625");

  await page.getByLabel("Input x").fill("1, <b>two</b>");
  await expect(page.getByTestId("results")).toContainText("<b>two</b> is not a number");
});

test("Flint is chosen, its errors point at their line, and its code can be edited as assembly", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await page.getByRole("button", { name: "Flint" }).click();
  await expect(outputs(page).nth(7)).toHaveText("4");
  await page.getByRole("button", { name: "Edit as assembly" }).click();
  await expect(ui.editor).toContainText("send");
  await expect(page.getByTestId("stage")).toHaveCount(0);
  await page.goBack();
  await ui.paste("def wrong(x):\n    for i in x:\n        x = 1\n");
  await expect(ui.problems).toContainText("line 2");
  await expect(ui.editor.locator(".cm-lintRange-error").first()).toContainText("for");
});

test("the compilers are fetched only for a kernel", async ({ page, context, ui }) => {
  const fetched = [];
  context.on("request", (request) => /compilers|app-kernel/.test(request.url()) && fetched.push(request.url()));
  await ui.open("gen9", "nop");
  await expect(ui.bit(0)).toBeVisible();
  expect(fetched).toEqual([]);
  await page.getByRole("button", { name: "Python" }).click();
  await expect(outputs(page).first()).toHaveText("12");
  expect(new Set(fetched).size).toBe(2);
});

test("an embedded kernel does not grow with its frame", async ({ page, ui }) => {
  await ui.open("gen9&lang=python&embed=1&panes=source,results", BEND);
  const { height } = await ui.source.boundingBox();
  await page.setViewportSize({ width: 1440, height: 2000 });
  expect((await ui.source.boundingBox()).height).toBe(height);
});

test("a link written by hand need not say that its source is a kernel", async ({ page }) => {
  await page.goto(`./#v=1&arch=sm_52&src=${encodeURIComponent(BEND)}`);
  await expect(page.getByTestId("instructions")).toContainText("mul");
});
