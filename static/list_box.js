// A list of choices under a text field, walked with the arrow keys.

export class ListBox {
  /**
   * @param {HTMLInputElement} field
   * @param {HTMLElement} list It needs an id.
   */
  constructor(field, list) {
    this.field = field;
    this.list = list;
    this.position = -1;
    list.setAttribute("role", "listbox");
    field.setAttribute("role", "combobox");
    field.setAttribute("aria-controls", list.id);
    field.setAttribute("aria-expanded", "false");
    field.autocomplete = "off";
    field.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const count = list.children.length;
      if (!step || count === 0) return;
      event.preventDefault();
      this.select(this.position < 0 && step < 0 ? count - 1 : (this.position + step + count) % count);
    });
  }

  /** @returns {HTMLElement | undefined} */
  get selected() {
    return /** @type {HTMLElement} */ (this.list.children[this.position]);
  }

  /** @param {number} position -1 for none. */
  select(position) {
    this.selected?.removeAttribute("aria-selected");
    this.position = position;
    this.selected?.setAttribute("aria-selected", "true");
    this.selected?.scrollIntoView({ block: "nearest" });
    this.field.setAttribute("aria-activedescendant", this.selected?.id ?? "");
  }

  /** @param {HTMLElement[]} options */
  fill(options) {
    options.forEach((option, index) => {
      option.id = `${this.list.id}-${index}`;
      option.setAttribute("role", "option");
    });
    this.list.replaceChildren(...options);
    this.field.setAttribute("aria-expanded", String(options.length > 0));
    this.select(-1);
  }
}
