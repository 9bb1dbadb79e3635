import { readFileSync } from "node:fs";
import { expect, test } from "./playground.js";

const file = (name, contents) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });

test("CLRX's syntax is offered, and a macro's instructions are tied to its call", async ({ page, ui }) => {
  await ui.open("gfx803", "s_endpgm");
  await ui.paste(readFileSync("static/examples/gcn/macros.clrx", "utf8").replace("of, \\of", "of, \\of\n    s_nop 0"));
  await page.getByRole("button", { name: "Switch to clrx" }).click();
  await expect(page.getByRole("status")).toContainText("11 instructions");
  await expect(page).toHaveURL(/dialect=clrx/);
  await ui.editor.getByText("value[0]").click();
  await expect(ui.hex.locator(".kin .name")).toHaveText([" v_mac_f32", " s_nop"]);
});

test("an error in a macro shows the chain of expansions", async ({ ui }) => {
  await ui.open("sm_52", ".macro inner r\nMOV \\r, R1\n.endm\n.macro outer\ninner R999\n.endm\nouter");
  await expect(ui.problems).toContainText("error, line 2");
  await expect(ui.problems.locator(".chain").getByRole("button")).toHaveText(["line 5", "line 7"]);
  await ui.problems.getByRole("button", { name: "line 5", exact: true }).click();
  expect(await ui.editor.evaluate(() => String(getSelection()))).toBe("inner R999");
});

test("files are included from the page, and travel in the link", async ({ page, ui }) => {
  const source = '.include "lib/one.inc"\n.incbin "end.bin"\n';
  const [one, end] = [file("one.inc", Buffer.from("\ufeffs_nop 1\r\n", "utf16le")), file("end.bin", [0, 0, 0x81, 0xbf])];
  await ui.open("gfx803&dialect=clrx", "s_nop 0");
  await page.getByLabel("Open file").setInputFiles([one, file("main.clrx", source)]);
  await expect(page.getByTestId("files")).toContainText("needs end.bin");
  await page.getByLabel("Add files").setInputFiles(end);
  await expect(ui.hex).toContainText(/bf800001.*bf810000/);
  await page.reload();
  await expect(ui.hex).toContainText(/bf800001.*bf810000/);
  await page.getByLabel("Remove one.inc").click();
  await expect(ui.problems).toContainText("no file of this name");
});

test("each of CLRX's containers is opened, shown, and downloaded as it was", async ({ page, ui }) => {
  await ui.open("gfx803", "s_endpgm");
  for (const name of ["amd_two_kernels_64", "amdcl2_samplers", "gallium_data_sections", "rocm_code_object_v3"]) {
    const [format, bytes] = [name.split("_")[0], readFileSync(`tests/corpus/clrx-formats/${name}.out`)];
    await ui.pick(name, bytes);
    await expect(ui.container).toContainText(`${name}: ${format} for`);
    await expect(ui.container).toContainText("bytes of code");
    await expect(page.getByLabel("Syntax")).toHaveValue("clrx");
    expect(await ui.download(() => page.getByRole("button", { name: `Download ${format}` }).click())).toEqual(bytes);
  }
});

test("a pasted maxas source brings its family, and reuse flags can be switched off", async ({ page, ui }) => {
  await ui.open("gfx900", "s_endpgm");
  await ui.paste("<REGISTER_MAPPING>\n0-3 : a, b, c, d\n</REGISTER_MAPPING>\n--:-:-:-:1 FFMA a, c, d, a;\n--:-:-:-:1 FFMA b, c, d, b;\n");
  await expect(page.getByLabel("Syntax")).toHaveValue("maxas");
  await ui.hex.getByText("FFMA").first().click();
  await expect(ui.fields.locator("header")).toContainText("R2.reuse");
  await page.getByLabel("Choose reuse flags").uncheck();
  await expect(ui.fields.locator("header")).toContainText("FFMA R0, R2, R3, R0");
  await expect(page).toHaveURL(/reuse=0/);
});

test("each Maxwell instruction has its cycle, and a wait leads to what it is for", async ({ page, ui }) => {
  await ui.open("sm_52", "--:-:1:-:2 LDG.E R4, [R2]\n--:-:-:-:6 MOV R5, RZ\n01:-:-:-:6 FADD R0, R4, R5");
  await expect(ui.hex.locator(".cycle")).toHaveText(["0", "2", "waits 8"]);
  await ui.hex.getByText("FADD").click();
  await expect(page.getByTestId("timing")).toContainText(/cycle 8\. Waits on barrier 1.*estimates/);
  await expect(ui.hex.locator(".awaited")).toContainText("LDG");
  await page.getByRole("button", { name: "LDG at 0008" }).click();
  await expect(ui.fields.locator("header")).toContainText("LDG.E");
});

test("an edited kernel is put back into its cubin", async ({ page, ui }) => {
  await ui.open("sm_52", "NOP");
  await ui.pick("kernels.cubin", readFileSync("tests/fixtures/maxwell/kernels.cubin"));
  await ui.editor.getByText("0x20").first().dblclick();
  await page.keyboard.type("0x24");
  await expect(ui.hex).toContainText("4c98078000970001");
  const patched = await ui.download(() => page.getByRole("button", { name: "Download cubin" }).click());
  expect(patched.includes(Buffer.from("010097008007984c", "hex")) && patched.includes("count_down")).toBe(true);
});

test("markup in a kernel's name, a label, a file's name or a link's keys stays text", async ({ page, ui }) => {
  const markup = "<img src=x>";
  const cubin = readFileSync("tests/fixtures/maxwell/kernels.cubin", "latin1").replaceAll("count_down", "<img src=>");
  await ui.open("sm_52", "NOP");
  await ui.pick(`${markup}.cubin`, Buffer.from(cubin, "latin1"));
  await expect(ui.container).toContainText(`${markup}.cubin`);
  await expect(ui.container).toContainText("<img src=>");
  await expect(page.getByLabel("Kernel", { exact: true })).toContainText("<img src=>");
  const images = page.locator("img:not(.cm-widgetBuffer)");
  await expect(images).toHaveCount(0);
  await ui.open("gfx900", `"${markup}":\n.include "${markup}"`);
  await expect(ui.problems).toContainText(markup);
  await expect(page.getByTestId("files")).toContainText(markup);
  await expect(images).toHaveCount(0);
  const value = encodeURIComponent(markup);
  await ui.open(`gen9&lang=python&stage=${value}&across=${value}&in.x=${value}`, `def f(x):\n    x = x + 1 # ${markup}`);
  await expect(page.getByLabel("Input x")).toHaveValue(markup);
  await expect(page.getByTestId("results")).toContainText("<img is not a number");
  await expect(images).toHaveCount(0);
});
