import type * as z from 'zod/mini';

import { excerpt } from './text';

const LISTED_ISSUES = 5;

/** zod's findings as short sentences. Parse with `reportInput` for these. */
export function describeIssues(issues: z.core.$ZodIssue[]): string {
  return issues.slice(0, LISTED_ISSUES).map(describeIssue).join(' ');
}

function describeIssue(issue: z.core.$ZodIssue): string {
  const name = issue.path.join('.') || 'The value';
  switch (issue.code) {
    case 'unrecognized_keys': {
      const keys = issue.keys.map(key => [...issue.path, key].join('.'));
      return `Unknown: ${excerpt(keys.join(', '), 200)}.`;
    }
    case 'invalid_type':
      return issue.input === undefined
        ? `${name} is required.`
        : `${name} must be of type ${issue.expected}.`;
    case 'invalid_value':
      return `${name} must be one of ${issue.values.join(', ')}.`;
    case 'too_small':
      return issue.origin === 'string' || issue.origin === 'array'
        ? `${name} must not be empty.`
        : `${name} must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}.`;
    case 'too_big':
      return `${name} is over its limit of ${issue.maximum}.`;
    default:
      return `${name} is not in a valid form.`;
  }
}
