const SLAB_BYTES = 1 << 18;

let slab = new ArrayBuffer(0);
let used = 0;

/**
 * Zeroed arrays, cut from shared slabs. A buffer of its own costs far more than filling a small array,
 * and a what-if makes several for each shape of pod. A slab is freed with the last of its arrays.
 */
function cut(byteLength: number): number {
  const padded = Math.ceil(byteLength / 8) * 8;
  if (used + padded > slab.byteLength) {
    slab = new ArrayBuffer(Math.max(SLAB_BYTES, padded));
    used = 0;
  }
  used += padded;
  return used - padded;
}

export function newBytes(length: number): Uint8Array {
  const offset = cut(length);
  return new Uint8Array(slab, offset, length);
}

export function newIntegers(length: number): Int32Array {
  const offset = cut(4 * length);
  return new Int32Array(slab, offset, length);
}
