import { STATES, type State } from '../model/rig.ts';
import type { Pose } from '../model/skeleton/pose.ts';
import type { Blending } from '../weights/blending.ts';
import { DualSkin } from './dual-skin.ts';
import { HAS_TOOLS } from './has-tools.ts';
import type { GpuSkin } from './skinning.ts';
import type { StoredVertices } from './stored-vertices.ts';
import { Strain, type StrainKind, type Strained } from './strain.ts';

/** One state of a `GpuSkin` under one blending method. It owns what a pane needs besides linear skinning. */
export class PaneSkin {
  readonly #subject: Strained;
  #strain: Strain | undefined;

  constructor(stored: StoredVertices, triangles: GPUBuffer, skin: GpuSkin, state: State, blending: Blending) {
    const dual = HAS_TOOLS && blending === 'dq' ? new DualSkin(stored, skin, state) : undefined;
    this.#subject = { stored, triangles, skin, state, dual };
  }

  /** A `Vertex` of `shaders/vertex.wgsl` for each vertex, as last skinned. */
  get vertices(): GPUBuffer {
    const { skin, state, dual } = this.#subject;
    return dual?.vertices ?? skin.vertices(state);
  }

  /** Four words for each vertex, of which `lane` is the one to show. */
  get readings(): GPUBuffer {
    return this.#strain?.readings ?? this.#subject.skin.readings;
  }

  get lane(): number {
    return this.#strain ? 0 : STATES.indexOf(this.#subject.state);
  }

  /** Four words for each vertex, of which `tangentLane` is this pane's tangent. */
  get tangents(): GPUBuffer {
    const { skin, dual } = this.#subject;
    return (dual ?? skin).tangents;
  }

  get tangentLane(): number {
    return this.#subject.dual ? 0 : STATES.indexOf(this.#subject.state);
  }

  /** Whether the last frame skinned any of its vertices anew. */
  get hasMoved(): boolean {
    return this.#subject.skin.moved !== undefined;
  }

  is(skin: GpuSkin, state: State, blending: Blending): boolean {
    const subject = this.#subject;
    return subject.skin === skin && subject.state === state && Boolean(subject.dual) === (blending === 'dq');
  }

  /** Without a kind, the readings are the skin's own again. */
  showStrain(kind: StrainKind | undefined): void {
    if (this.#strain?.kind === kind) return;
    this.#strain?.destroy();
    this.#strain = undefined;
    if (HAS_TOOLS && kind) this.#strain = new Strain(kind, this.#subject);
  }

  /** Call it after the skin's own dispatch. */
  finish(pass: GPUComputePassEncoder, pose: Pose): void {
    this.#subject.dual?.skin(pass, pose);
    this.#strain?.measure(pass);
  }

  destroy(): void {
    this.#subject.dual?.destroy();
    this.#strain?.destroy();
  }
}
