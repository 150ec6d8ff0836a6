// What an importer reads out of a file. Everything here is plain data, so it can cross to and from a worker.
import type { Mat4, Quat, Vec3 } from '../math/types.ts';
import type { Material } from './material.ts';
import type { RoleNodes } from './roles.ts';

export interface SceneNode {
  /** As in the file: possibly empty, possibly repeated. */
  readonly name: string;
  /** The node's position in the file, which names unnamed nodes and numbers repeated names. */
  readonly fileIndex: number;
  /** An earlier node, or -1. */
  readonly parent: number;
  readonly translation: Vec3;
  readonly rotation: Quat;
  readonly scale: Vec3;
  /** Default weights, one for each morph target of the node's parts. */
  readonly morphWeights: readonly number[];
  /** As in the file: possibly empty, possibly repeated. */
  readonly morphNames?: readonly string[];
}

/** One morph target's part in an expression. */
export interface ExpressionBind {
  readonly node: number;
  /** Among the node's morph targets. */
  readonly target: number;
  /** Its weight when the expression is at 1. */
  readonly share: number;
}

/** A named mix of morph targets. */
export interface Expression {
  readonly name: string;
  readonly binds: readonly ExpressionBind[];
}

export interface Skin {
  /** Node indices. */
  readonly joints: readonly number[];
  /** One for each joint, from stored vertices to the joint's space. */
  readonly inverseBinds: readonly Mat4[];
  /** The node that places the undeformed mesh, in a format that has one. */
  readonly restNode?: number;
}

/** Offsets for the vertices that a morph target moves. */
export interface Morph {
  /** Ascending, counted within the part. */
  readonly vertices: Uint32Array;
  readonly positions: Float32Array;
  readonly normals: Float32Array | null;
}

/** The file's raw weights: `perVertex` pairs for each vertex, with joints as positions in the skin's list. */
export interface RawInfluences {
  readonly perVertex: number;
  readonly joints: Uint16Array | Uint32Array;
  readonly weights: Float32Array;
}

/** The raw weights as an engine would meet them. */
export interface FileInfluences extends RawInfluences {
  /** The node of each of the skin's joints. */
  readonly nodes: readonly number[];
  readonly storage: 'plain' | 'draco' | 'fbx';
}

/** Some of a part's triangles, with one material. */
export interface Primitive {
  /** Which of the node's primitives this is in the file. */
  readonly filePrimitive: number;
  readonly material: number;
  /** Its range of the part's `indices`. */
  readonly firstIndex: number;
  readonly indexCount: number;
  /** For each of the part's vertices, where the material's first texture is read, with any texture transform applied. */
  readonly uvs: Float32Array | null;
  /** The same for textures that are read elsewhere. */
  readonly moreUvs?: readonly (Float32Array | null)[];
  /** The file's own, four numbers for each of the part's vertices. Only a material with a normal map has them. */
  readonly tangents?: Float32Array;
  /** For each of the part's vertices, linear RGBA. */
  readonly colors: Float32Array | null;
}

/** Vertices that the file stores once, as one node places them, and all the triangles that use them. */
export interface ScenePart {
  readonly node: number;
  /** An index into the skins, or -1 for a part that rides rigidly on its node. */
  readonly skin: number;
  /** Instances of a mesh may share this array, and the others. */
  readonly positions: Float32Array;
  /** Null for flat shading. */
  readonly normals: Float32Array | null;
  readonly morphs: readonly Morph[];
  readonly influences: RawInfluences | null;
  /** Only where their order matters: with more than four on a vertex, or a vertex without weight. */
  readonly fileInfluences?: FileInfluences;
  /** A triangle list. */
  readonly indices: Uint32Array;
  /** At least one. */
  readonly primitives: readonly Primitive[];
}

/** Still encoded. Decoding is left to the browser. */
export interface Image {
  readonly name: string;
  readonly mimeType: string;
  readonly bytes: Uint8Array;
}

export interface Track {
  readonly node: number;
  readonly path: 'translation' | 'rotation' | 'scale' | 'weights';
  /** With `weights`, the one morph target that it moves. Without this, it moves all of the node's. */
  readonly morph?: number;
  readonly interpolation: 'step' | 'linear' | 'cubic';
  /** Ascending, and at least one. */
  readonly times: Float32Array;
  /** One value for each time; for `cubic`, an in-tangent, a value and an out-tangent. */
  readonly values: Float32Array;
}

export interface Clip {
  readonly name: string;
  /** The first and last key, in the tracks' own time, which need not start at 0. */
  readonly start: number;
  readonly end: number;
  readonly tracks: readonly Track[];
  /** Whether it was added from another file. */
  readonly borrowed?: boolean;
}

export interface Scene {
  /** The file's name. */
  readonly name: string;
  /** The file as one self-contained GLB. */
  readonly source: Uint8Array;
  /** Depth first. */
  readonly nodes: readonly SceneNode[];
  readonly skins: readonly Skin[];
  /** In the order of their nodes. */
  readonly parts: readonly ScenePart[];
  readonly materials: readonly Material[];
  readonly images: readonly Image[];
  readonly clips: readonly Clip[];
  /** The character looks along −Z, as VRM 0 does, so the camera should start on that side. */
  readonly facesBackward: boolean;
  /** The humanoid that the file declares, as a VRM does. */
  readonly roles?: RoleNodes;
  /** The fingers, eyes and jaw of that humanoid, by role. */
  readonly otherRoles?: Readonly<Record<string, number>>;
  /** The expressions that the file declares, as a VRM does. */
  readonly expressions?: readonly Expression[];
  /** By node, the meshes that were added from other files, each with the name of its file. */
  readonly garments?: ReadonlyMap<number, string>;
  /** The vertices that name one joint in several slots, which the maps no longer show. Ascending. */
  readonly repeatedJoints?: Uint32Array;
  /** By accessor, what the file holds in Draco streams. A primitive that gets new weights is written plain from these. */
  readonly dracoValues?: ReadonlyMap<number, ArrayBufferView & ArrayLike<number>>;
  /** Sentences about what the file holds that cannot be shown. */
  readonly notices: readonly string[];
}
