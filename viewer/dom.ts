export function byId<Kind extends Element = HTMLElement>(id: string): Kind {
  const found: Element | null = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found as Kind;
}

/** Strings become text nodes, so nothing from a trace is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  made.append(...children);
  return made;
}

/** Replaces a group of buttons. If one had the focus, its namesake gets it, or else the first. */
export function replaceButtons(container: HTMLElement, children: HTMLElement[]): void {
  const focused = container.querySelector<HTMLButtonElement>("button:focus");
  container.replaceChildren(...children);
  if (!focused) return;
  const buttons = [...container.querySelectorAll("button")];
  (buttons.find(({ value }) => value === focused.value) ?? buttons[0] ?? byId("back")).focus({ preventScroll: true });
}
