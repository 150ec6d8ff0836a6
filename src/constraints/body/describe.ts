// What full-body control shows in the panes and the inspector.
import { mat4d, quatd, vec3d } from 'wgpu-matrix';
import { fromDegrees, toDegrees } from '../../math/rotation.ts';
import { toTriple, type Triple } from '../../math/types.ts';
import { asTitle, inWords, SIDES } from '../../model/roles.ts';
import type { Value } from '../../model/keys.ts';
import type { Pose } from '../../model/skeleton/pose.ts';
import { formatLength } from '../../model/words.ts';
import type { Change, FieldGroup, FieldSpec, Guide, HandleLook, HandleSpec } from '../kind.ts';
import { lengthStep } from '../field-options.ts';
import { turnOf } from '../space.ts';
import type { BodyRun } from './run.ts';
import { EFFECTORS, type EffectorName, type EffectorSettings } from './settings.ts';

/** The effectors that are most often dragged and pinned. */
const MAIN: readonly EffectorName[] = ['leftWrist', 'rightWrist', 'hips', 'leftAnkle', 'rightAnkle'];
/** A miss under this fraction of the torso's size is not worth showing. */
const NO_MISS = 2e-3;

const byPath = <T>(
  name: EffectorName,
  values: Partial<Record<keyof EffectorSettings, T>>,
): Record<string, T> =>
  Object.fromEntries(Object.entries(values).map(([field, value]) => [`effectors.${name}.${field}`, value]));

const setting = (name: EffectorName, values: Partial<EffectorSettings>): Change => ({
  set: byPath<unknown>(name, values),
});

/** Where its joint is in the final pose. */
function jointOf(
  { figure }: BodyRun,
  pose: Pose,
  name: EffectorName,
): { position: Triple; rotation: Triple } {
  const { node, settings } = figure.effectors[name];
  return {
    position: toTriple(mat4d.getTranslation(pose.world[node])),
    rotation: toDegrees(turnOf(figure.skeleton, pose, node), settings.rotation ?? undefined),
  };
}

/** The position of an effector's handle. Without Reach, the handle sits on the joint. */
function placeOf(run: BodyRun, pose: Pose, name: EffectorName): { position: Triple; rotation: Triple } {
  const { settings, goal, goalTurn } = run.figure.effectors[name];
  const joint = jointOf(run, pose, name);
  return {
    position: settings.reachT > 0 ? toTriple(goal) : joint.position,
    rotation: settings.reachR > 0 ? toDegrees(goalTurn, settings.rotation ?? undefined) : joint.rotation,
  };
}

/** Moving or turning an effector that has no Reach gives it some, or nothing would happen. */
const moved = ({ reachT }: EffectorSettings, name: EffectorName, position: Triple): Change =>
  setting(name, reachT > 0 ? { position } : { position, reachT: 1 });

const turned = ({ reachR }: EffectorSettings, name: EffectorName, rotation: Triple): Change =>
  setting(name, reachR > 0 ? { rotation } : { rotation, reachR: 1 });

const released = (name: EffectorName): Change =>
  setting(name, { position: null, rotation: null, reachT: 0, reachR: 0 });

/** A switch that holds a joint where it is now. */
function pinField(run: BodyRun, pose: Pose, name: EffectorName): FieldSpec {
  const { reachT, pull } = run.body.effectors[name];
  const { position, rotation } = jointOf(run, pose, name);
  const pinned = setting(name, {
    position,
    reachT: 1,
    pull: 1,
    ...(name.endsWith('Ankle') && { rotation, reachR: 1 }),
  });
  return {
    type: 'toggle',
    label: `Pin ${inWords(name)}`,
    hint: 'Full Reach and Pull, where the joint is now',
    value: reachT === 1 && pull === 1,
    change: (on) => {
      if (on) return pinned;
      return name === 'hips' ? setting(name, { position: null, reachT: 0, pull: 0 }) : released(name);
    },
  };
}

