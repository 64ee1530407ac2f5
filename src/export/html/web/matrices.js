// Affine transforms, as flat arrays of four columns.

export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const scaled = (vector, factor) => vector.map((value) => value * factor);
export const moved = (point, direction, by) => point.map((value, axis) => value + direction[axis] * by);

const columnsOf = (matrix) => [0, 4, 8, 12].map((first) => matrix.slice(first, first + 3));

/** The transform out of the frame with these three axes. */
export const fromFrame = (axes, origin) => [...axes.flatMap((axis) => [...axis, 0]), ...origin, 1];

/** The transforms that a buffer of floats holds. */
export function matricesIn(buffer) {
  const floats = new Float32Array(buffer);
  return Array.from({ length: floats.length / 16 }, (_, index) => [...floats.subarray(16 * index, 16 * index + 16)]);
}

export function product(a, b) {
  return b.map((_, at) => {
    const row = at % 4;
    const column = at - row;
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  });
}

export function placed(matrix, point) {
  const [x, y, z, origin] = columnsOf(matrix);
  return moved(moved(moved(origin, x, point[0]), y, point[1]), z, point[2]);
}

export function determinant(matrix) {
  const [x, y, z] = columnsOf(matrix);
  return dot(x, cross(y, z));
}

export function inverse(matrix) {
  const [x, y, z, origin] = columnsOf(matrix);
  const rows = [cross(y, z), cross(z, x), cross(x, y)].map((row) => scaled(row, 1 / determinant(matrix)));
  const axes = [0, 1, 2].map((axis) => rows.map((row) => row[axis]));
  const translation = rows.map((row) => -dot(row, origin));
  return fromFrame(axes, translation);
}

/** `rotation` is a quaternion of any length. */
export function composed(translation, rotation, scale) {
  const [x, y, z, w] = scaled(rotation, Math.SQRT2 / (Math.hypot(...rotation) || 1));
  const axes = [
    scaled([1 - y * y - z * z, x * y + z * w, x * z - y * w], scale[0]),
    scaled([x * y - z * w, 1 - x * x - z * z, y * z + x * w], scale[1]),
    scaled([x * z + y * w, y * z - x * w, 1 - x * x - y * y], scale[2]),
  ];
  return fromFrame(axes, translation.slice(0, 3));
}
