// In a narrow window the moves lie below what they cause, so each step scrolls the page back to what the user sees.
import { byId } from "./dom.ts";

export function revealStep(): void {
  const [chart, seen, steps] = [byId("chart"), byId("seen"), byId("history")];
  if (getComputedStyle(steps).position !== "fixed") return;
  const spare = steps.getBoundingClientRect().top - seen.offsetHeight;
  // A long notice or a dialog needs more room than a pinned chart leaves.
  chart.classList.toggle("loose", spare < chart.offsetHeight);
  scrollBy(0, seen.getBoundingClientRect().top - Math.max(0, Math.min(spare, chart.offsetHeight)));
}
