// Plays a story's steps one after another, and owns the button that pauses and resumes it.
import { byId } from "./dom.ts";

/** How long a story shows each step, in milliseconds. */
const READING_TIME = 2_800;

interface Stage {
  /** The next step that has a caption. Undefined at a story's end, and in a run that is no story. */
  next(): number | undefined;
  goTo(step: number): void;
}

export function createStoryPlayer({ next, goTo }: Stage) {
  const button = byId("pause");
  let timer: number | undefined;
  let waitsForLegend = false;

  function showButton(): void {
    const isOver = next() === undefined;
    if (isOver && button.matches(":focus")) byId("back").focus({ preventScroll: true });
    button.hidden = isOver;
    button.textContent = timer === undefined ? "Resume" : "Pause";
  }

  function pause(): void {
    clearTimeout(timer);
    [timer, waitsForLegend] = [undefined, false];
    showButton();
  }

  function play(): void {
    pause();
    const step = next();
    if (step === undefined) return;
    timer = setTimeout(() => {
      goTo(step);
      play();
    }, READING_TIME);
    showButton();
  }

  button.onclick = () => (timer === undefined ? play() : pause());
  byId("legend").addEventListener("beforetoggle", ({ newState }) => {
    if (newState === "closed" && waitsForLegend) play();
    if (newState === "open" && timer !== undefined) {
      pause();
      waitsForLegend = true;
    }
  });
  return { play, pause };
}
