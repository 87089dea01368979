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
