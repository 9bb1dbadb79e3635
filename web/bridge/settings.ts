// The theme and the text size. They are attributes of the root element, which the style sheet reads.

const NAMES = ["theme", "size"];
const root = document.documentElement;
/** Measuring it in the middle of drawing would be slow. */
let remSize = 16;

/** Storage throws in a frame of another site, and where cookies are blocked. Settings then last for the visit. */
function ifStored<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function show(name: string, value: string): void {
  root.dataset[name] = value;
  remSize = parseFloat(getComputedStyle(root).fontSize);
  // What is laid out by measuring must measure again.
  dispatchEvent(new Event("resize"));
}

function restore(): void {
  for (const name of NAMES) show(name, ifStored(() => localStorage.getItem(`opscope.${name}`)) ?? "");
}

export const setting = (name: string): string => root.dataset[name] ?? "";
export const rem = (): number => remSize;
export const lastPlayground = (): string => ifStored(() => sessionStorage.getItem("opscope.playground")) ?? "";

export function changeSetting(name: string, value: string): void {
  ifStored(() => localStorage.setItem(`opscope.${name}`, value));
  show(name, value);
}

restore();
addEventListener("storage", (event) => {
  if (NAMES.some((name) => event.key === `opscope.${name}`)) restore();
});
