import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "./playground.js";

const VIEWS = {
  playground: ["v=1&arch=sm_52&pin=0f000700000000e3&pinarch=sm_52&src=a:%20@P0%20LDG.E%20R4,[R4+16]%0ABRA%20a%0AFADD", "[data-bit]"],
  hex: ["v=1&arch=sm_52&hex=0x39580041c0080909", "[data-bit]"],
  kernel: [`v=1&arch=gen9&lang=python&line=3&step=9&src=${encodeURIComponent("def f(x, y):\n  if x > 3:\n    y = x")}`, ".written"],
  timing: ["v=1&arch=sm_52&sel=0x10&src=--:-:1:-:2%20LDG%20R4,[R2]%0A01:-:-:-:6%20MOV%20R0,R4%0A.macro%20m%0A.include%20%22a%22%0A.endm%0Am", ".chain"],
  embedded: ["v=1&arch=sm_52&embed=1&src=EXIT", "[data-bit]"],
  index: ["v=1&page=reference&arch=sm_52&q=float", ".index li"],
  instruction: ["v=1&page=reference&arch=sm_52&op=MUFU", ".lane"],
  map: ["v=1&page=reference&arch=gen9&map=1", ".map"],
  lesson: ["v=1&page=lessons", "iframe"],
  practice: ["v=1&page=practice&arch=sm_52&count=2", ".lane"],
};

for (const [colorScheme, width] of [["light", 1440], ["dark", 390]]) {
  for (const [name, [fragment, ready]] of Object.entries(VIEWS)) {
    test(`the ${name} view fits ${width} pixels, and passes axe in the ${colorScheme} theme`, async ({ page }) => {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      await page.goto(`./#${fragment}`);
      await page.locator(ready).first().waitFor();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      const panes = await page.locator(".pane:visible").evaluateAll((all) => all.map((pane) => pane.getBoundingClientRect().toJSON()));
      const overlap = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      expect(panes.filter((a) => panes.some((b) => overlap(a, b)))).toEqual([]);
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(serious.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
    });
  }
}

test("the theme and the text size are chosen and kept", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await page.getByLabel("Theme").selectOption("dark");
  await page.getByLabel("Text size").selectOption("150");
  await page.reload();
  await expect(ui.fields).toHaveCSS("background-color", "rgb(27, 31, 39)");
  await expect(ui.editor).toHaveCSS("font-size", "19.5px");
});

test("panes are resized by pointer and by keyboard", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  const before = await ui.source.boundingBox();
  await page.getByLabel("Width of the panes").first().hover();
  await page.mouse.down();
  await page.mouse.move(before.x + before.width + 105, before.y + 100);
  await page.mouse.up();
  await page.getByLabel("Height of the panes").press("ArrowDown");
  const after = await ui.source.boundingBox();
  expect(after.width - before.width).toBeCloseTo(100, -1);
  expect(after.height - before.height).toBeCloseTo(24, -1);
});

test("the keyboard alone selects an instruction and flips a bit", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP\nFADD R0, R1, R2");
  await ui.editor.focus();
  const tabTo = async (locator) => {
    const isFocused = () => locator.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 20 && !(await isFocused()); presses++) await page.keyboard.press("Tab");
    await expect(locator).toBeFocused();
  };
  await tabTo(ui.hex.getByRole("group", { name: "Addresses and hex" }));
  await page.keyboard.press("ArrowDown");
  await expect(ui.fields).toContainText("FADD, register form");
  await tabTo(ui.bit(63));
  for (let bit = 63; bit > 50; bit--) await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await expect(ui.editor).toContainText("FADD.SAT R0, R1, R2");
  await expect(ui.bit(50)).toBeFocused();
});

test("an embedded view has only the chosen panes, and saves no draft", async ({ page, ui }) => {
  await page.goto("./#v=1&arch=sm_52&embed=1&panes=source,bits&src=EXIT");
  await ui.bit(16).click();
  await expect(ui.editor).toHaveText("@P6 EXIT");
  await expect(page.locator(".bar, .hex, .fields")).toHaveCount(0);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test("back and forward return to what was there", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.paste("MOV R42, RZ");
  await page.getByLabel("Examples").selectOption({ label: "One line is enough" });
  await expect(ui.hex).toContainText("IADD");
  await page.goBack();
  await expect(ui.editor).toHaveText("MOV R42, RZ");
  await page.goForward();
  await expect(ui.hex).toContainText("IADD");
});

test("a worker that dies is started again, and the text is kept", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await page.workers()[0].evaluate(() => setTimeout(() => close()));
  await expect.poll(() => page.workers().length).toBe(0);
  await ui.paste("EXIT");
  await expect(ui.problems).toContainText("started again");
  await expect(ui.hex).toContainText("e30000000007000f");
});

test("after one visit the whole site works offline", async ({ page, context, ui }) => {
  await ui.open("sm_52", "NOP");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await context.setOffline(true);
  await page.goto("about:blank");
  await ui.open("gfx900", "s_endpgm");
  await expect(ui.hex).toContainText("bf810000");
  await page.getByRole("link", { name: "Reference", exact: true }).click();
  await expect(page.getByTestId("index")).toContainText("s_endpgm");
});

test("every file that a page loads has a hash in its name", async ({ page, ui }) => {
  const paths = [];
  page.on("request", (request) => paths.push(new URL(request.url()).pathname));
  await ui.open("sm_52", "NOP");
  await expect(ui.bit(0)).toBeVisible();
  const files = paths.filter((path) => /\.(css|js|wasm)$/.test(path) && !path.endsWith("offline.js"));
  expect(files.length).toBeGreaterThan(6);
  expect(files.filter((path) => !/-[\da-zA-Z]{8,}(_bg)?\.\w+$/.test(path))).toEqual([]);
});
