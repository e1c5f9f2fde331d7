import { countLines, findLineEnd } from "./text.ts";

function getBigrams(name: string): Set<string> {
  return new Set(Array.from({ length: name.length - 1 }, (_, index) => name.slice(index, index + 2)));
}

/** The `limit` names that share the most bigrams with `requestedName`, most similar first. */
export function findSimilarNames(names: string[], requestedName: string, limit: number): string[] {
  const requestedBigrams = getBigrams(requestedName);
  const scored = names.map((name) => {
    const bigrams = [...getBigrams(name)];
    return {
      name,
      score: bigrams.filter((bigram) => requestedBigrams.has(bigram)).length /
        (bigrams.length + requestedBigrams.size + 1),
    };
  });
  return scored.sort((a, b) => b.score - a.score).slice(0, limit).map(({ name }) => name);
}

function splitWords(text: string): string[] {
  return text.toUpperCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** The range with as many lines as `fragment` that contains most of its words; `undefined` if no word occurs. */
export function findSimilarLines(text: string, fragment: string): { from: number; to: number } | undefined {
  const unmatchedCounts = new Map<string, number>();
  for (const word of splitWords(fragment)) unmatchedCounts.set(word, (unmatchedCounts.get(word) ?? 0) + 1);
  let score = 0;
  const scoreLine = (start: number, step: 1 | -1): number => {
    const end = findLineEnd(text, start);
    for (const word of splitWords(text.slice(start, end))) {
      const before = unmatchedCounts.get(word);
      if (before === undefined) continue;
      unmatchedCounts.set(word, before - step);
      score += Math.max(before, 0) - Math.max(before - step, 0);
    }
    return end + 1;
  };

  const windowLineCount = countLines(fragment.trim());
  let best = { score: 0, line: 0, lengthDifference: 0 };
  for (let windowEnd = 0, windowStart = 0, line = 1; windowEnd < text.length; line++) {
    windowEnd = scoreLine(windowEnd, 1);
    if (line > windowLineCount) windowStart = scoreLine(windowStart, -1);
    // Ties go to the window whose length is closest to that of `fragment`.
    const lengthDifference = Math.abs(windowEnd - windowStart - fragment.length);
    if (score > best.score || score === best.score && lengthDifference < best.lengthDifference) {
      best = { score, line, lengthDifference };
    }
  }
  return best.score > 0 ? { from: Math.max(best.line - windowLineCount + 1, 1), to: best.line } : undefined;
}
