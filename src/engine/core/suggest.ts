import { distance } from 'fastest-levenshtein';

/** The few candidates that look most like `wanted`, nearest first. */
export function nearest(
  wanted: string,
  candidates: Iterable<string>
): string[] {
  const target = wanted.slice(0, 200).toLowerCase();
  return [...candidates]
    .map(candidate => {
      const text = candidate.toLowerCase();
      const score = text.includes(target) ? 0 : distance(target, text);
      return { candidate, score };
    })
    .filter(({ score }) => score <= Math.max(2, target.length / 3))
    .sort((a, b) => a.score - b.score)
    .slice(0, 3)
    .map(({ candidate }) => candidate);
}

/** A sentence that offers `suggestions`, or else `otherwise`. */
export function didYouMean(suggestions: string[], otherwise: string): string {
  return suggestions.length
    ? `Did you mean ${suggestions.map(text => `"${text}"`).join(' or ')}?`
    : otherwise;
}
