// Where an answer's claims stand in its text, and which quote a part of one comes from.

/** The claims come in the text's order. A heading may have the same words as one, but no mark after them. */
export function locate({ text, claims }) {
  let done = 0;
  return claims.flatMap((claim) => {
    const marked = [" ", "\n\n"].map((gap) =>
      text.indexOf(`${claim.text}${gap}[${claim.citations[0]}]`, done),
    );
    const found = marked.filter((at) => at >= 0);
    const start = found.length ? Math.min(...found) : text.indexOf(claim.text, done);
    if (start < 0) return [];
    done = start + claim.text.length;
    return [{ claim, start, end: done }];
  });
}

/** The quotes that have all of its words. If none does, it may rest on several, so all are given. */
export function quotesWith(text, citations) {
  const wanted = [...words(text)];
  const hasAll = (quoted) => wanted.every((word) => quoted.has(word));
  const whole = citations.filter(({ quote }) => hasAll(words(quote)));
  return whole.length ? whole : citations;
}

function words(text) {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}
