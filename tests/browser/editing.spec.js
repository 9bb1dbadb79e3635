import { readFileSync } from "node:fs";
import { expect, test } from "./playground.js";

const FADD = "@!P0 FADD R9, R9, -24;";

test("the first load shows a worked example", async ({ page, ui }) => {
  await page.goto("./");
  await expect(ui.field("imm")).toContainText("56, 38:20");
  await expect(ui.hex).toContainText("39580041c0080909");
  await expect(ui.bits.locator("[data-bit]")).toHaveCount(64);
  await expect(ui.bits).toContainText("control word at 0020, bits 41:21");
  await expect(ui.problems.getByRole("listitem")).toHaveCount(0);
});

test("typing assembles", async ({ page, ui }) => {
  await ui.open("sm_52", "");
  await ui.editor.pressSequentially("mov r1, c[0][32]");
  await expect(ui.hex).toContainText("4c98078000870001");
  await expect(ui.editor.locator(".opcode")).toHaveText("mov");
  await page.getByRole("button", { name: "bytes" }).click();
  await expect(ui.hex).toContainText("01 00 87 00 80 07 98 4c");
});

test("the token that was just typed is the one that is lit", async ({ page, ui }) => {
  await ui.open("gen9", "mov (8|M0) r10.0<1>:d 1:d");
  await ui.editor.click();
  for (const key of ["Control+End", "ArrowLeft", "ArrowLeft", "7"]) await page.keyboard.press(key);
  await expect(ui.editor.locator(".lit")).toHaveText("17");
  await expect(ui.fields.locator(".pointed th")).toHaveText("Imm");
});

test("the panes follow typing while the pointer rests on another line", async ({ page, ui }) => {
  await ui.open("sm_52", "EXIT\nMOV R0, R1");
  await ui.editor.getByText("EXIT").click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("2");
  await expect(ui.fields.locator("header code")).toHaveText("MOV R0, R12");
});

test("typed and composed characters land in order, and a run of them is one step of undo", async ({ page, ui }) => {
  await ui.open("sm_52", "EXIT");
  await ui.editor.click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" // a");
  await page.keyboard.press("Control+z");
  await expect(ui.editor).toHaveText("EXIT");
  await page.keyboard.type(" // ");
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", { text: "ka", selectionStart: 2, selectionEnd: 2 });
  await input.send("Input.insertText", { text: "か" });
  await page.keyboard.type("!");
  await expect(ui.editor).toHaveText("EXIT // か!");
});

test("a problem that has moved is still found from the list", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP\nFADD R0, R1, 0.1");
  await ui.editor.click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.type("@P1 ");
  await expect(ui.fields.locator("header code")).toHaveText("@P1 NOP");
  await ui.problems.getByRole("button").click();
  expect(await page.evaluate(() => getSelection().toString())).toBe("0.1");
});

test("an error is underlined and listed, and other lines keep their bytes", async ({ ui }) => {
  await ui.open("sm_52", "// é − 𝄞\nFADD R0, R1, 0.1\nEXIT");
  await expect(ui.editor.locator(".cm-lintRange-error")).toHaveText("0.1");
  await expect(ui.problems).toContainText("line 2");
  await expect(ui.problems).toContainText("0.0999755859375 and 0.100006103515625");
  await expect(ui.problems).toContainText("FADD32I");
  await expect(ui.hex).toContainText("e30000000007000f");
});

test("pointing at a field in any pane lights it in all four", async ({ page, ui }) => {
  await ui.open("sm_52", `NOP\n${FADD}`);
  const token = ui.editor.getByText("-24");
  await token.click();
  await page.keyboard.press("Home");
  const digit = ui.hex.locator(".selected .digits span").nth(8);
  const ways = [
    () => token.hover(),
    () => digit.hover(),
    () => ui.field("imm").hover(),
    () => ui.bit(56).hover(),
    () => digit.focus(),
    () => ui.field("imm").focus(),
    () => ui.bit(25).focus(),
  ];
  for (const point of ways) {
    await ui.bit(0).focus();
    await page.mouse.move(0, 0);
    await expect(ui.fields.locator(".lit th")).toHaveText("Rd");
    await point();
    await expect(ui.fields.locator(".lit th")).toHaveText("imm");
    await expect(ui.editor.locator(".lit")).toHaveText("-24");
    await expect(ui.hex.locator(".lit")).toHaveText([..."941c00"]);
    await expect(ui.bits.locator(".lit")).toHaveCount(20);
  }
});

