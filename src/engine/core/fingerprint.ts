import { toHexString } from 'lib0/buffer';
import { digest as sha256 } from 'lib0/hash/sha256';

/** What the server tells of a token that the page must hide, but may not have. */
export interface IFingerprint {
  length: number;
  /** 16 bits of a rolling sum, so that few places need a digest. */
  checksum: number;
  salt: string;
  /** SHA-256 of the salt and the token, in hexadecimal. */
  digest: string;
}

/** The token that has this fingerprint, if `text` holds it. */
export function findToken(
  text: string,
  { length, checksum, salt, digest }: IFingerprint
): string | undefined {
  let weight = 1;
  for (let index = 0; index < length; index++) {
    weight = (weight * 31) & 0xffff;
  }
  let sum = 0;
  let refuted = '';
  for (let end = 1; end <= text.length; end++) {
    const leaving = end > length ? text.charCodeAt(end - length - 1) : 0;
    sum = (sum * 31 + text.charCodeAt(end - 1) - leaving * weight) & 0xffff;
    if (sum === checksum && end >= length) {
      const candidate = text.slice(end - length, end);
      if (candidate !== refuted && digestOf(salt + candidate) === digest) {
        return candidate;
      }
      refuted = candidate;
    }
  }
  return undefined;
}

function digestOf(text: string): string {
  return toHexString(sha256(new TextEncoder().encode(text)));
}
