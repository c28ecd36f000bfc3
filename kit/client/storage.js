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

  /** @type {(isWanted: (name: string) => boolean) => [string, any][]} */
  entries = (isWanted) => {
    const names = new Set(this.#unsaved.keys());
    try {
      for (let i = 0; i < localStorage.length; i++) {
        const name = localStorage.key(i);
        if (name?.startsWith(this.#prefix)) names.add(name.slice(this.#prefix.length));
      }
    } catch {}
    /** @type {[string, any][]} */
    const found = [...names].filter(isWanted).map((name) => [name, this.get(name)]);
    return found.filter(([, value]) => value);
  };

  /** Null removes. @type {(name: string, value: unknown) => void} */
  set = (name, value) => this.setInTurn({ [name]: value });

  /** Once one value cannot be saved, the later ones stay in memory too. @type {(values: Record<string, unknown>) => void} */
  setInTurn = (values) => {
    const left = Object.entries(values);
    try {
      for (; left.length; left.shift()) {
        const [name, value] = left[0];
        this.#unsaved.delete(name);
        if (value) localStorage.setItem(this.#prefix + name, JSON.stringify(value));
        else localStorage.removeItem(this.#prefix + name);
      }
    } catch {
      for (const [name, value] of left) {
        // A null in memory hides only a value that is still saved.
        this.#unsaved.delete(name);
        if (value || this.get(name)) this.#unsaved.set(name, JSON.stringify(value ?? null));
      }
    }
  };
}
