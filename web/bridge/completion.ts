// Completion, which is fetched when the editor is first used. The words come from the core.

import { acceptCompletion, autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** Each word with its sentence. */
export type Words = [string, string][];

const WORD = /[.$%]?\w*$/;

export function completion(wordsFor: (line: string) => Promise<Words>): Extension {
  async function source(context: CompletionContext): Promise<CompletionResult | null> {
    const typed = context.matchBefore(WORD);
    if (!typed || /^\d/.test(typed.text) || (typed.text === "" && !context.explicit)) return null;
    const line = context.state.sliceDoc(context.state.doc.lineAt(context.pos).from, context.pos);
    const options = (await wordsFor(line)).map(([label, detail]) => ({ label, detail }));
    return { from: typed.from, options, validFor: /^[.$%]?\w*$/ };
  }
  // Nothing is chosen until an arrow key is pressed, so that Enter still ends a line.
  const settings = { override: [source], icons: false, selectOnOpen: false, filterStrict: true };
  return [autocompletion(settings), Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }]))];
}
