// Everything that can be dragged in the panes, with the edits that dragging makes.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import type { Change, HandleLook, HandleSpec, Motions } from '../constraints/kind.ts';
import { clipName, type Evaluator, type Moment } from '../evaluate/evaluate.ts';
import type { Running } from '../evaluate/rig-layer.ts';
import { vectorInto } from '../math/affine.ts';
import { fromDegrees, rotationOf, toDegrees, turnInto } from '../math/rotation.ts';
import { toTriple, type Triple } from '../math/types.ts';
import type { Bone } from '../model/bones.ts';
import type { Document } from '../model/document.ts';
import { sameOwner, type Owner, type Value } from '../model/keys.ts';
import { parentWorld } from '../model/pose.ts';
import { NO_OFFSET } from '../model/rig.ts';
import { nodeNamed, parentUnit, skeletonOf } from '../model/skeleton.ts';
import { changeConstraint } from './constraints.ts';
import type { Edit } from './edit.ts';
import { fieldValue, setFields, setKeys, trackAt } from './keys.ts';
import { addedNode, placeAdded } from './nodes.ts';
import { setBone } from './settings.ts';

/** It holds copies, so it stays true to the moment at which it was made. */
export interface Handle extends HandleLook, Motions<Edit>, Owner {
  /** Unique for its owner. */
  readonly id: string;
  /** What setting a key on it keys: values by field. */
  readonly keyed: Readonly<Record<string, Value>>;
  readonly reset?: Edit;
  /** What a constraint declared. */
  readonly spec?: HandleSpec;
}

/** Whether dragging it sets a key on the moment's clip. If not, it changes a value that all clips share. */
export const hasKeys = (doc: Document, moment: Moment, handle: Handle): boolean =>
  Object.keys(handle.keyed).some((field) => trackAt(doc, moment, { ...handle, field }));

/** Keys a handle, and all else of its owner's that has keys on the clip. */
export const keyHandle =
  (handle: Handle, moment: Moment): Edit =>
  (doc) => {
    const clip = clipName(doc.model, moment.source);
    const animated = doc.rig.keys
      .filter((track) => track.clip === clip && sameOwner(track, handle))
      .map((track) => [track.field, fieldValue(doc, moment, track)]);
    const first = hasKeys(doc, moment, handle) ? undefined : handle.spec?.firstKey;
    return setKeys(handle, { ...handle.keyed, ...first, ...Object.fromEntries(animated) }, moment)(doc);
  };

export function constraintHandles({ pose }: Evaluator, { live, solver }: Running, moment: Moment): Handle[] {
  const edit = (change: Change): Edit => changeConstraint(live.name, change, moment);
  return solver.handles(pose).map((spec): Handle => {
    const { move, turn, slide, reset } = spec;
    return {
      ...spec,
      spec,
      owner: 'constraint',
      name: live.name,
      move: move && ((to) => edit(move(to))),
      turn: turn && ((by) => edit(turn(by))),
      slide: slide && ((cost) => edit(slide(cost))),
      reset: reset && edit(reset),
    };
  });
}

/** Poses a bone or control. In the bind pose, which takes no posing, it places one that the artist added. */
export function nodeHandle({ doc, pose }: Evaluator, name: string, moment: Moment): Handle {
  const skeleton = skeletonOf(doc);
  const node = nodeNamed(skeleton, name);
  const owner = { owner: 'bone', name } as const;
  const [world, parent] = [mat4d.clone(pose.world[node]), mat4d.clone(parentWorld(pose, node))];
  const position = mat4d.getTranslation(world);
  const look = doc.rig.controls.some((control) => control.name === name) ? 'control' : 'bone';
  const shown = { ...owner, id: 'head', label: name, look, position, axes: rotationOf(world) } as const;
  if (moment.source === 'sweep') return { ...shown, keyed: {} };
  if (moment.source === 'bind')
    return {
      ...shown,
      keyed: {},
      move: addedNode(doc.rig, name) && ((to) => placeAdded(name, toTriple(to))),
    };

  const [translation, rotation] = ['translation', 'rotation'].map(
    (field) => fieldValue(doc, moment, { ...owner, field }) as Triple,
  );
  const set = (values: object): Edit => setFields(owner, { ...values }, moment);
  return {
    ...shown,
    keyed: { translation, rotation },
    move(to) {
      const shift = vectorInto(parent, vec3d.subtract(to, position));
      return set({ translation: toTriple(vec3d.addScaled(translation, shift, parentUnit(skeleton, node))) });
    },
    turn: (by) =>
      set({
        rotation: toDegrees(
          quatd.multiply(fromDegrees(rotation), turnInto(world, by, quatd.create())),
          rotation,
        ),
      }),
    reset: set(NO_OFFSET),
  };
}

/** For the bind pose. */
export const tailHandle = ({ name, tail }: Bone): Handle => ({
  owner: 'bone',
  name,
  id: 'tail',
  label: `Tail of ${name}`,
  look: 'knot',
  position: tail,
  keyed: {},
  move: (to) => setBone(name, { tail: toTriple(to) }),
  reset: setBone(name, { tail: null }),
});
