// What the page remembers between visits. A browser may block storage or fill it up,
// and then the values last as long as the page.

const PREFIX = "seahaven.";
const unsaved = new Map();

export function recall(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

export const isForgetful = () => unsaved.size > 0;
