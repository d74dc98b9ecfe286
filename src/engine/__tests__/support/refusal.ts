/** Matches a failed result whose message holds `text`. */
export function refusal(code: string, text = ''): object {
  return {
    success: false,
    isError: true,
    code,
    error: expect.stringContaining(text)
  };
}
