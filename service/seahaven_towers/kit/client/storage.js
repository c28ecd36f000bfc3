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
