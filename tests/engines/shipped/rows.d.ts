// The rows of the tables that src/export/three/module.rs and webgpu/module.rs generate.
import type * as THREE from "three";

interface Named {
  name: string;
  label: string;
  group?: string;
  description?: string;
  uniform: string;
}

export interface Parameter extends Named {
  type: string;
  value: boolean | number | number[];
  range?: [number, number];
}

export interface TextureSlot extends Named {
  url: URL;
  loader: new () => THREE.Loader<THREE.Texture>;
  flipY: boolean;
  colorSpace: THREE.ColorSpace;
  filter: THREE.MagnificationTextureFilter;
  wrap: THREE.Wrapping;
  layout: "plain" | "atlas" | "panoramas" | "layers";
  sprite?: true;
}

interface SharedPass {
  name: string;
  lobes: string[];
  blending: THREE.Blending;
  blendFactors?: [THREE.BlendingSrcFactor, THREE.BlendingDstFactor];
  transparent: boolean;
  renderOrder?: number;
  side: THREE.Side | null;
  depthFunc: THREE.DepthModes;
  depthWrite: boolean;
  shadow?: "none" | "plain" | "moved" | "clipped";
}

export interface WebGlPass extends SharedPass {
  lit: boolean;
  scene: string[];
  reads: Record<string, string>;
  readsScene: boolean;
  vertexShader: string;
  fragmentShader: string;
}

export interface OffscreenPass {
  name: string;
  kind: "texture_pass" | "mip_pass" | "uv_pass" | "scene_pass" | "depth_pass";
  size: [number, number] | null;
  padding: number;
  mirror: boolean;
  objects: string[];
  shaders: WebGlPass[];
}

interface WebGpuStage {
  scene: string[];
  surface: string[];
  textures: string[];
  drawn: { identifier: string; source: "color" | "blurred" | "depth"; grey?: true }[];
  ambient: boolean;
  wgsl: string;
}

export interface WebGpuPass extends SharedPass {
  blend: "opaque" | "clip" | "over" | "additive" | "premultiplied" | "multiply";
  receivesShadows: boolean;
  lighting: "unlit" | "standard" | "custom";
  sprite: "tinted" | "plain" | null;
  offsets: string[];
  varyings: { name: string; type: string }[];
  vertex: WebGpuStage | null;
  fragment: WebGpuStage;
}
