export function inspectionExpression(
  request:
    { kind: 'variables' } | { kind: 'dataframe'; name: string; rows: number }
): string {
  return request.kind === 'variables'
    ? "{k: type(v).__name__ for k, v in globals().items() if k[0] != '_'}"
    : `globals()[${JSON.stringify(request.name)}][:${request.rows}]`;
}

export function parseInspection(textPlain: string):
  | {
      error: {
        code: 'NOT_FOUND' | 'INVALID_ARGUMENT' | 'EXECUTION_ERROR';
        message: string;
      };
    }
  | { result: Record<string, unknown> } {
  return { result: { value: textPlain } };
}
