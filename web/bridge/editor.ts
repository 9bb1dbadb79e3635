// CodeMirror behind a small interface. Offsets are in UTF-16 units. What to show is decided in Rust.

import { defaultKeymap, history, historyKeymap, isolateHistory, redo, undo } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type Range, StateEffect, StateField, Transaction, type TransactionSpec } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import type { Words } from "./completion.ts";

/** All the stretches of one style, as the start and end of each in turn. */
interface Marks {
  style: string;
  ends: number[];
}

interface Annotation {
  colours: Marks[];
  problems: Diagnostic[];
}

interface Lights {
  /** A place on the line to mark. */
  selected: number | undefined;
  tokens: Marks[];
}

type Event =
  /** Whether all of the text was replaced. */
  | { Typed: boolean }
  | { Viewport: [number, number] }
  | { Caret: number }
  /** The line up to the caret. `offer` answers it. */
  | { Completing: string }
  /** Null when the pointer is over no character. */
  | { Pointer: number | null };

/** Decorations that are replaced as a whole, and follow edits until then. */
function layer() {
  const set = StateEffect.define<Range<Decoration>[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(decorations, transaction) {
      const effect = transaction.effects.findLast((each) => each.is(set));
      return effect ? Decoration.set(effect.value, true) : decorations.map(transaction.changes);
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return { set, field };
}

const [colours, lights] = [layer(), layer()];

function isReplaced({ changes, startState, state }: ViewUpdate): boolean {
  let isWhole = false;
  changes.iterChangedRanges((from, to) => (isWhole ||= to - from === startState.doc.length));
  // The first letter that is typed over a selection is no new text.
  return isWhole && state.doc.length > 1;
}

/**
 * Types a plain character without the browser's own editing, which takes milliseconds among coloured tokens. Composition,
 * and input that replaces other text than the selection, are left to the browser.
 */
function typeDirectly(event: InputEvent, view: EditorView): boolean {
  const selection = getSelection();
  const target = event.getTargetRanges()[0] ?? (selection?.rangeCount ? selection.getRangeAt(0) : undefined);
  if (event.inputType !== "insertText" || event.data?.length !== 1 || event.isComposing || !event.cancelable || !target) return false;
  const { from, to } = view.state.selection.main;
  if (view.posAtDOM(target.startContainer, target.startOffset) !== from || view.posAtDOM(target.endContainer, target.endOffset) !== to) return false;
  view.dispatch(view.state.replaceSelection(event.data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

export class Editor {
  readonly #view: EditorView;
  readonly #waiting: ((words: Words) => void)[] = [];

  constructor(parent: HTMLElement, text: string, send: (event: Event) => void) {
    const report = EditorView.updateListener.of((update) => {
      const isOwn = update.transactions.every((each) => each.isUserEvent("load"));
      if (update.viewportChanged) send({ Viewport: [update.view.viewport.from, update.view.viewport.to] });
      if (update.docChanged && !isOwn) send({ Typed: isReplaced(update) });
      if (update.selectionSet && !isOwn) send({ Caret: update.state.selection.main.head });
    });
    const pointer = EditorView.domEventHandlers({
      mousemove: (event) => send({ Pointer: this.#characterAt(event) }),
      mouseleave: () => send({ Pointer: null }),
      beforeinput: typeDirectly,
      // The page opens a dropped file; the editor would paste it.
      drop: (event) => Boolean(event.dataTransfer?.files.length),
    });
    this.#view = new EditorView({
      parent,
      doc: text,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        placeholder("Type assembly or a Python kernel, or paste hex or a listing."),
        EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
        // The first is drawn innermost, so that a light splits no colour.
        lights.field,
        colours.field,
        report,
        pointer,
      ],
    });
    const wordsFor = (line: string): Promise<Words> =>
      new Promise((resolve) => {
        this.#waiting.push(resolve);
        send({ Completing: line });
      });
    const addCompletion = async (): Promise<void> => {
      const { completion } = await import("./completion.ts");
      this.#view.dispatch({ effects: StateEffect.appendConfig.of(completion(wordsFor)) });
    };
    this.#view.contentDOM.addEventListener("focus", addCompletion, { once: true });
  }

  text(): string {
    return this.#view.state.doc.toString();
  }

  offer(words: Words): void {
    this.#waiting.shift()?.(words);
  }

  #characterAt({ clientX: x, clientY: y }: MouseEvent): number | null {
    const gap = this.#view.posAtCoords({ x, y }, false);
    const isUnder = (offset: number): boolean => {
      const box = offset >= 0 && this.#view.coordsForChar(offset);
      return Boolean(box && x >= box.left && x <= box.right && y >= box.top - 4 && y <= box.bottom + 4);
    };
    return [gap, gap - 1].find(isUnder) ?? null;
  }

  #marks(styles: Marks[], prefix = ""): Range<Decoration>[] {
    const ranges: Range<Decoration>[] = [];
    for (const { style, ends } of styles) {
      const mark = Decoration.mark({ class: prefix + style });
      for (let index = 0; index < ends.length; index += 2) {
        const [from = 0, to = 0] = [ends[index], ends[index + 1]];
        if (from < to && to <= this.#view.state.doc.length) ranges.push(mark.range(from, to));
      }
    }
    return ranges;
  }

  /** Shows another text, and reports no event for it. */
  load(text: string): void {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: [isolateHistory.of("full"), Transaction.userEvent.of("load")],
    });
  }

  /** Makes an edit that is one step of undo. */
  replace(from: number, to: number, insert: string): void {
    this.#view.dispatch({ changes: { from, to, insert }, annotations: isolateHistory.of("full") });
  }

  /** Scrolls to a place. With `focus` it selects it too. */
  reveal(from: number, to: number, focus: boolean): void {
    if (to > this.#view.state.doc.length) return;
    this.#view.dispatch({
      selection: { anchor: from, head: focus ? to : from },
      scrollIntoView: true,
      annotations: Transaction.userEvent.of(focus ? "select" : "load"),
    });
    if (focus) this.#view.focus();
  }

  /** What is left out stays as it is. */
  decorate(annotation?: Annotation, lit?: Lights): void {
    const { state } = this.#view;
    const changes: TransactionSpec[] = [];
    if (annotation) {
      const fitting = annotation.problems.filter(({ to }) => to <= state.doc.length);
      changes.push(setDiagnostics(state, fitting), { effects: colours.set.of(this.#marks(annotation.colours)) });
    }
    if (lit) {
      const starts = lit.selected !== undefined && lit.selected <= state.doc.length ? [state.doc.lineAt(lit.selected).from] : [];
      const lines = starts.map((from) => Decoration.line({ class: "selected" }).range(from));
      changes.push({ effects: lights.set.of([...lines, ...this.#marks(lit.tokens, "lit ")]) });
    }
    this.#view.dispatch(...changes);
  }

  undo(): void {
    undo(this.#view);
  }

  redo(): void {
    redo(this.#view);
  }
}
