const CHUNK = 0x8000;

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  // `Uint8Array.from` would first make an array of all the characters.
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

export function toBase64(bytes: Uint8Array): string {
  let text = '';
  for (let start = 0; start < bytes.length; start += CHUNK) {
    text += String.fromCharCode(...bytes.subarray(start, start + CHUNK));
  }
  return btoa(text);
}