test("a field of the control slot lights its digits in the control word", async ({ ui }) => {
  await ui.open("sm_52", "--:-:-:-:6 NOP");
  await ui.field("stall").hover();
  await expect(ui.hex.locator(".line").first().locator(".lit")).toHaveText("6");
  await expect(ui.editor.locator(".lit")).toHaveText("6");
});

test("a click flips a bit and rewrites the line, and undo takes it back", async ({ page, ui }) => {
  await ui.open("sm_52", `${FADD} // é`);
  await ui.bit(56).click();
  await expect(ui.editor).toHaveText("@!P0 FADD R9, R9, 24; // é");
  await expect(ui.hex).toContainText("38580041c0080909");
  await ui.bit(41).click();
  await expect(ui.editor).toHaveText("@!P0 FADD R9, R9, 24 xor(0x20000000000); // é");
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(ui.editor).toHaveText(`${FADD} // é`);
  await expect(ui.hex).toContainText("39580041c0080909");
  await ui.bits.locator('[data-layout-bit="4"]').click();
  await expect(ui.editor).toHaveText(`--:-:-:Y:f ${FADD} // é`);
});

test("pasted hex is disassembled, and a flip changes its digit", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.paste("0x39580041c0080909");
  await expect(ui.source).toContainText(FADD);
  await expect(ui.source).toContainText("64-bit little-endian words");
  await expect(page).toHaveURL(/from=words.*hex=0x39580041c0080909/);
  await ui.bit(56).click();
  await expect(ui.editor).toHaveText("0x38580041c0080909");
  await page.getByRole("button", { name: "Edit as assembly" }).click();
  await expect(ui.editor).toContainText("@!P0 FADD R9, R9, 24;");
});

test("a pasted listing brings its target, and an edited operand changes the hex", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.paste(readFileSync("tests/fixtures/maxwell/kernels.sass", "utf8"));
  await expect(page.getByLabel("Target", { exact: true })).toHaveValue("sm_61");
  await expect(page.getByRole("status")).toContainText("no problems");
  await page.keyboard.press("ControlOrMeta+Home");
  await ui.editor.getByText("R1", { exact: true }).first().dblclick();
  await page.keyboard.type("R7");
  await expect(ui.hex).toContainText("4c98078000870007");
  await expect(ui.problems).toContainText("no longer agrees");
});

test("a cubin opens with a choice of kernel", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.pick("kernels.cubin", readFileSync("tests/fixtures/maxwell/kernels.cubin"));
  await expect(page.getByLabel("Target", { exact: true })).toHaveValue("sm_61");
  await expect(ui.container).toContainText("128 bytes of shared memory");
  await page.getByLabel("Kernel", { exact: true }).selectOption("count_down");
  await expect(ui.editor).toContainText(".kernel count_down");
  await page.reload();
  await page.getByLabel("Kernel", { exact: true }).selectOption("reverse");
  await expect(ui.editor).toContainText("BAR.SYNC");
});

test("a UTF-16 file opens as text, and raw code as hex", async ({ ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.pick("a.sass", Buffer.from(`\ufeff${FADD}\r\nEXIT\r\n`, "utf16le"));
  await expect(ui.hex).toContainText("39580041c0080909");
  await ui.pick("a.bin", Buffer.from("010087008007984c", "hex"));
  await expect(ui.source).toContainText("MOV R1, c[0x0][0x20];");
});

test("the pickers change the target and the example", async ({ page, ui }) => {
  await page.goto("./");
  await page.getByLabel("Examples").selectOption({ label: "Halves and bytes on Pascal" });
  await expect(ui.hex).toContainText("IDP");
  await page.getByLabel("Target", { exact: true }).selectOption("sm_52");
  await expect(ui.problems).toContainText("needs sm_61 or sm_62");
});

test("one click reads a listing's hex instead of its text", async ({ page, ui }) => {
  await ui.open("sm_52", "/*0008*/ NOP; /* 0xe30000000007000f */");
  await page.getByRole("button", { name: "hex", exact: true }).click();
  await expect(ui.hex).toContainText("EXIT");
});
