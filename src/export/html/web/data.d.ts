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

export interface Mesh {
  attributes: { location: number; values: Packed }[];
  indices: Packed;
  uniforms: Uniforms;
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

export interface Draw {
  program: number;
  samplers: Record<string, { texture?: number; pass?: string; builtin?: string }>;
  pass?: string;
  state?: RenderState;
  range?: { first: number; count: number };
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
  offscreen: { id: string; size: [number, number] | null; isMipmapped: boolean; shaders: Draw[] }[];
  programs: { vertex: string; fragment: string }[];
  textures: Sampling[];
  images: ImageFile[];
  quad: Mesh;
  mesh: Mesh | null;
}
