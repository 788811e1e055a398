/** Builds elements. Strings become text nodes, never markup, so a user's text stays text. */

export type Child = Node | string | false | null | undefined;

type Tags = HTMLElementTagNameMap;
type Properties<Tag extends keyof Tags> = Partial<Omit<Tags[Tag], "innerHTML" | "outerHTML">>;

export function el<Tag extends keyof Tags>(
  tag: Tag,
  properties: Properties<Tag> = {},
  ...children: Child[]
): Tags[Tag] {
  return fill(Object.assign(document.createElement(tag), properties), ...children);
}

/** Replaces an element's children, leaving out those that are not there. */
export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

/** An element of index.html. */
export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  const element = document.getElementById(id);
  if (!element) throw new Error(`index.html has no #${id}`);
  return element as Kind;
}

export function button(label: string, onclick: () => void, properties: Properties<"button"> = {}): HTMLButtonElement {
  return el("button", { type: "button", onclick, ...properties }, label);
}

export function hint(text: string): HTMLElement {
  return el("p", { className: "hint" }, text);
}

/** Text in which `backticks` mark code. */
export function prose(text: string): (Node | string)[] {
  return text.split("`").map((part, index) => (index % 2 ? el("code", {}, part) : part));
}

export type Choices<Value extends string> = readonly (readonly [value: Value, label: string])[];

export function setOptions(menu: HTMLSelectElement, choices: Choices<string>, current: string): void {
  fill(menu, ...choices.map(([value, label]) => new Option(label, value, false, value === current)));
}

export function select<Value extends string>(
  ariaLabel: string,
  choices: Choices<Value>,
  current: Value,
  choose: (value: Value) => void,
): HTMLSelectElement {
  const menu = el("select", { ariaLabel, onchange: () => choose(menu.value as Value) });
  setOptions(menu, choices, current);
  return menu;
}

/** Fills `strip` with buttons of which one is pressed. Returns a function that presses another. */
export function tabs<Value extends string>(
  strip: HTMLElement,
  choices: Choices<Value>,
  choose: (value: Value) => void,
): (value: Value) => void {
  const buttons = choices.map(([value, label]) => button(label, () => choose(value), { value }));
  fill(strip, ...buttons);
  return (value) => buttons.forEach((tab) => (tab.ariaPressed = String(tab.value === value)));
}

/** A field that reports valid numbers alone, and says what is wrong with any other. */
export function numberField(
  ariaLabel: string,
  value: number,
  change: (value: number) => void,
  range?: readonly [min: number, max: number],
): HTMLInputElement {
  const limits = range ? { min: String(range[0]), max: String(range[1]) } : { step: "any" };
  const field = el("input", { type: "number", required: true, ariaLabel, value: String(value), ...limits });
  field.onchange = () => field.reportValidity() && change(field.valueAsNumber);
  return field;
}

export function table(head: string[], rows: Child[][]): HTMLTableElement {
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, ...head.map((name) => el("th", {}, name)))),
    el("tbody", {}, ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell))))),
  );
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
