/** One server's values in `localStorage`. Where that is missing, blocked or full, in memory. */
export class Storage {
  #prefix;
  #unsaved = new Map();

  /** @param {string} url */
  constructor(url) {
    this.#prefix = `seahaven ${url} `;
  }

  /** @type {(name: string) => any} */
  get = (name) => {
    try {
      const text = this.#unsaved.get(name) ?? localStorage.getItem(this.#prefix + name);
      return JSON.parse(text);
    } catch {
      return null;
    }
  };

  /** Null removes. @type {(name: string, value: unknown) => void} */
  set = (name, value) => {
    this.#unsaved.delete(name);
    try {
      if (value) localStorage.setItem(this.#prefix + name, JSON.stringify(value));
      else localStorage.removeItem(this.#prefix + name);
    } catch {
      if (value) this.#unsaved.set(name, JSON.stringify(value));
    }
  };
}
