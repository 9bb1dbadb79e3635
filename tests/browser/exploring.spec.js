import { expect, test } from "./playground.js";

test("a field takes a legal value, an operand or its bits, and the source follows", async ({ page, ui }) => {
  await ui.open("sm_52", "FADD R0, R1, 2; // kept");
  const type = async (name, text) => {
    await ui.field(name).press("Enter");
    await page.getByLabel(`Value of ${name}`).fill(text);
    await page.keyboard.press("Enter");
  };
  await ui.field("round").getByText("to nearest").click();
  await page.getByLabel("Legal values").selectOption("0x3");
  await expect(ui.editor).toHaveText("FADD.RZ R0, R1, 2; // kept");
  await type("Ra", "r77");
  await expect(ui.editor).toHaveText("FADD.RZ R0, R77, 2; // kept");
  await type("imm", "-0.75");
  await expect(ui.editor).toHaveText("FADD.RZ R0, R77, -0.75; // kept");
  await type("stall", "0x6");
  await expect(ui.editor).toHaveText("--:-:-:-:6 FADD.RZ R0, R77, -0.75; // kept");
  await type("Rd", "0x100");
  await expect(ui.problems).toContainText("does not fit in the 8 bits");
});

test("a field of pasted hex is edited in its digits", async ({ page, ui }) => {
  await ui.open("sm_52", "01 00 87 00 80 07 98 4C", "hex");
  await ui.field("Rd").press("Enter");
  await page.keyboard.type("0xab");
  await page.keyboard.press("Enter");
  await expect(ui.editor).toHaveText("AB 00 87 00 80 07 98 4C");
});

test("hovering a bit previews its flip", async ({ page, ui }) => {
  await ui.open("sm_52", "FADD R0, R1, R2");
  await ui.bit(48).hover();
  await expect(page.getByTestId("preview")).toHaveText("Flipped: FADD R0, -R1, R2");
  await expect(ui.editor).toHaveText("FADD R0, R1, R2");
});

test("a pinned instruction is compared with another, and with itself on another target", async ({ page, ui }) => {
  await ui.open("sm_52", "MUFU.SQRT R0, R1\nMUFU.RCP R0, R7");
  await page.getByRole("button", { name: "Pin to compare" }).click();
  await ui.hex.getByText("MUFU").nth(1).click();
  const compare = page.getByTestId("compare");
  await expect(compare.getByRole("rowheader")).toHaveText(["Ra", "function"]);
  await page.reload();
  await expect(compare.locator(".bit.lit")).toHaveCount(2 * 12);
  await page.getByLabel("Compare with").selectOption("sm_61");
  await expect(compare).toContainText("Every field is the same");
  await page.getByLabel("Compare with").selectOption("sm_50");
  await expect(compare).toContainText("sm_50 does not have this");
});

test("completion offers mnemonics, modifiers and registers with their sentences", async ({ page, ui }) => {
  await ui.open("sm_52", "");
  await ui.editor.click();
  await page.waitForLoadState("networkidle");
  const complete = async (typed, sentence) => {
    await page.keyboard.type(typed, { delay: 30 });
    await page.getByRole("listbox").getByRole("option").filter({ hasText: sentence }).first().click();
  };
  await complete("fad", "Adds two 32-bit floats.");
  await complete(".s", "Clamps the result");
  await expect(page.getByTestId("usage")).toContainText("FADD Rd, Ra, c[bank][offset]");
  await complete(" R0, R1, rz", "reads as zero");
  await expect(ui.editor).toHaveText("FADD.SAT R0, R1, RZ");
});

test("branches have arrows, and labels and addresses can be gone to", async ({ page, ui }) => {
  await ui.open("sm_52", `BRA far\n${"NOP\n".repeat(400)}far: EXIT\nBRA 0x8`);
  await expect(ui.hex.locator(".arrow.down")).toHaveCount(1);
  await expect(ui.hex.locator(".arrow.up")).toHaveCount(1);
  const goTo = async (place) => {
    await page.getByLabel("Go to").fill(place);
    await page.keyboard.press("Enter");
  };
  await goTo("far");
  await expect(ui.hex.locator(".selected")).toContainText("EXIT");
  await expect(ui.hex.locator(".selected")).toBeInViewport();
  await goTo("0x30");
  await expect(ui.hex.locator(".selected")).toContainText("0030");
  await goTo("nowhere");
  await expect(ui.problems).toContainText("neither a label nor an address");
});

test("the code is copied and downloaded in each form", async ({ page, context, ui }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await ui.open("sm_52", ".nocontrol\nEXIT");
  await expect(ui.bit(0)).toBeVisible();
  const download = (label) => ui.download(() => page.getByLabel("Download").selectOption({ label }));
  for (const [label, text] of [
    ["Hex bytes", "0f 00 07 00 00 00 00 e3"],
    ["Words", "0xe30000000007000f"],
    ["C array", "unsigned char code[8]"],
    ["Rust array", "[u8; 8]"],
    ["Listing", "0000  e30000000007000f  EXIT"],
    ["Diagram as SVG", "<svg xmlns"],
  ]) {
    expect(String(await download(label))).toContain(text);
    await page.getByLabel("Copy as").selectOption({ label });
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(text);
  }
  expect((await download("Raw binary")).toString("hex")).toBe("0f000700000000e3");
  const png = await download("Diagram as PNG");
  expect([png.subarray(1, 4).toString(), png.readUInt32BE(16)]).toEqual(["PNG", 2112]);
});

test("a dropped Switch shader is offered its offset and length", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  const code = "ff07e0ff00fc1f00" + "0f000700000000e3" + "0f0087ffff0f40e2" + "000f07000000b050";
  const dump = [...Buffer.from("61040200".padEnd(0xa0, "0") + code + "00".repeat(40), "hex")];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "shader.bin"));
    return transfer;
  }, dump);
  await ui.editor.dispatchEvent("drop", { dataTransfer });
  await page.getByRole("button", { name: "Take the code alone" }).click();
  await expect(page).toHaveURL(/offset=0x50&length=0x20/);
  await expect(ui.source).toContainText("EXIT;");
  await page.getByLabel("Base").fill("0x1000");
  await page.keyboard.press("Enter");
  await expect(ui.hex).toContainText("1008");
});

test("the same bytes are offered on the family's other targets", async ({ page, ui }) => {
  await ui.open("sm_52", "0x53f8018000270100", "hex");
  await expect(page.getByTestId("elsewhere")).toContainText("IDP.4A.U8.U8 R0, R1, R2, R3");
  await page.getByTestId("elsewhere").getByRole("button", { name: "sm_61" }).click();
  await expect(ui.hex).toContainText("IDP");
});
