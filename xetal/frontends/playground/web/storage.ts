// What the visitor's browser keeps. If it refuses, or is full, things last as long as the page.

const unsaved = new Map<string, string | null>();

export function stored(key: string): string | null {
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(`xetal:${key}`);
  } catch {
    return null;
  }
}

/** Keep a value, or with `null` forget it. Gives whether that will outlast the page. */
export function store(key: string, value: string | null): boolean {
  try {
    if (value === null) localStorage.removeItem(`xetal:${key}`);
    else localStorage.setItem(`xetal:${key}`, value);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  return !unsaved.has(key);
}

/** The rest of each key that has this start. */
export function keysAfter(start: string): string[] {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key.replace(/^xetal:/, ""));
  } catch {
    // Only the unsaved ones exist.
  }
  const found = [...keys].filter((key) => key.startsWith(start) && stored(key) !== null);
  return found.map((key) => key.slice(start.length));
}

export function whenStoredElsewhere(key: string, react: () => void): void {
  window.addEventListener("storage", (event) => event.key === `xetal:${key}` && react());
}
