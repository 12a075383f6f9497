// The browser's end of transport.py.

/** @param {Packed} packed @returns {Scene} */
export function decode({ json, arrays }) {
  const buffer = arrays.buffer.slice(arrays.byteOffset, arrays.byteOffset + arrays.byteLength);
  /** @type {Record<string, any>} */
  const kinds = { i2: Int16Array, f4: Float32Array, f8: Float64Array };
  return JSON.parse(json, (_, value) => {
    if (!value?.array) return value;
    const [kind, start, length] = value.array;
    return new Float64Array(new kinds[kind](buffer, start, length));
  });
}

/** @param {Packed} first @param {Packed} second */
export function alike(first, second) {
  const [a, b] = [first, second].map(({ arrays }) => new Uint8Array(arrays.buffer, arrays.byteOffset, arrays.byteLength));
  const kept = [first, second].map(({ line, selected }) => JSON.stringify([line, selected]));
  return kept[0] === kept[1] && first.json === second.json && a.length === b.length && a.every((byte, i) => byte === b[i]);
}
