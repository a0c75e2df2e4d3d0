// What a JSON value can be.

export type Json = null | boolean | string | number | bigint | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export const NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;

/** A number that neither `number` nor `bigint` holds as written, such as 0.12345678901234567890. */
export class ExactNumber {
  constructor(readonly text: string) {
    if (!NUMBER.test(text)) throw new TypeError(`${text} is not a JSON number.`);
    Object.freeze(this);
  }

  toString(): string {
    return this.text;
  }
}
