import { largeContainer } from "./large.js";
import { expect, test } from "./playground.js";

test("a large container shows progress, and only the rows in view are drawn and coloured", async ({ page, ui }) => {
  test.slow();
  await ui.open("gfx900", "s_nop 0");
  await ui.pick("large.hsaco", largeContainer(600_000));
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("90011 instructions", { timeout: 120_000 });
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await ui.hex.locator(".scroll").evaluate((list) => (list.scrollTop = list.scrollHeight));
  await ui.hex.getByText("s_endpgm").click();
  await expect(ui.editor.locator(".selected .opcode")).toHaveText("s_endpgm");
  expect(await ui.hex.locator(".line").count()).toBeLessThan(60);
});

test("a list that is taller than a browser allows scrolls to its end", async ({ ui }) => {
  await ui.open("gfx900", ".rept 6000\n.fill 256, 4, 0\n.endr\ns_endpgm");
  await expect(ui.hex.getByText("s_endpgm")).toBeInViewport();
  await ui.hex.locator(".scroll").evaluate((list) => (list.scrollTop = 0));
  await expect(ui.hex.locator(".address").first()).toHaveText("0000");
  await expect(ui.hex.locator(".address").first()).toBeInViewport();
});

test("typing goes on while the worker is busy, and stale text is never built", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  const [worker] = page.workers();
  // The worker's messages are held back, and each is searched for the text as it stood halfway.
  await worker.evaluate(() => {
    const [answer, held] = [self.onmessage, []];
    self.seen = [];
    self.onmessage = (event) => held.push(event);
    self.release = () => {
      self.onmessage = (event) => self.seen.push(new TextDecoder().decode(event.data)) && answer(event);
      held.forEach(self.onmessage);
    };
  });
  await ui.paste("M");
  await page.keyboard.type("OV R42, RZ");
  await expect(ui.editor).toHaveText("MOV R42, RZ");
  await expect(ui.hex).not.toContainText("MOV");
  await worker.evaluate(() => self.release());
  await expect(ui.hex).toContainText("5c9807800ff7002a");
  const typed = await worker.evaluate(() => self.seen.flatMap((message) => /MO[VR ,\dZ]*/.exec(message) ?? []));
  expect(new Set(typed)).toEqual(new Set(["MOV R42, RZ"]));
});

test("a long text reaches the URL and the draft", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.paste(`${"MOV R1, R2\n".repeat(900)}EXIT`);
  await expect(page).toHaveURL(/&z=/);
  await page.keyboard.type("\nRET");
  await page.goto("about:blank");
  await page.goto("./");
  await expect(page.getByRole("status")).toContainText("902 instructions");
});
