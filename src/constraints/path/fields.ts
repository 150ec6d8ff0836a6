// What a path shows in the inspector. A change of mode or of parent leaves the bones where they are.
import { freeName } from '../../model/names.ts';
import { boneParents } from '../../model/skeleton/skeleton.ts';
import { formatLength } from '../../model/words.ts';
import type { FieldGroup, FieldSpec } from '../kind.ts';
import { lengthStep, nodeOptions } from '../field-options.ts';
import {
  addCopy,
  insertKnot,
  isShareOfPath,
  removeKnot,
  removeVisible,
  toParent,
  toPositionMode,
  toSpacingMode,
} from './conversions.ts';
import { knotOf, knotsPath, setTangent } from './handles.ts';
import type { PathRun } from './run.ts';
import type { PathConstraint } from './settings.ts';

const POSITION_MODES = [
  ['percent', 'Percent of the path'],
  ['fixed', 'Fixed distance'],
] as const;
const SPACING_MODES = [
  ['length', 'Bone length'],
  ['fixed', 'Fixed distance'],
  ['percent', 'Percent of the path'],
  ['proportional', 'Proportional'],
] as const;
const ROTATE_MODES = [
  ['tangent', 'Tangent'],
  ['chain', 'Chain'],
  ['chainScale', 'Chain scale'],
] as const;

export const pathGroups = (run: PathRun, picked?: string): FieldGroup[] => [
  ...knotGroups(run, knotOf(picked)),
  followGroup(run),
  slotGroup(run),
  bonesGroup(run.settings),
];

function knotGroups(run: PathRun, i: number): FieldGroup[] {
  const path = run.settings.paths[run.visible];
  const knot = path?.knots[i];
  if (!knot) return [];
  const list = knotsPath(run);
  const step = lengthStep(run.doc);
  const tangent = (label: string, which: 'in' | 'out'): FieldSpec => ({
    type: 'vector',
    label,
    path: `${list}.${i}.${which}`,
    step,
    change: (offset) => setTangent(`${list}.${i}`, knot, which, [...offset]),
  });
  const removal = removeKnot(run, i);
  return [
    {
      title: `Knot ${i + 1}`,
      fields: [
        { type: 'vector', label: 'At', path: `${list}.${i}.at`, step },
        tangent('In', 'in'),
        tangent('Out', 'out'),
        { type: 'toggle', label: 'Corner', path: `${list}.${i}.corner`, hint: 'Its two handles move apart' },
      ],
      actions: [
        { label: 'Insert after', change: insertKnot(run, i) },
        removal !== undefined && { label: 'Delete knot', change: removal },
      ],
    },
  ];
}

function followGroup(run: PathRun): FieldGroup {
  const { settings, riders } = run;
  const { rotateMode, linkMixes, rotateMix } = settings;
  const amount = (name: string, path: string, percent: boolean): FieldSpec => ({
    type: 'number',
    label: `${name} (${percent ? '%' : 'm'})`,
    path,
    percent,
    step: percent ? 0.005 : lengthStep(run.doc),
  });
  const mix = (label: string, path: string): FieldSpec => ({
    type: 'number',
    label,
    path,
    min: 0,
    max: 1,
    change: (value) => ({ set: linkMixes ? { rotateMix: value, translateMix: value } : { [path]: value } }),
  });
  const [first, ...rest] = riders.map(({ bone }) => bone.node);
  const parents = boneParents(run.skeleton);
  const scalesCleanly = [parents[first], first].some((parent) =>
    rest.every((node) => parents[node] === parent),
  );
  return {
    title: 'Along the path',
    warnings: [
      !run.curve && 'No path is visible, so this does nothing.',
      rotateMode === 'chainScale' &&
        !scalesCleanly &&
        'These bones are neither siblings nor children of the first. In a baked export, each inherits the stretch of those above it.',
    ],
    fields: [
      {
        type: 'choice',
        label: 'Position by',
        path: 'positionMode',
        options: POSITION_MODES,
        change: toPositionMode,
      },
      amount('Position', 'position', settings.positionMode === 'percent'),
      {
        type: 'choice',
        label: 'Spacing by',
        path: 'spacingMode',
        options: SPACING_MODES,
        change: toSpacingMode,
      },
      amount('Spacing', 'spacing', isShareOfPath(settings.spacingMode)),
      {
        type: 'choice',
        label: 'Rotate',
        path: 'rotateMode',
        options: ROTATE_MODES,
        hint: 'Tangent points along the path. Chain keeps bones end to end. Chain scale stretches them to stay on it.',
      },
      { type: 'number', label: 'Offset (°)', path: 'rotateOffset', min: -180, max: 180, step: 1 },
      { type: 'number', label: 'Twist (°)', path: 'twist', step: 1 },
      mix('Rotate mix', 'rotateMix'),
      mix('Translate mix', 'translateMix'),
      {
        type: 'toggle',
        label: 'Link mixes',
        path: 'linkMixes',
        change: (on) => ({ set: on ? { linkMixes: on, translateMix: rotateMix } : { linkMixes: on } }),
      },
    ],
  };
}

function slotGroup(run: PathRun): FieldGroup {
  const { settings, visible, curve } = run;
  const { paths } = settings;
  const name = freeName('Path', (taken) => paths.some((path) => path.name === taken));
  return {
    title: 'Slot',
    notes: [curve && `The path is ${formatLength(curve.length)} long.`],
    fields: [
      {
        type: 'choice',
        label: 'Visible path',
        path: 'visible',
        options: [[null, 'None'], ...paths.map((path) => [path.name, path.name] as const)],
      },
      visible >= 0 && { type: 'toggle', label: 'Closed', path: `paths.${visible}.closed` },
      {
        type: 'choice',
        label: 'Parent',
        path: 'parent',
        options: [[null, 'The world'], ...nodeOptions(run.doc)],
        change: toParent,
      },
      {
        type: 'vector',
        label: 'Up',
        path: 'up',
        step: 0.05,
        hint: 'The offset turns about this, and roll is measured from it',
      },
    ],
    actions: [
      visible >= 0 && {
        label: 'Add a path',
        hint: 'Starts as a copy of the visible one',
        change: addCopy(run, name),
      },
      visible >= 0 && paths.length > 1 && { label: 'Delete this path', change: removeVisible(run) },
    ],
  };
}

function bonesGroup({ bones }: PathConstraint): FieldGroup {
  const entry = (name: string): object => bones.find(({ bone }) => bone === name) ?? { bone: name, roll: 0 };
  return {
    title: 'Bones',
    closed: true,
    fields: [
      {
        type: 'toggle',
        label: 'Carry the head',
        path: 'carryHead',
        hint: "A first bone that faces away from the rest, as a snake's head does, rides on the body",
      },
    ],
    bones: {
      names: bones.map(({ bone }) => bone),
      change: (names) => ({ set: { bones: names.map(entry) } }),
    },
  };
}
