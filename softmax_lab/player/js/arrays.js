const TYPES = {
  f8: Float64Array,
  f4: Float32Array,
  i4: Int32Array,
  i2: Int16Array,
  u4: Uint32Array,
  u2: Uint16Array,
  u1: Uint8Array,
};
/** @type {WeakMap<Packed, Unpacked>} */
const unpacked = new WeakMap();

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/**
 * An array that keeps the first characters of an earlier one. Only its new end is decoded.
 * @param {Packed} before @param {number} kept @param {string} end
 */
export function extended(before, kept, end) {
  const [head, tail] = [new Uint8Array(unpack(before).buffer, 0, (kept / 4) * 3), bytesOf(end)];
  const bytes = new Uint8Array(head.length + tail.length);
  bytes.set(head);
  bytes.set(tail, head.length);
  const packed = { dtype: before.dtype, bdata: before.bdata.slice(0, kept) + end };
  unpacked.set(packed, new TYPES[packed.dtype](bytes.buffer));
  return packed;
}

/** Each array is unpacked once, however often it is asked for. @param {Packed} packed */
export function unpack(packed) {
  const values = unpacked.get(packed) ?? new TYPES[packed.dtype](bytesOf(packed.bdata).buffer);
  unpacked.set(packed, values);
  return values;
}

/**
 * The index of the last entry that is at most `value`, or 0.
 * @param {Numbers} sorted @param {number} value
 */
export function floorIndex(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * The two entries around `value`, and how far it is from the first to the second.
 * @param {Numbers} sorted @param {number} value
 */
export function between(sorted, value) {
  const before = floorIndex(sorted, value);
  const after = Math.min(before + 1, sorted.length - 1);
  const gap = sorted[after] - sorted[before];
  return { before, after, mix: gap ? (value - sorted[before]) / gap : 0 };
}

/** @param {number} from @param {number} to @param {number} mix */
export const blend = (from, to, mix) => (mix ? from + (to - from) * mix : from);

/** @param {Numbers} values */
export const last = (values) => values[values.length - 1];

/** The first of the largest entries. @param {Numbers} values */
export function argmax(values) {
  let best = 0;
  for (let k = 1; k < values.length; k++) if (values[k] > values[best]) best = k;
  return best;
}