export function bodyMarks({ figure }: BodyRun): (pose: Pose) => readonly HandleLook[] {
  const marks = EFFECTORS.map((name) => ({
    label: asTitle(name),
    look: 'effector' as const,
    position: vec3d.create(),
    primary: false,
    gauges: [0, 0] as [number, number],
  }));
  return (pose) => {
    for (let i = 0; i < marks.length; i++) {
      const { settings, goal, node } = figure.effectors[EFFECTORS[i]];
      const reaches = settings.reachT > 0;
      if (reaches) vec3d.copy(goal, marks[i].position);
      else mat4d.getTranslation(pose.world[node], marks[i].position);
      marks[i].primary = reaches || MAIN.includes(EFFECTORS[i]);
      marks[i].gauges[0] = settings.reachT;
      marks[i].gauges[1] = reaches ? settings.pull : 0;
    }
    return marks;
  };
}

export function bodyHandles(run: BodyRun, pose: Pose): HandleSpec[] {
  const marks = bodyMarks(run)(pose);
  return EFFECTORS.map((name, i): HandleSpec => {
    const settings = { ...run.body.effectors[name] };
    const { reachT, reachR, pull } = settings;
    const { position, rotation } = placeOf(run, pose, name);
    const axes = fromDegrees(rotation);
    return {
      ...marks[i],
      id: name,
      axes,
      keyed: byPath<Value>(name, { position, reachT, pull, ...(reachR > 0 && { rotation, reachR }) }),
      firstKey: byPath(name, { reachT: reachT || 1 }),
      move: (to) => moved(settings, name, toTriple(to)),
      turn: (by) => turned(settings, name, toDegrees(quatd.multiply(by, axes), rotation)),
      reset: released(name),
    };
  }).sort((a, b) => Number(b.id === 'rightWrist') - Number(a.id === 'rightWrist'));
}

export const bodyGuides = (run: BodyRun, pose: Pose): Guide[] =>
  EFFECTORS.flatMap((name): Guide[] => {
    const { settings, goal, target, node } = run.figure.effectors[name];
    const joint = mat4d.getTranslation(pose.world[node]);
    const least = NO_MISS * run.figure.torso.size;
    if (settings.reachT === 0 || vec3d.distance(joint, goal) < least) return [];
    const misses = vec3d.distance(joint, target) >= least;
    const label =
      misses && MAIN.includes(name) ? `${formatLength(vec3d.distance(joint, goal))} away` : undefined;
    return [{ points: [joint, vec3d.clone(goal)], tone: misses ? 'warning' : 'plain', dashed: true, label }];
  });

export function bodyGroups(run: BodyRun, pose: Pose, picked = 'rightWrist'): FieldGroup[] {
  const name = EFFECTORS.find((one) => one === picked) ?? 'rightWrist';
  const settings = run.body.effectors[name];
  const { position, rotation } = placeOf(run, pose, name);
  const step = lengthStep(run.doc);
  const slider = (label: string, path: string, hint: string): FieldSpec => ({
    type: 'number',
    label,
    path,
    hint,
    min: 0,
    max: 1,
  });
  const own = `effectors.${name}`;
  return [
    {
      title: asTitle(name),
      fields: [
        pinField(run, pose, name),
        {
          type: 'vector',
          label: 'Position',
          path: `${own}.position`,
          value: position,
          step,
          change: (to) => moved(settings, name, toTriple(to)),
        },
        {
          type: 'vector',
          label: 'Rotation',
          path: `${own}.rotation`,
          value: rotation,
          step: 1,
          change: (to) => turned(settings, name, toTriple(to)),
        },
        slider('Reach', `${own}.reachT`, 'How far the joint goes toward the position'),
        slider('Reach rotation', `${own}.reachR`, 'How far the joint turns toward the rotation'),
        slider('Pull', `${own}.pull`, 'How far it draws the rest of the body along, and holds against it'),
        slider('Resist', `${own}.resist`, 'How far this part keeps its shape when others pull'),
      ],
    },
    {
      title: 'Pins',
      fields: MAIN.filter((other) => other !== name).map((other) => pinField(run, pose, other)),
    },
    {
      title: 'Whole body',
      fields: [
        ...SIDES.map((side) =>
          slider(`${asTitle(side)} hand`, `handPullHips.${side}`, 'How far this hand may pull the hips'),
        ),
        slider('Gravity', 'gravity', 'Keeps the hips over the feet'),
        {
          type: 'toggle',
          label: 'Floor contact',
          path: 'floorContact',
          hint: 'Keeps hands and feet above the floor',
        },
        run.body.floorContact && { type: 'number', label: 'Floor at (m)', path: 'floor', step },
      ],
    },
  ];
}
