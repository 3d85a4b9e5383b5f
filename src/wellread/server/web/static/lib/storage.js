// What the browser keeps between visits. Where storage is blocked, it lasts until the page is left.

const unsaved = new Map();

export function recall(name) {
  try {
    return sessionStorage.getItem(`wellread.${name}`) ?? localStorage.getItem(`wellread.${name}`);
  } catch {
    return unsaved.get(name) ?? null;
  }
}

/** Unless it is `lasting`, only this tab keeps it. */
export function keep(name, value, { lasting = true } = {}) {
  forget(name);
  try {
    (lasting ? localStorage : sessionStorage).setItem(`wellread.${name}`, value);
  } catch {
    unsaved.set(name, value);
  }
}

export function forget(name) {
  try {
    for (const storage of [localStorage, sessionStorage]) storage.removeItem(`wellread.${name}`);
  } catch {
    unsaved.delete(name);
  }
}
