// The types of what `data.rs` writes into the page. Only the type checker reads this file.

/** By their names in the shaders. */
export type Uniforms = Record<string, number | number[]>;

export interface Packed {
  stride: number;
  data: string;
}

/** Either a `file` of some media `type`, or a size and `texels`. */
export interface ImageFile {
  type?: string;
  file?: string;
  width?: number;
  height?: number;
  texels?: Packed;
}

export interface Sampling {
  image: number;
  isSrgb: boolean;
  isMipmapped: boolean;
  filter: string;
  wrap: string;
}

interface Range {
  first: number;
  count: number;
}

/** Some of an animation's keys. */
export interface Track {
  first: { time: number; value: number };
  count: number;
  interpolation: "step" | "linear" | "spline";
}

export interface Animation {
  duration: number;
  /** Each has either a `matrix` or the three tracks. */
  joints: { parent: number | null; matrix?: number[]; translation?: Track; rotation?: Track; scale?: Track }[];
  /** Each joint comes after its parent. */
  order: number[];
  /** The first three describe the bones, and the last two the vertices. */
  skin: { joints: (number | null)[]; matrices: Packed; rigid: number[]; bones: Packed; weights: Packed };
  morphs: { first: number; weight: Track; shapes: { weight: number; deltas: Packed }[] }[];
  /** Those that a shader reads. */
  weights: Track[];
  /** The vertices of flat-shaded triangles. */
  faceted: Range[];
  times: Packed;
  values: Packed;
}

export interface Mesh {
  attributes: { location: number; values: Packed }[];
  indices: Packed;
  uniforms: Uniforms;
  centre: number[];
  animation?: Animation;
}

export interface SceneObject {
  mesh: number;
  transforms: Packed;
  isGround: boolean;
}

interface Sphere {
  centre: number[];
  radius: number;
}

export interface Camera {
  focus: number[];
  yaw: number;
  pitch: number;
  extent: number;
  isOrthographic: boolean;
  distanceInExtents: number;
  bounds: Sphere;
  subject: Sphere;
}

export interface Parameter {
  uniform: string;
  label: string;
  group: string | null;
  description: string | null;
  type: "bool" | "int" | "color" | "float";
  value: number[];
  range: [number, number] | null;
  options: string[];
}

export interface RenderState {
  blend: "over" | "additive" | "multiply" | null;
  culls: ("FRONT" | "BACK" | null)[];
  depthTest: "LEQUAL" | "LESS" | "GREATER" | "ALWAYS";
  writesDepth: boolean;
}

export interface Shader {
  program: number;
  samplers: Record<string, { texture?: number; pass?: string; builtin?: string }>;
  values: Uniforms | null;
}

export interface Draw extends Shader {
  pass: string;
  state: RenderState;
  turn: number;
  order: number;
  priority: number;
  isTransparent: boolean;
  discards: boolean;
  object?: number;
  range?: Range;
}

interface OffscreenPass {
  size: [number, number] | null;
  isMipmapped: boolean;
  isIndependent: boolean;
  shaders: Shader[];
  depth: { draws: number[]; lens: Uniforms | null } | null;
}

export interface Page {
  parameters: Parameter[];
  camera: Camera;
  uniforms: Uniforms;
  time: number;
  duration: number | null;
  isAnimated: boolean;
  spriteImage: number | null;
  draws: Draw[];
  offscreen: Record<string, OffscreenPass>;
  /** A layer that nothing can be in has no lens. */
  shadows: { side: number; lenses: (Uniforms | null)[]; draws: number[]; uniforms: Uniforms } | null;
  programs: { vertex: string; fragment: string }[];
  textures: Sampling[];
  images: ImageFile[];
  quad: Mesh;
  meshes: Mesh[];
  objects: SceneObject[];
}
