// Where the keyboard's focus goes when the buttons for moves are replaced.
import { byId } from "./dom.ts";

const buttonsIn = (id: string) => [...byId(id).querySelectorAll("button")];

/** If a move had the focus, an open dialog's No gets it, as in Pi. Else its namesake does, or the first move. */
export function keepingFocus(replaceMoves: () => void): void {
  const focused = document.querySelector<HTMLButtonElement>("button.move:focus");
  replaceMoves();
  if (!focused) return;
  const [no] = buttonsIn("question");
  const moves = buttonsIn("stimuli");
  const next = no ?? moves.find(({ value }) => value === focused.value) ?? moves[0] ?? byId("back");
  next.focus({ preventScroll: true });
}
